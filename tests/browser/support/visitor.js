// Someone who uses the page. Each step waits until the page has nothing left to do.

import assert from "node:assert/strict";
import { after } from "node:test";
import { travel, whenSettled } from "./in-page.js";
import { launchChromium, serve } from "./site.js";

/** @import { TestContext } from "node:test" */
/** @import { Browser, BrowserContextOptions, Locator, Page } from "playwright-core" */
/** @typedef {ReturnType<typeof visitor>} Visitor */

/** White mates in 2 moves, by promoting to a rook. */
export const PAWN = "4/k1P1/2K1/4 w";
/** White mates, unless the rook is given away by Rc4+. */
export const ROOK = "3k/4/4/K1R1 w";
export const PHONE = { viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true };

/** The query that opens a position. @param {string} fen @param {string} [mode] */
export const link = (fen, mode) => `?fen=${fen.replaceAll(" ", "_")}${mode ? `&mode=${mode}` : ""}`;

/** @param {Page} page @param {boolean} hasTouch */
export function visitor(page, hasTouch) {
  const settled = () => page.evaluate(whenSettled);
  const square = (/** @type {string} */ name) => page.locator(`[data-square=${name}]`);
  const button = (/** @type {string} */ name) => page.getByRole("button", { name, exact: true });
  const click = (/** @type {Locator} */ target) => (hasTouch ? target.tap() : target.click()).then(settled);
  return {
    page,
    settled,
    square,
    button,
    click,
    press: (/** @type {string} */ name) => click(button(name)),
    back: () => page.evaluate(travel, -1).then(settled),
    forward: () => page.evaluate(travel, 1).then(settled),
    reload: () => page.reload().then(settled),
    /** @param {string} query */
    open: (query) => page.goto(new URL(query, page.url()).href).then(settled),
    /** @param {string} label @param {string} option */
    choose: (label, option) => page.getByRole("combobox", { name: label }).selectOption(option).then(settled),
    /** @param {string[]} keys */
    async type(...keys) {
      for (const key of keys) await page.keyboard.press(key).then(settled);
    },
    /** Moves by clicks. @param {string[]} moves in UCI */
    async move(...moves) {
      for (const uci of moves) {
        await click(square(uci.slice(0, 2)));
        await click(square(uci.slice(2, 4)));
        if (!uci[4]) continue;
        // The page hears of the choice only when the dialog has closed, which may be a frame later.
        const closing = await page.evaluateHandle(() => ({
          closed: new Promise((resolve) => addEventListener("close", () => setTimeout(resolve), { capture: true })),
        }));
        await click(page.locator(`dialog [value=${uci[4]}]`));
        await closing.evaluate(({ closed }) => closed).then(settled);
      }
    },
    /** @param {string} text */
    async load(text) {
      await page.locator("#fen").fill(text);
      await click(button("Load"));
    },
    /** Waits until the verdict has this text. @param {string | RegExp} text */
    says: (text) => page.getByRole("status").getByText(text).first().waitFor(),
    /** Waits until a message has this text. @param {string | RegExp} hasText */
    warns: (hasText) => page.getByRole("alert").filter({ hasText }).waitFor(),
    fen: () => page.locator("#fen").inputValue(),
    line: async () => (await page.locator("#line button").allTextContents()).join(" "),
    played: async () => (await page.locator("#played span").allTextContents()).join(" "),
    query: () => page.evaluate(() => location.search),
    /** The best move on the board, from the lichess API. @returns {Promise<string>} */
    async bestMove() {
      const fen = await page.locator("#fen").inputValue();
      return (await (await fetch(new URL(`4x4?fen=${fen}`, page.url()))).json()).moves[0].uci;
    },
  };
}

/**
 * Opens the page. The test fails if it throws, or asks anything of another server.
 * @param {Browser} browser
 * @param {TestContext} context
 * @param {string} url
 * @param {BrowserContextOptions} [options]
 */
async function visitWith(browser, context, url, options) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(30_000);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content.Security/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(new URL(url).origin) || faults.push(request.url()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  const user = visitor(page, options?.hasTouch ?? false);
  await user.settled();
  return user;
}

/**
 * Starts a server and Chromium for the tests of a file. The result opens an address, which is on
 * that server unless it names another.
 * @param {string[]} sets the arguments of each `generate`
 */
export async function prepare(...sets) {
  const site = await serve(sets);
  after(site.stop);
  const browser = await launchChromium();
  after(() => browser.close());
  /** @param {TestContext} context @param {string} address @param {BrowserContextOptions} [options] */
  return (context, address, options) =>
    visitWith(browser, context, new URL(address, site.url).href, { reducedMotion: "reduce", ...options });
}
