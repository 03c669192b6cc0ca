// The page, used as a person would use it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { verdict } from "../../src/server/page/words.js";
import { launch, serve } from "./site.js";

/** @import { BrowserContextOptions, Locator } from "playwright-core" */

const site = await serve({ "4x4": 4, "3x3": 4 });
after(site.stop);
const browser = await launch();
after(() => browser.close());

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/**
 * Opens the page. The test fails if it throws, or asks anything of another server.
 * @param {import("node:test").TestContext} context
 * @param {string} url
 * @param {BrowserContextOptions} [options]
 */
async function visit(context, url, options) {
  const page = await browser.newPage({ reducedMotion: "reduce", ...options });
  page.setDefaultTimeout(20_000);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security") && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(new URL(url).origin) || faults.push(request.url()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  const settled = () => page.locator("main[aria-busy=false]").waitFor();
  await settled();
  const square = (/** @type {string} */ name) => page.locator(`[data-square=${name}]`);
  /** @param {Locator} target */
  const click = (target) => (options?.hasTouch ? target.tap() : target.click()).then(settled);
  return {
    page,
    square,
    click,
    press: (/** @type {string} */ name) => click(page.getByRole("button", { name, exact: true })),
    /** @param {string[]} keys */
    async type(...keys) {
      for (const key of keys) await page.keyboard.press(key).then(settled);
    },
    /** Moves by clicks. @param {string} uci */
    async move(uci) {
      await click(square(uci.slice(0, 2)));
      await click(square(uci.slice(2, 4)));
      if (uci[4]) await click(page.locator(`dialog [value=${uci[4]}]`));
    },
    /** Waits until the verdict has this text. @param {string | RegExp} hasText */
    says: (hasText) => page.getByRole("status").filter({ hasText }).waitFor().then(settled),
    fen: () => page.getByLabel("FEN").inputValue(),
  };
}

/** The best move, from the lichess API. @param {string} fen @returns {Promise<string>} */
async function bestMove(fen) {
  return (await (await fetch(`${site.url}4x4?fen=${fen}`)).json()).moves[0].uci;
}

test("a position is set up by dragging, probed, and comes back from its address", async (context) => {
  const { page, square, press, says, fen } = await visit(context, site.url);
  await press("Set up");
  await press("Clear");
  await says("White has no king");
  for (const [name, to] of [["White king", "c2"], ["Black king", "a3"], ["White pawn", "d1"], ["Black rook", "a1"]]) {
    await page.getByRole("button", { name }).dragTo(square(to));
    await page.getByRole("gridcell", { name: `${to}, ${name}` }).waitFor();
  }
  await square("d1").dragTo(square("c3"));
  await square("a1").dragTo(page.getByRole("heading", { name: "minitb" }));
  await says("White mates in 2 moves");
  await press("Analyse it");
  assert.equal(page.url(), `${site.url}?fen=4/k1P1/2K1/4_w`);
  await page.reload();
  await says("White to move. 3 plies");
  assert.equal(await fen(), "4/k1P1/2K1/4 w");
  const moves = await page.locator("#moves li").allTextContents();
  assert.equal(moves.length, 9);
  assert.match(moves[0], /^c4=R.*Mates in 2 moves$/);
  assert.ok(moves.includes("c4=QDraws"));
});

test("the best line is played to mate and back, and pieces move by keyboard", async (context) => {
  const { page, square, press, type, says, fen } = await visit(context, `${site.url}?fen=4/k1P1/2K1/4_w`);
  assert.deepEqual(await page.locator("#line button").allTextContents(), ["1. c4=R", "Ka2", "2. Ra4#"]);
  await press("Play the best move");
  await says("Black to move. 2 plies");
  await type("ArrowRight", "ArrowRight");
  await says("Checkmate White has won");
  await type("Home");
  await square("a1").focus();
  await type("ArrowRight", "ArrowRight", "ArrowUp", "ArrowUp", "Enter", "ArrowUp", "Enter", "Enter");
  await says("Stalemate");
  await press("Set up");
  await square("c4").focus();
  await type("Delete", "ArrowRight", "Shift+R");
  assert.equal(await fen(), "3R/k3/2K1/4 b");
});

