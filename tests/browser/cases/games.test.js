// Chess on 8x8, and the other rules that a board can have.

import assert from "node:assert/strict";
import { test } from "node:test";
import { link, prepare } from "../support/visitor.js";

const visit = await prepare("--board 8x8 KRvK", "--game silverman-4x5 KPvKP", "--board 4x5 KPvKP");

test("a king castles, and the clock is part of the verdict", async (context) => {
  const { move, fen, load, says } = await visit(context, link("4k3/8/8/8/8/8/8/4K2R w K - 0 1"));
  await says("White mates in");
  await move("e1g1");
  assert.equal(await fen(), "4k3/8/8/8/8/8/8/5RK1 b - - 1 1");
  await load("8/8/8/4k3/8/8/8/R3K3 w - - 95 1");
  await says("White may win");
});

test("other rules are chosen by name, and then a pawn steps twice and is taken en passant", async (context) => {
  const { page, move, fen, says, settled, reload } = await visit(context, link("4/p3/3k/1P2/3K w"));
  const rules = page.getByRole("combobox", { name: "Rules" });
  assert.equal(await rules.inputValue(), "mini4x5");
  await Promise.all([page.waitForEvent("load"), rules.selectOption("silverman-4x5")]);
  await settled();
  await move("b2b4");
  await reload();
  assert.equal(await fen(), "4/pP2/3k/4/3K b - b3");
  await says("Black mates in 10");
  await move("a4b3");
  assert.equal(await fen(), "4/4/1p1k/4/3K w");
});
