// What Play and Solve share: the user moves, and the server's player answers.

import { allow, pause } from "../frame/actions.js";
import * as api from "../state/api.js";
import { turnOf } from "../board/diagram.js";
import { byId, enable, html, onPress, tell } from "../frame/dom.js";
import { advance, turnAt, userOf } from "../state/place.js";
import { fenAt, locate, probe } from "../state/load.js";
import { current, go } from "../state/session.js";
import { actOn, board, showPosition } from "../board/area.js";
import { flaw, numbered } from "../frame/words.js";

/** @import { Choice } from "../state/api.js" */
/** @import { Place } from "../state/place.js" */
/** @import { PageState } from "../state/load.js" */
/** @typedef {{ tone: "praise" | "slip", text: string }} Feedback */

/** Long enough to see one's own move land. */
const PAUSE_MS = 350;
/** How long the player may think where the tables give no distance. */
const THINKING_MS = 3000;
/** As much of a game as the server takes. */
const MOST_PLIES = 500;
const EITHER = new Intl.ListFormat("en-GB", { type: "disjunction" });

/** @param {Place} place */
export const isUsersTurn = (place) => turnAt(place, place.ply) === userOf(place);

/** The ply at which the user last moved; below `from` if they have not. @param {Place} place */
export const lastTurn = (place) => place.ply - (isUsersTurn(place) ? 2 : 1);

/** @param {string} fen */
const withoutClock = (fen) => fen.replace(/( - -)? \d+ 1$/, "");

/** Whether the position is on the board for the third time in this game. @param {PageState} state */
export function isRepeated(state) {
  const { from, ply } = state.place;
  const fens = Array.from({ length: ply - from + 1 }, (_, since) => withoutClock(fenAt(state, from + since)));
  return fens.filter((fen) => fen === fens.at(-1)).length >= 3;
}

/** @param {PageState} state */
const goesOn = (state) => !state.report?.ending && !isRepeated(state);

/** @param {Place} place @returns {Promise<PageState>} */
export async function loadGame(place) {
  const state = await locate(place);
  const ply = lastTurn(state.place);
  return ply < state.place.from ? state : { ...state, review: await probe(fenAt(state, ply)) };
}

/**
 * The player's move, which depends on the positions that the game has been through.
 * @param {PageState} state
 * @param {string} [depth]
 */
function playersMove(state, depth) {
  const { moves, from, ply } = state.place;
  const start = Math.max(from, ply - MOST_PLIES);
  allow(THINKING_MS);
  return api.move(fenAt(state, start), moves.slice(start, ply), depth);
}

/** What is proved of the player's move, as the end of a sentence. @param {Choice & { safe: boolean }} move */
function basisOf({ result, safe }) {
  if (result === "unknown") return safe ? "is proved not to lose" : "is a guess";
  return `is proved to ${result === "loss" ? "lose" : result}`;
}

/** The position after the player's last move, and what that move rests on. */
let replied = { fen: "", basis: "" };

/** Makes the player's move if it is due. It shares the history's entry with the user's. @param {PageState} state */
export async function reply(state) {
  if (!state.report || isUsersTurn(state.place) || !goesOn(state)) return;
  const [move] = await Promise.all([playersMove(state, state.place.depth), pause(PAUSE_MS)]);
  replied = { fen: move.fen, basis: `Your opponent's ${move.san} ${basisOf(move)}.` };
  await go(advance(current().place, move.uci), "same entry");
}

/** What there is to say of the user's last move. @param {PageState} state @returns {Feedback | undefined} */
export function judge({ place, review }) {
  const move = review?.moves.find(({ uci }) => uci === place.moves[lastTurn(place)]);
  if (!review || !move || review.result === "unknown") return undefined;
  const fault = flaw(move, review);
  if (!fault) return { tone: "praise", text: `${move.san} ${move.best ? "is best" : "keeps the result"}.` };
  const best = review.moves.find((other) => other.best);
  const keepers = review.moves.filter(({ result }) => result === review.result).map(({ san }) => san);
  const others = keepers.length > 0 ? ` ${EITHER.format(keepers)} would have kept the result.` : "";
  return { tone: "slip", text: fault + (best ? ` ${best.san} was best.` : others) };
}

/**
 * @param {PageState} state
 * @param {Feedback | undefined} feedback
 * @param {(move: Choice) => Promise<void> | void} [attempt] takes the user's move, if they may make one
 */
export function drawGame(state, feedback, attempt) {
  const { place, steps } = state;
  const canMove = attempt !== undefined && isUsersTurn(place) && goesOn(state);
  showPosition(state, canMove ? attempt : undefined);
  enable("hint", canMove);
  tell("feedback", feedback?.text ?? "");
  byId("feedback").className = `card ${feedback?.tone ?? ""}`;
  tell("basis", replied.fen === fenAt(state, place.ply) ? replied.basis : "");
  const first = turnOf(place.fen);
  const moves = steps.slice(0, place.ply).map(({ san }, ply) => html("span", {}, numbered(san, ply, first)));
  const played = byId("played");
  played.replaceChildren(...(moves.length > 0 ? moves : [html("span", { class: "quiet" }, "No moves yet.")]));
  played.scrollTop = played.scrollHeight;
}

onPress("hint", () =>
  actOn(current(), async () => {
    const hint = await playersMove(current());
    const { uci, san, best, plies } = hint;
    const isBest = (best && plies !== null) || current().report?.moves.some((move) => move.best && move.uci === uci);
    board.point(isBest ? uci : undefined);
    tell("feedback", `Try ${san}. It ${basisOf(hint)}.`);
    byId("feedback").className = "card";
  }),
);
