// The page on a phone.

import assert from "node:assert/strict";
import { test } from "node:test";
import { link, PAWN, PHONE, prepare, ROOK } from "../support/visitor.js";

/** @import { Locator, Page } from "playwright-core" */

const visit = await prepare("--men 4");

/** The least side of something to tap, in pixels. */
const FINGER = 36;

/** @param {Locator} target */
async function boxOf(target) {
  const box = await target.boundingBox();
  assert.ok(box, `${target} is not shown`);
  return box;
}

/** @param {Locator} target */
async function assertInView(target) {
  const { x, y, width, height } = await boxOf(target);
  const screen = PHONE.viewport;
  assert.ok(x >= 0 && y >= 0 && x + width <= screen.width && y + height <= screen.height, `${target} is off screen`);
}

/** A tap that slides to the right. @param {Page} page @param {Locator} target @param {number} pixels */
async function slide(page, target, pixels) {
  const { x, y, width, height } = await boxOf(target);
  const start = { x: x + (width - pixels) / 2, y: y + height / 2 };
  const end = { ...start, x: start.x + pixels };
  const device = await page.context().newCDPSession(page);
  await device.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [start] });
  await device.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [end] });
  await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

test("after Load the board is in view, and the buttons stay put", async (context) => {
  const { page, load, click, says } = await visit(context, link(ROOK), PHONE);
  await load(PAWN);
  for (const part of ["#board", "#next", "#verdict"]) await assertInView(page.locator(part));
  await page.evaluate(() => scrollTo(0, 90));
  const box = await boxOf(page.locator("#next"));
  for (let taps = 0; taps < 3; taps++) {
    await click(page.locator("#next"));
    assert.deepEqual(await boxOf(page.locator("#next")), box);
  }
  await says("Checkmate");
});

test("a move from the end of the list brings the board back", async (context) => {
  const { page, click } = await visit(context, link(PAWN), PHONE);
  await click(page.locator("#moves button").last());
  await assertInView(page.locator("#board"));
});

test("a button below the board that changes it brings it back", async (context) => {
  const short = { ...PHONE, viewport: { width: 390, height: 500 } };
  const { page, press } = await visit(context, link("k3/4/4/R2K w"), short);
  for (const name of ["Give Black the move", "Analyse it", "Play from here", "Swap sides"]) {
    await page.evaluate(() => scrollTo(0, 9999));
    await press(name);
    await assertInView(page.locator("#board"));
  }
});

test("with text twice as big, no tab or button runs into another or off the screen", async (context) => {
  const { page, press } = await visit(context, link(PAWN), PHONE);
  await page.evaluate(() => (document.documentElement.style.fontSize = "200%"));
  assert.ok((await boxOf(page.locator("#verdict-title"))).height > 50);
  for (const view of ["Set up", "Play", "Solve", "Statistics", "Analyse"]) {
    await press(view);
    const cramped = await page.locator("nav button, #toolbar button, #moves button, td").evaluateAll((all) =>
      all.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.textContent),
    );
    assert.deepEqual(cramped, [], view);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width, view);
  }
});

test("a tap that slides is a tap", async (context) => {
  const { page, square, button, click, fen } = await visit(context, link(PAWN, "setup"), PHONE);
  for (const [name, pixels, to] of /** @type {const} */ ([["White rook", 6, "a1"], ["Black knight", 24, "d4"]])) {
    await slide(page, button(name), pixels);
    await page.getByRole("button", { name, pressed: true }).waitFor();
    await click(square(to));
  }
  await slide(page, square("c3"), 24);
  await page.getByRole("gridcell", { name: "c3, Black knight" }).waitFor();
  assert.equal(await fen(), "3n/k1n1/2K1/R3 w");
});

test("the statistics can be read and tapped", async (context) => {
  const { page, click, says } = await visit(context, "?mode=stats", PHONE);
  for (const title of ["Wins", "Draws", "Losses", "Longest win", "Longest loss"]) {
    const { x, width } = await boxOf(page.locator(`#by-men [data-title="${title}"]`).last());
    assert.ok(x + width <= PHONE.viewport.width, title);
  }
  const sides = await page.locator("#stats button:enabled:visible").evaluateAll((all) =>
    all.map((it) => Math.min(it.clientWidth, it.clientHeight)),
  );
  assert.ok(Math.min(...sides) >= FINGER);
  for (const table of ["#by-men", "#by-table"]) {
    await click(page.locator(`${table} th button`).nth(2));
    await assertInView(page.locator("#histogram"));
  }
  await click(page.locator("#histogram").getByText("Mates in 2", { exact: true }));
  await says("White mates in 2 moves");
  await assertInView(page.locator("#board"));
});

test("a random problem is solved, and no view is wider than a narrow phone", async (context) => {
  const narrow = { ...PHONE, viewport: { width: 320, height: 568 } };
  const { page, press, choose, move, bestMove, says } = await visit(context, "?mode=solve", narrow);
  await choose("Mate in", "3 moves");
  await says("White mates in 3 moves");
  for (const left of ["2 moves to go", "1 move to go", "Solved"]) {
    await move(await bestMove());
    await says(left);
  }
  for (const view of ["Solve", "Analyse", "Set up", "Play", "Statistics"]) {
    await press(view);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), narrow.viewport.width, view);
  }
});
