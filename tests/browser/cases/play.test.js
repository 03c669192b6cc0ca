// Play and Solve.

import assert from "node:assert/strict";
import { test } from "node:test";
import { link, PAWN, prepare, ROOK } from "../support/visitor.js";

const visit = await prepare("--men 4");

test("perfect defence holds out for the full distance, and a move can be taken back", async (context) => {
  const { page, square, press, move, bestMove, says, fen } = await visit(context, link("3r/4/2k1/K3 b", "play"));
  const start = await fen();
  const moves = Number((await page.getByRole("status").textContent())?.match(/mates in (\d+)/)?.[1]);
  await square("d4").dragTo(square("d1"));
  await says("longer");
  await press("Take back");
  assert.equal(await fen(), start);
  for (let played = 0; played < moves; played++) await move(await bestMove());
  await says("Black has won");
  assert.equal(await page.locator("#played span").count(), 2 * moves - 1);
});

test("a slip that ends the game is named, and looks unlike praise", async (context) => {
  const { page, open, press, move, says } = await visit(context, link(ROOK, "play"));
  const look = () =>
    page.locator("#feedback").evaluate((it) => [getComputedStyle(it).color, getComputedStyle(it, "::before").content]);
  await move("c1c4");
  await says("Only the kings are left");
  await says("Rc4+ only draws");
  await open(link(PAWN, "play"));
  await move("c3c4q");
  await says("Stalemate");
  await says("c4=Q only draws. c4=R was best.");
  const slip = await look();
  await press("Take back");
  await move("c3c4r");
  await says("c4=R is best");
  assert.ok((await look()).every((trait, place) => trait !== slip[place]));
});

test("the third repetition ends a game as held", async (context) => {
  // The pawns block each other, and the kings shuffle behind them.
  const shuffle = "d1c1_d4c4_c1d1_c4d4";
  const game = `${link("3k/p3/P3/3K w", "play")}&side=b&moves=${shuffle}_d1c1_d4c4_c1d1`;
  const { page, move, press, says } = await visit(context, game);
  await says("You play Black");
  await move("c4d4");
  await says("Draw by repetition");
  await says("You held the draw");
  assert.equal(await page.locator("#played span").count(), 8);
  await press("Take back");
  await says("You play Black");
});

test("a wrong solution is turned down, and the solution is shown", async (context) => {
  const { press, move, says, fen, line } = await visit(context, link(PAWN, "solve"));
  await move("c3c4q");
  await says("c4=Q only draws. Try again.");
  assert.equal(await fen(), PAWN);
  await press("Hint");
  await says("Try c4=R");
  await press("Solution");
  assert.equal(await line(), "1. c4=R Ka2 2. Ra4#");
});

test("a problem that is half solved outlasts a reload and the tabs", async (context) => {
  const { press, move, reload, says } = await visit(context, link(PAWN, "solve"));
  await move("c3c4r");
  await reload();
  for (const tab of ["Solve", "Statistics", "Solve"]) await press(tab);
  await says("1 move to go");
  await move("c4a4");
  await says("Solved");
});

test("a link to a problem without a mate says so", async (context) => {
  const draw = "4/k3/2K1/3N w";
  const { press, says, fen } = await visit(context, link(draw, "solve"));
  await says("No mate for White to find");
  assert.equal(await fen(), draw);
  await press("New problem");
  await says("Find the fastest mate");
});

test("a problem with one legal move is passed over", async (context) => {
  const { page, press, fen } = await visit(context, link(ROOK, "solve"));
  const offers = ["1r1k/4/4/K3 w", PAWN];
  await page.route("**/page/example?*", (route) => route.fulfill({ json: offers.shift() }));
  await press("New problem");
  assert.equal(await fen(), PAWN);
});

test("a known game is chosen by name, and the opponent tells a guess from a proof", async (context) => {
  const { page, open, move, says, settled, reload, fen } = await visit(context, link(PAWN, "play"));
  await move("c3c4r");
  await says("Your opponent's Ka2 is proved to lose.");
  const [games, opponent] = ["Known game", "Opponent"].map((name) => page.getByRole("combobox", { name }));
  await opponent.selectOption("Beginner");
  await settled();
  await Promise.all([page.waitForEvent("load"), games.selectOption({ label: "gardner" })]);
  await settled();
  assert.equal(await fen(), "rnbqk/ppppp/5/PPPPP/RNBQK w");
  const [request] = await Promise.all([page.waitForRequest("**/page/move?*"), move("c2c3")]);
  assert.match(request.url(), /depth=1/);
  await says("is a guess.");
  await reload();
  assert.equal(await opponent.inputValue(), "1");
  await open(link(PAWN, "play"));
  assert.equal(await opponent.inputValue(), "");
});
