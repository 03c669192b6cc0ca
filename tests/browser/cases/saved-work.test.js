// No key, tab or address loses the user's line, game or set-up.

import assert from "node:assert/strict";
import { test } from "node:test";
import { HISTORY_TESTS } from "../support/history.js";
import { link, PAWN, prepare, ROOK } from "../support/visitor.js";

const visit = await prepare("--men 3");

for (const [name, run] of Object.entries(HISTORY_TESTS)) test(name, async (context) => run(await visit(context, "")));

test("a side line stays until another move is made", async (context) => {
  const { move, type, back, fen, line } = await visit(context, link(PAWN));
  await move("c2d2", "a3b3");
  const end = await fen();
  await type("ArrowLeft", "ArrowLeft", "ArrowRight", "ArrowRight");
  assert.equal(await fen(), end);
  await type("Home");
  await move("c2d2");
  await type("Home", "End");
  assert.equal(await fen(), end);
  await type("Home");
  await move("c3c4r");
  assert.equal(await line(), "1. c4=R Ka2 2. Ra4#");
  await back();
  assert.match(await line(), /^1\. Kd2 Kb3/);
});

test("a line outlasts the other tabs, another board and a flip", async (context) => {
  const { page, press, choose, reload, line } = await visit(context, `${link(PAWN)}&moves=c2d2_a3b3`);
  await press("Flip");
  const [address, moves] = [page.url(), await line()];
  for (const tab of ["Set up", "Play", "Solve", "Statistics"]) {
    await press(tab);
    await reload();
    await press("Analyse");
    assert.equal(await line(), moves, tab);
  }
  await press("Flip");
  await choose("Board", "5x5");
  await choose("Board", "4x4");
  assert.equal(page.url(), address);
});

test("a game outlasts its own tab and the others", async (context) => {
  const { press, move, type, bestMove, says, played, line } = await visit(context, link(ROOK, "play"));
  await press("Swap sides");
  await move(await bestMove());
  const game = await played();
  for (const tab of ["Play", "Set up", "Solve", "Statistics", "Analyse"]) {
    await press(tab);
    if (tab === "Analyse") {
      assert.ok((await line()).startsWith(game));
      await type("Home");
      await move("a1a2");
    }
    await press("Play");
    await says("You play Black");
    assert.equal(await played(), game, tab);
  }
  await press("Analyse");
  assert.match(await line(), /^1\. Ka2/);
  await press("Play from here");
  assert.equal(await played(), "1. Ka2");
});

test("every change to a set-up can be undone", async (context) => {
  const { page, square, press, type, settled, reload, back, fen } = await visit(context, link(PAWN, "setup"));
  await page.getByRole("button", { name: "Black rook" }).dragTo(square("d1"));
  const setUp = await fen();
  const changes = [
    () => page.getByRole("combobox", { name: "Board" }).press("ArrowDown"),
    () => square("c3").dragTo(page.getByRole("heading", { name: "minitb" })),
    () => press("Clear").then(reload),
  ];
  for (const change of changes) {
    await change().then(settled);
    assert.notEqual(await fen(), setUp);
    await press("Undo");
    assert.equal(await fen(), setUp);
  }
  await press("Clear");
  await back();
  assert.equal(await fen(), setUp);
  await type("Control+z");
  assert.equal(await fen(), PAWN);
});

test("an address with only a position and a view opens that view", async (context) => {
  const { page, open, says } = await visit(context, link("3r/4/2k1/K3 b", "play"));
  await says("You play Black");
  assert.equal(await page.getByRole("gridcell").first().getAttribute("data-square"), "d1");
  await open(link(PAWN, "solve"));
  await says("Find the fastest mate");
  await open(link("4/4/4/K3 b", "setup"));
  await says("Black has no king");
  await open(link(PAWN, "stats"));
  await page.getByText("Distance to mate: All tables, 4x4").waitFor();
});

test("a line in an address is followed as far as it is legal", async (context) => {
  const { page, fen } = await visit(context, `${link(PAWN)}&moves=c2d2_a3d1_d2d3&ply=99.`);
  await page.getByText("The line stops before a3d1").waitFor();
  assert.equal(await fen(), "4/k1P1/3K/4 b");
});

test("a line too long for the server's addresses is reloaded", async (context) => {
  const shuffle = Array(250).fill("a1a2_d4d3_a2a1_d3d4").join("_");
  const { page, move, reload } = await visit(context, `${link(ROOK)}#moves=${shuffle}`);
  await move("a1b1");
  await reload();
  assert.equal(await page.locator("#line [aria-current=true]").textContent(), "501. Kb1");
});

test("the address catches up when the browser turns a write down", async (context) => {
  const { page, move } = await visit(context, link(PAWN));
  await page.evaluate(() => {
    history.pushState = () => {
      Reflect.deleteProperty(history, "pushState");
      throw new DOMException("too many calls", "SecurityError");
    };
  });
  await move("c2d2");
  await page.waitForURL(/moves=c2d2$/);
});
