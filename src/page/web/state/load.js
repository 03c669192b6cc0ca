// Turning a place into what the page shows there, by asking the server.

import * as api from "./api.js";
import { read, write } from "../board/diagram.js";
import { startAt } from "./place.js";

/** @import { Report, Step, Summary } from "./api.js" */
/** @import { Diagram } from "../board/diagram.js" */
/** @import { Place } from "./place.js" */
/**
 * @typedef {object} PageState
 * @property {Place} place
 * @property {Diagram} diagram what is on the board
 * @property {Step[]} steps the place's moves
 * @property {Report} [report] what the tables say of the diagram
 * @property {string} [refusal] why the server will not probe the diagram
 * @property {string} [warning] what was wrong with the address
 * @property {Report} [review] in a game, the position in which the user last moved
 * @property {Summary} [summary] in the views that use the board's figures
 * @property {import("../views/stats.js").Listing} [listing] in Statistics
 */

export const ILLEGAL = "illegal position: ";

/**
 * Every move that the server has named, by FEN and UCI. A line is seldom asked about twice.
 * @type {Map<string, Step>}
 */
const knownSteps = new Map();

/** Notes the moves of a report, and gives it back. @param {Report} report */
export function cacheMoves(report) {
  // The page's "best" is about mate, and the quickest way to a capture may be the slowest to that.
  const rivals = report.moves.filter(({ result }) => result === report.result);
  if (report.plies === null && rivals.length > 1) for (const move of rivals) move.best = false;
  for (const step of report.moves) knownSteps.set(`${report.fen} ${step.uci}`, step);
  report.line.forEach((step, ply) => knownSteps.set(`${report.line[ply - 1]?.fen ?? report.fen} ${step.uci}`, step));
  return report;
}

/** @param {string} fen */
export const probe = async (fen) => cacheMoves(await api.position(fen));

/** The FEN after some plies of a line. @param {{ place: Place, steps: Step[] }} line @param {number} ply */
export const fenAt = ({ place, steps }, ply) => (ply > 0 ? steps[ply - 1].fen : place.fen);

/** A place's start, without a word from the server. @param {Place} place @returns {PageState | undefined} */
export function offlineState(place) {
  const diagram = read(place.fen);
  return diagram ? { place: { ...place, fen: write(diagram) }, diagram, steps: [] } : undefined;
}

/** The steps of the moves, as far as they are legal. @param {string} fen @param {string[]} moves */
async function replay(fen, moves) {
  const steps = [];
  for (const uci of moves) {
    if (!knownSteps.has(`${fen} ${uci}`)) await probe(fen);
    const step = knownSteps.get(`${fen} ${uci}`);
    if (!step) break;
    steps.push(step);
    fen = step.fen;
  }
  return steps;
}

/** @param {Place} wanted @returns {Promise<PageState>} */
async function follow(wanted) {
  const isPlain = offlineState(wanted)?.place.fen === wanted.fen;
  const fen = isPlain ? wanted.fen : (await probe(wanted.fen)).fen;
  const steps = await replay(fen, wanted.moves);
  const ply = Math.min(wanted.ply, steps.length);
  const place = { ...wanted, fen, moves: steps.map(({ uci }) => uci), ply, from: Math.min(wanted.from, ply) };
  const report = await probe(fenAt({ place, steps }, ply));
  const stray = wanted.moves[steps.length];
  const warning = stray && `The line stops before \`${stray}\`, which is not a legal move there.`;
  return { place, diagram: /** @type {Diagram} */ (read(report.fen)), steps, report, warning };
}

/** The state of a place. A diagram that breaks a rule goes to Set up, to be put right. @param {Place} place */
export async function locate(place) {
  try {
    return await follow(place);
  } catch (error) {
    const state = offlineState({ ...startAt(place.fen, "setup"), bottom: place.bottom });
    if (!state || !(error instanceof api.Refusal)) throw error;
    // Any other refusal may be about a part of the text that the diagram lacks.
    const isOfDiagram = error.message.startsWith(ILLEGAL) || (place.mode === "setup" && state.place.fen === place.fen);
    if (!isOfDiagram) throw error;
    return { ...state, refusal: error.message };
  }
}