test("perfect defence holds out for the full distance, and a move can be taken back", async (context) => {
  const { page, square, press, move, says, fen } = await visit(context, `${site.url}?fen=3r/4/2k1/K3_b&mode=play`);
  await says("You play Black");
  const start = await fen();
  const moves = Number((await page.getByRole("status").textContent())?.match(/mates in (\d+)/)?.[1]);
  await square("d4").dragTo(square("d1"));
  await says("longer");
  await press("Take back");
  assert.equal(await fen(), start);
  for (let played = 0; played < moves; played++) await move(await bestMove(await fen()));
  await says("Black has won");
  assert.equal(await page.locator("#played span").count(), 2 * moves - 1);
});

test("a random problem is solved on a phone", async (context) => {
  const { page, press, move, says, fen } = await visit(context, site.url, PHONE);
  await press("Solve");
  await page.getByLabel("Mate in").selectOption("3 moves");
  await says("White mates in 3 moves");
  const problem = await fen();
  await page.reload();
  await says("White mates in 3 moves");
  assert.equal(await fen(), problem);
  for (let played = 0; played < 3; played++) {
    await move(await bestMove(await fen()));
    await says(played < 2 ? `${2 - played} move${played < 1 ? "s" : ""} to go` : "Solved");
  }
  for (const view of ["Analyse", "Set up", "Statistics"]) {
    await press(view);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width, view);
  }
});

test("a wrong solution is turned down", async (context) => {
  const { move, says, fen } = await visit(context, `${site.url}?fen=4/k1P1/2K1/4_w&mode=solve`);
  await move("c3c4q");
  await says("c4=Q only draws. Try again.");
  assert.equal(await fen(), "4/k1P1/2K1/4 w");
});

test("an illegal position is shown with its cause, and text stays text", async (context) => {
  const { page, press, says } = await visit(context, `${site.url}?fen=k3/4/4/R2K_w`);
  await says("The side not to move (Black) is in check from a1");
  await page.getByLabel("To move").selectOption("Black");
  await says("White mates in");
  const markup = "<b>bold<img>";
  await page.getByLabel("FEN").fill(markup);
  await press("Load");
  assert.ok((await page.getByRole("alert").textContent())?.includes(markup));
  await page.goto(`${site.url}?fen=${encodeURIComponent(markup)}&mode=${encodeURIComponent(markup)}`);
  await page.getByRole("alert").filter({ hasText: markup }).waitFor();
  assert.equal(await page.locator("main b, main img").count(), 0);
});

test("the statistics lead to the longest mates", async (context) => {
  const { page, click, press, says } = await visit(context, `${site.url}?mode=stats`);
  assert.match(await page.locator("#by-men tbody tr").nth(2).innerText(), /^4 men\s+227,362\s/);
  await page.getByLabel("Name").fill("kbnk");
  await page.getByText("1 configuration.").waitFor();
  await click(page.locator("#by-table").getByRole("button", { name: "14 moves" }));
  await says("White mates in 14 moves");
  await page.goBack();
  await press("3 men");
  await click(page.getByRole("button", { name: "Side to move is checkmated: 19 positions" }));
  await says("Checkmate");
  await page.getByRole("combobox", { name: "Board" }).selectOption("3x3");
  await says("White mates in");
  assert.equal(await page.getByRole("gridcell").count(), 9);
});

test("an empty folder offers to generate tables", async (context) => {
  const empty = await serve({});
  context.after(empty.stop);
  const { page, press, says } = await visit(context, `${empty.url}?fen=2k/K2/1Q1_w`);
  await says("Outside the tables");
  await page.getByText("minitb generate --board 3x3 --men 5").waitFor();
  await press("Generate them now");
  await says("White mates in 1 move");
  assert.ok(await page.getByText("There are no 3x3 tables").isHidden());
});

test("a win in 145 plies and a loss in 144 cannot be confused", () => {
  const report = { fen: "b1p1/N1Pk/PBb1/BK2 w", ending: null, check: false, moves: [], line: [], missing: null };
  const words = (/** @type {"win" | "loss"} */ result, /** @type {number} */ plies) =>
    verdict({ ...report, result, plies }).join(". ");
  assert.equal(words("win", 145), "White mates in 73 moves. White to move. 145 plies with perfect play.");
  assert.equal(words("loss", 144), "Black mates in 72 moves. White to move. 144 plies with perfect play.");
});
