// The Solve view: a mate in N, in which only the fastest moves are let through.

import { act } from "../frame/actions.js";
import * as api from "../state/api.js";
import { sizeOf } from "../board/diagram.js";
import { byId, enable, field, html, onPress } from "../frame/dom.js";
import { drawGame, isUsersTurn, judge, loadGame, reply } from "./game.js";
import { advance, carry, startAt, userOf } from "../state/place.js";
import { probe } from "../state/load.js";
import { current, go, state as shown } from "../state/session.js";
import { announce, revealBoard } from "../board/area.js";
import { flaw, movesIn, sideName, verdict } from "../frame/words.js";

/** @import { Choice, Report, Summary } from "../state/api.js" */
/** @import { PageState } from "../state/load.js" */

const USUAL_PLIES = 3;
/** How many problems are drawn in search of one that is worth setting. */
const MOST_DRAWS = 6;

/** The lengths of mate that the tables have, in plies. @param {Summary | undefined} summary */
function lengthsIn(summary) {
  const bars = summary?.metric === "dtm" ? summary.total.histogram : [];
  return bars.filter(({ wins }) => wins).map(({ plies }) => plies);
}

/** @param {number[]} lengths @param {number} wanted */
const nearest = (lengths, wanted) => lengths.findLast((plies) => plies <= wanted) ?? lengths.at(0);

/** A board's summary. This view asks again only while tables may be on their way. @param {string} size */
async function summaryOf(size) {
  const known = shown?.place.mode === "solve" && sizeOf(shown.diagram) === size ? shown.summary : undefined;
  return known?.has_small_set ? known : api.summary(size);
}

/** Whether there is a choice of moves, and no damaged table in the way. @param {string} fen @param {Summary} summary */
async function isWorthSetting(fen, { faults }) {
  try {
    return (await probe(fen)).moves.length > 1;
  } catch (error) {
    if (faults.length === 0) throw error;
    return false;
  }
}

/** A random problem of about this length, if the board has any. @param {string} size @param {number} wanted in plies */
export async function newProblem(size, wanted = Number(field("length").value) || USUAL_PLIES) {
  const summary = await summaryOf(size);
  const plies = nearest(lengthsIn(summary), wanted);
  if (!plies) return undefined;
  for (let draws = 1; ; draws++) {
    const fen = await api.example({ board: size, plies, wins: true, seed: Math.floor(Math.random() * 2 ** 32) });
    if (draws === MOST_DRAWS || (await isWorthSetting(fen, summary))) return startAt(fen, "solve");
  }
}

function setProblem() {
  const wanted = Number(field("length").value);
  act(async () => go((await newProblem(sizeOf(current().diagram), wanted)) ?? current().place).then(revealBoard));
}

onPress("new-problem", setProblem);
byId("length").addEventListener("change", setProblem);
onPress("solution", () => act(() => go({ ...carry(current().place, "analyse"), ply: 0 })));

/** The plies from the start to the user's mate; nothing if they have none of a known length. @param {PageState} state */
function lengthOf({ place, report }) {
  const isWinning = report?.result === (isUsersTurn(place) ? "win" : "loss");
  return isWinning && report.plies !== null ? place.ply + report.plies : undefined;
}

/** @param {Choice} move */
function attempt(move) {
  const state = current();
  const fault = state.report && flaw(move, state.report);
  if (!fault) return go(advance(state.place, move.uci));
  return drawGame(state, { tone: "slip", text: `${fault} Try again.` }, attempt);
}

/** @param {PageState} state */
function drawLengths(state) {
  const lengths = lengthsIn(state.summary);
  const select = field("length");
  const wanted = lengthOf(state) ?? (Number(select.value) || USUAL_PLIES);
  select.replaceChildren(...lengths.map((plies) => html("option", { value: plies }, movesIn(plies))));
  select.value = String(nearest(lengths, wanted));
  select.disabled = lengths.length === 0;
  enable("new-problem", lengths.length > 0);
}

/** @param {PageState} state @param {Report} report @returns {[string, string]} */
function whyNoProblem({ place, diagram, summary }, report) {
  const mayMate = report.result === "unknown" || report.result === (isUsersTurn(place) ? "win" : "loss");
  if (!mayMate) return [`No mate for ${sideName(userOf(place))} to find`, verdict(report).join(". ")];
  const lack = lengthsIn(summary).length > 0 ? "none has this position" : `there are none for ${sizeOf(diagram)}`;
  return ["Problems need distances to mate", `Those come from DTM tables, and ${lack}. Analyse can search for it.`];
}

/** @type {import("../state/session.js").View} */
export const solve = {
  async load(place) {
    const state = await loadGame(place);
    return state.report ? { ...state, summary: await summaryOf(sizeOf(state.diagram)) } : state;
  },
  proceed: async (state) => (lengthOf(state) ? reply(state) : undefined),
  draw(state) {
    const { place, report } = state;
    if (!report) return;
    const length = lengthOf(state);
    drawGame(state, judge(state), length ? attempt : undefined);
    drawLengths(state);
    const user = sideName(userOf(place));
    if (!length) return announce("unknown", whyNoProblem(state, report));
    const task = `${user} mates in ${movesIn(length)}`;
    if (report.ending) announce("win", ["Solved", `${task}.`]);
    else announce("", [task, place.ply > 0 ? `${movesIn(length - place.ply)} to go.` : "Find the fastest mate."]);
  },
};
