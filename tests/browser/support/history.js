// Back and reload, which are tried in each browser.

import assert from "node:assert/strict";
import { link, PAWN, ROOK } from "./visitor.js";

/** @import { Visitor } from "./visitor.js" */
/** @typedef {"open" | "load" | "move" | "press" | "back" | "forward" | "reload" | "says"} Steps */
/**
 * As much of a visitor as these tests need.
 * @typedef {{ [Step in Steps]: (...given: Parameters<Visitor[Step]>) => Promise<unknown> }
 *   & Pick<Visitor, "query" | "fen" | "line" | "played">} Traveller
 */

/** @type {Record<string, (user: Traveller) => Promise<void>>} */
export const HISTORY_TESTS = {
  async "Back and reload keep the start and the line"({ query, load, move, back, forward, reload, press, fen, line }) {
    await load(PAWN);
    await move("c2d2", "a3b3", "d2d3");
    const [end, moves] = [await fen(), await line()];
    assert.equal(await query(), `${link(PAWN)}&moves=c2d2_a3b3_d2d3`);
    await reload();
    assert.deepEqual([await fen(), await line()], [end, moves]);
    await back();
    assert.equal(await fen(), "4/1kP1/3K/4 w");
    await reload();
    assert.equal(await fen(), "4/1kP1/3K/4 w");
    assert.match(await line(), /^1\. Kd2 Kb3 2\. Kd3/);
    await forward();
    assert.equal(await fen(), end);
    await press("Back to the start");
    assert.equal(await fen(), PAWN);
  },

  async "Back always has something to undo"({ load, press, back, fen }) {
    await load(PAWN);
    await press("To the end of the line");
    const end = await fen();
    await press("Back to the start");
    await back();
    assert.equal(await fen(), end);
    await back();
    assert.equal(await fen(), PAWN);
    await load(PAWN);
    await press("Play the best move");
    await press("One move back");
    await back();
    assert.equal(await fen(), "2R1/k3/2K1/4 b");
  },

  async "Back and reload keep a game and its sides"({ open, move, back, reload, says, fen, played }) {
    await open(`${link(ROOK, "play")}&side=b&moves=a1a2`);
    const first = await fen();
    await move("d4d3");
    const game = await played();
    await reload();
    await says("You play Black");
    await says("Kd3");
    assert.equal(await played(), game);
    await back();
    await says("You play Black");
    assert.equal(await fen(), first);
  },
};
