// Where each tab, board and address leads: back to the user's work if there is any.

import * as api from "../state/api.js";
import { simple, sizeOf, write } from "../board/diagram.js";
import { forget, pushUndo, recall } from "../state/storage.js";
import { beginsWith, carry, startAt } from "../state/place.js";
import { probe } from "../state/load.js";
import { current, go, redraw, refresh, state } from "../state/session.js";
import { newProblem } from "../views/solve.js";

/** @import { Mode, Place } from "../state/place.js" */

/** The longest mate of up to this many men is quick to find. */
const EXAMPLE_MEN = 5;

async function homeBoard() {
  const solved = await api.boards();
  return solved.includes("4x4") ? "4x4" : (solved[0] ?? "4x4");
}

/**
 * What a view shows first on a board: a problem, a long mate, or else any position.
 * @param {string} size
 * @param {Mode} mode
 */
async function opening(size, mode) {
  const problem = mode === "solve" && (await newProblem(size));
  if (problem) return problem;
  const { metric, by_men, pieces, faults } = await api.overview(size);
  const row = by_men.findLast(({ men, longest_win }) => men <= EXAMPLE_MEN && longest_win > 0);
  const plain = (/** @type {string} */ types) => write(simple(size, types));
  // A long mate passes through many tables, so it is likely to meet a damaged one.
  const wantsMate = faults.length === 0 && mode !== "setup" && mode !== "stats";
  const mate = row && wantsMate && { board: size, metric, men: `${row.men}`, plies: row.longest_win, wins: true };
  const fen = mate && (await api.example(mate).catch(passOverFault));
  if (fen) return startAt(fen, mode);
  for (const types of [pieces, pieces.replace(/[^P]/g, "")]) {
    if (await probe(plain(types)).catch(passOverFault)) return startAt(plain(types), mode);
  }
  // Bare kings need no table.
  return startAt(plain(""), mode);
}

/** @param {unknown} error */
function passOverFault(error) {
  if (!(error instanceof api.TableFault)) throw error;
}

/** Where a view goes on from. @param {string} size @param {Mode} mode @returns {Promise<Place>} */
async function resume(size, mode) {
  const own = recall(size, mode);
  if (mode === "solve") return own ?? opening(size, mode);
  const latest = recall(size) ?? (state && sizeOf(state.diagram) === size ? state.place : undefined);
  if (!latest) return opening(size, mode);
  if (mode === "stats") return { ...carry(latest, mode), filter: own?.filter };
  const hasWork = mode === "analyse" || (mode === "play" && own && own.ply > own.from);
  return hasWork && own?.fen === latest.fen ? own : carry(latest, mode);
}

/** @param {Mode} mode */
export async function openView(mode) {
  if (!state) return go(await opening(await homeBoard(), mode));
  return mode === state.place.mode ? refresh() : go(await resume(sizeOf(state.diagram), mode));
}

/** @param {string} size */
export async function openBoard(size) {
  const before = state?.place;
  await go(await resume(size, before?.mode ?? "analyse"));
  if (before?.mode !== "setup") return;
  pushUndo(before);
  redraw();
}

/** Starts afresh from text that the user gave. @param {string} text */
export async function openText(text) {
  const before = state?.place;
  await go(startAt(text, before?.mode === "play" ? "play" : "analyse"));
  if (before?.mode === "setup") pushUndo(before);
  if (before?.mode !== "play") forget(sizeOf(current().diagram), "play");
  redraw();
}

/** @param {Place} place as read from the address */
export async function openAddress(place) {
  if (!place.fen) return go({ ...(await opening(await homeBoard(), place.mode)), filter: place.filter }, "same entry");
  // Back takes a move off the board, but not off the line.
  const before = state?.place;
  const isEarlier = place.mode === "analyse" && before?.mode === "analyse" && before.fen === place.fen;
  const moves = isEarlier && beginsWith(before.moves, place.moves) ? before.moves : place.moves;
  return go({ ...place, moves }, "same entry");
}
