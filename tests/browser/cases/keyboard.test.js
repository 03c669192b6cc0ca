// The page by keyboard, and what a mouse must not do by accident.

import assert from "node:assert/strict";
import { test } from "node:test";
import { link, PAWN, prepare, ROOK } from "../support/visitor.js";

/** @import { Visitor } from "../support/visitor.js" */

const visit = await prepare("--men 4");

/** @param {Visitor} user */
const focused = ({ page }) => page.evaluate(() => document.activeElement?.closest("[id]")?.id);

/** The part of the page that each Tab stop is in, from the top. @param {Visitor} user */
async function tabStops(user) {
  /** @type {string[]} */
  const stops = [];
  await user.button("Analyse").focus();
  for (let stop = await focused(user); stop && stops.length < 100; stop = await focused(user)) {
    // After the last stop a browser leaves the page, or goes round to its top.
    if (stops.length > 1 && stop === stops[0]) break;
    stops.push(stop);
    await user.page.keyboard.press("Tab");
  }
  return stops;
}

test("each list is one Tab stop, and the FEN field comes after the board", async (context) => {
  const user = await visit(context, "");
  const stops = await tabStops(user);
  assert.deepEqual(stops.slice(5, 8), ["size", "board", "fen"]);
  assert.deepEqual(stops.slice(-2), ["line", "moves"]);
  for (const view of ["Analyse", "Set up", "Statistics"]) {
    await user.press(view);
    const parts = await tabStops(user);
    assert.deepEqual(parts, [...new Set(parts)], view);
  }
});

test("the arrow keys move within a list or a table", async (context) => {
  const { page, button, press, type, says, line } = await visit(context, link(PAWN));
  const second = await page.locator("#moves .san").nth(1).textContent();
  await page.locator("#moves button").first().focus();
  await type("ArrowDown", "Enter");
  assert.ok((await line()).startsWith(`1. ${second}`));
  await press("Statistics");
  await button("2 men").focus();
  await type("ArrowDown", "Enter", "ArrowRight", "ArrowDown", "Enter");
  await says(/White mates in \d\d moves/);
});

test("the focus is kept at mate, and when its view goes", async (context) => {
  const user = await visit(context, link(PAWN));
  await user.page.locator("#moves button").first().focus();
  await user.type("Enter", "Enter", "Enter");
  await user.says("Checkmate");
  assert.equal(await focused(user), "verdict");
  await user.press("Set up");
  await user.button("Analyse it").focus();
  await user.type("Enter");
  assert.equal(await focused(user), "verdict");
});

test("F flips in either case, and / goes to the FEN field, ready for a paste", async (context) => {
  const user = await visit(context, link(PAWN));
  const corner = () => user.page.getByRole("gridcell").first().getAttribute("data-square");
  await user.type("Shift+F");
  assert.equal(await corner(), "d1");
  await user.type("f");
  assert.equal(await corner(), "a4");
  await user.type("/");
  assert.deepEqual([await focused(user), await user.fen()], ["fen", PAWN]);
  await user.page.keyboard.insertText(ROOK);
  assert.equal(await user.fen(), ROOK);
});

test("the best line is played to mate and back, and pieces move by keyboard", async (context) => {
  const { square, press, type, says, fen } = await visit(context, link(PAWN));
  await type("ArrowRight");
  await says("Black to move. 2 plies");
  await type("End");
  await says("White has won");
  await type("Home");
  await square("a1").focus();
  await type("ArrowRight", "ArrowRight", "ArrowUp", "ArrowUp", "Enter", "ArrowUp", "Enter", "Enter");
  await says("Stalemate");
  await press("Set up");
  await square("c4").focus();
  await type("Delete", "ArrowRight", "Shift+R");
  assert.equal(await fen(), "3R/k3/2K1/4 b");
});

test("a double click plays one move", async (context) => {
  const { page, button, press, settled, fen, played } = await visit(context, link(PAWN));
  await page.locator("#moves button").first().click();
  await settled();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await settled();
  assert.equal(await fen(), "2R1/k3/2K1/4 b");
  await press("Play");
  await button("Swap sides").dblclick().then(settled);
  assert.equal(await played(), "1. c4=R Ka2");
});

test("the promotion dialog outlasts a double click, but not Back", async (context) => {
  const { page, square, move, click, back, fen } = await visit(context, link(PAWN));
  await move("c2d2", "a3a2");
  await click(square("c3"));
  await square("c4").dblclick();
  assert.ok(await page.getByRole("dialog").isVisible());
  await back();
  assert.ok(await page.getByRole("dialog").isHidden());
  assert.equal(await fen(), "4/k1P1/3K/4 b");
});
