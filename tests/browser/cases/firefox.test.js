// Back and reload in Firefox, if there is one. Playwright needs a build of its own, so Puppeteer drives it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "puppeteer-core";
import { HISTORY_TESTS } from "../support/history.js";
import { travel, whenSettled } from "../support/in-page.js";
import { FIREFOX, serve } from "../support/site.js";

/** @param {import("puppeteer-core").Page} page @param {string} url @returns {import("../support/history.js").Traveller} */
function traveller(page, url) {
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
    says: async (text) => assert.match(await textOf("[role=status]"), new RegExp(text)),
    query: () => page.evaluate(() => location.search),
    fen: () => page.$eval("input#fen", (input) => input.value),
    line: () => textOf("#line button"),
    played: () => textOf("#played span"),
  };
}

test("in Firefox", { skip: !FIREFOX && "firefox is not on PATH; install it, or set FIREFOX" }, async (suite) => {
  const site = await serve(["--men 3"]);
  suite.after(site.stop);
  const browser = await launch({ browser: "firefox", executablePath: FIREFOX, timeout: 90_000 });
  suite.after(() => browser.close());
  for (const [name, run] of Object.entries(HISTORY_TESTS)) {
    await suite.test(name, async () => {
      const page = await browser.newPage();
      /** @type {unknown[]} */
      const errors = [];
      page.on("pageerror", (error) => errors.push(error));
      const user = traveller(page, site.url);
      await user.open("");
      await run(user);
      assert.deepEqual(errors, []);
    });
  }
});
