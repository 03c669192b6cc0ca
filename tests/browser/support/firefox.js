// Firefox, if there is one. Playwright needs a build of its own, so Puppeteer drives it.

import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { launch } from "puppeteer-core";
import { travel, whenSettled } from "./in-page.js";
import { FIREFOX } from "./site.js";

export const NO_FIREFOX = !FIREFOX && "firefox is not on PATH; install it, or set FIREFOX";

export const launchFirefox = () => launch({ browser: "firefox", executablePath: FIREFOX, timeout: 90_000 });

/** @param {import("puppeteer-core").Page} page @param {string} url @returns {import("./history.js").Traveller} */
export function traveller(page, url) {
  const settled = () => page.evaluate(whenSettled);
  const click = (/** @type {string} */ selector) => page.click(selector).then(settled);
  const press = (/** @type {string} */ name) => click(`::-p-xpath(//button[.="${name}" or @aria-label="${name}"])`);
  /** @param {string} selector */
  const textOf = (selector) => page.$$eval(selector, (all) => all.map((it) => it.textContent).join(" "));
  return {
    press,
    open: (query) => page.goto(url + query).then(settled),
    back: () => page.evaluate(travel, -1).then(settled),
    forward: () => page.evaluate(travel, 1).then(settled),
    reload: () => page.reload().then(settled),
    async load(text) {
      await page.$eval("input#fen", (input) => (input.value = ""));
      await page.type("#fen", text);
      await press("Load");
    },
    async move(...moves) {
      for (const square of moves.join("").match(/../g) ?? []) await click(`[data-square=${square}]`);
    },
    async says(text) {
      const pattern = new RegExp(text);
      for (let tries = 0; tries < 300 && !pattern.test(await textOf("[role=status]")); tries++) await setTimeout(100);
      assert.match(await textOf("[role=status]"), pattern);
    },
    query: () => page.evaluate(() => location.search),
    fen: () => page.$eval("input#fen", (input) => input.value),
    line: () => textOf("#line button"),
    played: () => textOf("#played span"),
  };
}
