// Setting up, analysing and the statistics, with a mouse.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { verdict } from "../../../src/page/web/frame/words.js";
import { link, PAWN, prepare } from "../support/visitor.js";

const visit = await prepare("--men 4", "--board 3x3 --men 4");

test("a position is set up by dragging, probed, and comes back from its address", async (context) => {
  const { page, square, press, reload, says, fen, line } = await visit(context, "");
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
  assert.equal(new URL(page.url()).search, link(PAWN));
  await reload();
  await says("White to move. 3 plies");
  assert.deepEqual([await fen(), await line()], [PAWN, "1. c4=R Ka2 2. Ra4#"]);
  const moves = await page.locator("#moves li").allTextContents();
  assert.equal(moves.length, 9);
  assert.match(moves[0], /^c4=R.*Mates in 2 moves$/);
  assert.ok(moves.includes("c4=QDraws"));
});

test("the board is saved as a picture, the way up that it is shown", async (context) => {
  const { page, press } = await visit(context, link(PAWN));
  await press("Flip");
  const [download] = await Promise.all([page.waitForEvent("download"), press("Save SVG")]);
  const svg = await readFile(await download.path(), "utf8");
  assert.equal(download.suggestedFilename(), "minitb-4x4.svg");
  assert.ok(svg.includes(`<title>${PAWN}</title>`) && svg.includes('data-piece="k" transform="translate(244 180)'));
  const shapes = await page.locator("#board .piece path").evaluateAll((all) => all.map((it) => it.getAttribute("d")));
  assert.ok(shapes.length > 10 && shapes.every((shape) => svg.includes(`d="${shape}"`)));
});

test("the statistics lead to the longest mates", async (context) => {
  const { page, click, press, choose, back, says } = await visit(context, "?mode=stats");
  assert.match(await page.locator("#by-men tbody tr").nth(2).innerText(), /^4 men\s+227,362\s/);
  await page.getByLabel("Name").fill("kbnk");
  await page.getByText("1 configuration.").waitFor();
  await click(page.locator("#by-table").getByRole("button", { name: "14 moves" }));
  await says("White mates in 14 moves");
  await back();
  await press("3 men");
  await click(page.getByRole("button", { name: "Side to move is checkmated: 19 positions" }));
  await says("Checkmate");
  await choose("Board", "3x3");
  await says("White mates in");
  assert.equal(await page.getByRole("gridcell").count(), 9);
});

test("a name is found whichever men are chosen, and a table of losses has its longest", async (context) => {
  const { page, click, press, says } = await visit(context, "?mode=stats");
  await press("3 men");
  await page.getByLabel("Name").fill("KBvKR");
  const row = page.locator("#by-table tr", { hasText: "KBvKR" });
  assert.equal(await row.locator("[data-title=Losses]").innerText(), "1,393");
  await click(row.locator("[data-title='Longest loss'] button"));
  await says("Black mates in");
});

test("the statistics of a table say what they count, link to its twin, and have an address", async (context) => {
  const { page, click, press, choose, reload, back, open } = await visit(context, "?mode=stats");
  const title = () => page.locator("#histogram-title").innerText();
  await page.getByText("unique positions: White is to move").waitFor();
  await choose("Sort by", "positions");
  await page.getByLabel("Name").pressSequentially("KR v KB");
  await press("KRvKB");
  await reload();
  assert.match(await title(), /KRvKB/);
  assert.deepEqual([await page.getByLabel("Name").inputValue(), await page.getByLabel("Sort by").inputValue()], [
    "KR v KB",
    "positions",
  ]);
  await click(page.locator("#twin").getByRole("link", { name: "KBvKR" }));
  for (const tab of ["Analyse", "Statistics"]) await press(tab);
  assert.match(await title(), /KBvKR/);
  for (let steps = 0; steps < 3; steps++) await back();
  assert.match(await title(), /KRvKB/);
  await open("?mode=stats&table=kqkr");
  assert.match(await title(), /KQvKR/);
  await open("?mode=stats&table=<b>&men=x&sort=y&metric=z");
  await page.getByText("There is no DTM table for <b>.").waitFor();
});

/** The relative luminance of WCAG. @param {string} colour such as rgb(1, 2, 3) */
function luminance(colour) {
  const linear = (/** @type {number} */ part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
  const [red, green, blue] = (colour.match(/\d+/g) ?? []).map((part) => linear(Number(part) / 255));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

test("coordinates have a contrast of 4.5 or more, by day and by night", async (context) => {
  const { page } = await visit(context, link(PAWN));
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    await page.emulateMedia({ colorScheme });
    const pairs = await page.locator(".square .file").evaluateAll((all) =>
      all.map((it) => [getComputedStyle(it).color, getComputedStyle(it.parentElement ?? it).backgroundColor]),
    );
    const contrasts = pairs.map(([ink, ground]) => (luminance(ground) + 0.05) / (luminance(ink) + 0.05));
    assert.deepEqual(contrasts.map((contrast) => contrast >= 4.5), Array(4).fill(true), `${contrasts}`);
  }
});

test("a win in 145 plies and a loss in 144 cannot be confused", () => {
  const facts = { ending: null, check: false, moves: [], line: [], missing: null };
  const search = { searched: false, distance_searched: false, gave_up: false };
  const words = (/** @type {"win" | "loss"} */ result, /** @type {number} */ plies) =>
    verdict({ ...facts, ...search, fen: "b1p1/N1Pk/PBb1/BK2 w", result, plies }).join(". ");
  assert.equal(words("win", 145), "White mates in 73 moves. White to move. 145 plies with perfect play.");
  assert.equal(words("loss", 144), "Black mates in 72 moves. White to move. 144 plies with perfect play.");
});
