// The Play and Solve views: the user moves, and the tables answer with the best defence.

import * as api from "./api.js";
import { other, sizeOf, turnOf } from "./diagram.js";
import { byId, enable, field, html } from "./dom.js";
import { act, advance, announce, board, goTo, onPress, open, session, showPosition } from "./session.js";
import { movesIn, numbered, sideName, verdict } from "./words.js";

/** @import { Choice, Report } from "./api.js" */
/** @import { View } from "./session.js" */

/** Long enough to see one's own move land. */
const PAUSE_MS = 350;

/** @type {import("./diagram.js").Side} */
let user = "w";
/** What there is to say of the user's last move. */
let remark = "";
/** Whether that move was turned down. */
let wrong = false;
let hinted = false;

const usersTurn = () => session.diagram.turn === user;

/** @param {string} text */
function say(text, isWrong = false) {
  [remark, wrong, hinted] = [text, isWrong, false];
}

/** Takes the position on the board as the start, with the user to move. */
function begin() {
  Object.assign(session, { start: session.report?.fen, steps: [] });
  user = session.diagram.turn;
  board.flipped = user === "b";
  say("");
}

async function reply() {
  const { report } = session;
  if (usersTurn() || !report || report.ending || report.result === "unknown") return;
  session.draw();
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  await advance(report.moves[0]);
}

/** How a move falls short of the best, or "" if it does not. @param {Choice} move @param {Report} before */
function flaw({ san, result, plies }, before) {
  if (result === "unknown") return `${san} leaves the tables.`;
  if (result === before.result && plies === before.plies) return "";
  if (result === "win") return `${san} wins, but takes ${movesIn(plies - before.plies)} longer.`;
  if (result === "draw") return `${san} only draws.`;
  return before.result === "loss" ? `${san} loses ${movesIn(before.plies - plies)} sooner.` : `${san} loses.`;
}

/** @param {Choice} move @param {boolean} strict whether only a best move is let through */
async function attempt(move, strict) {
  const fault = session.report ? flaw(move, session.report) : "";
  if (fault && strict) return say(`${fault} Try again.`, true);
  say(fault || `${move.san} is best.`);
  await advance(move);
  await reply();
}

/** @param {Report} report @param {boolean} strict */
function drawGame(report, strict) {
  const canMove = usersTurn() && !report.ending && report.result !== "unknown";
  showPosition(canMove ? (move) => attempt(move, strict) : null);
  if (hinted && canMove) board.point(report.moves[0].uci);
  for (const id of ["play-hint", "solve-hint"]) enable(id, canMove);
  const moves = session.steps.map(({ san }, ply) => html("span", {}, numbered(san, ply, turnOf(session.start))));
  const played = byId("played");
  played.replaceChildren(...(moves.length > 0 ? moves : [html("span", { class: "quiet" }, "No moves yet.")]));
  played.scrollTop = played.scrollHeight;
}

/** The result as the user sees it. @param {Report} report */
function prospect({ result }) {
  if (usersTurn() || result === "draw" || result === "unknown") return result;
  return result === "win" ? "loss" : "win";
}

/** Goes back to the user's turn at or before this ply. @param {number} ply */
async function rewind(ply) {
  const opening = turnOf(session.start) === user ? 0 : 1;
  say("");
  await goTo(session.steps.slice(0, Math.max(0, ply - Math.abs((ply - opening) % 2))));
  await reply();
}

const takeBack = () => rewind(session.steps.length - 1);
onPress("take-back", takeBack);
onPress("restart", () => rewind(0));
onPress("swap", () => {
  user = other(user);
  board.flipped = user === "b";
  say("");
  return reply();
});
for (const id of ["play-hint", "solve-hint"]) onPress(id, () => (hinted = true));

/** @type {View} */
export const play = {
  enter: begin,
  draw() {
    const { report, steps } = session;
    if (!report) return;
    drawGame(report, false);
    const [title, detail] = verdict(report);
    const over = report.ending || report.result === "unknown";
    announce(prospect(report), [title, over ? detail : `${remark} You play ${sideName(user)}.`]);
    for (const id of ["take-back", "restart"]) enable(id, steps.length > 0);
  },
  keys: { ArrowLeft: () => act(takeBack) },
};

/** Offers the lengths of mate that the tables have. @param {number} wanted in plies */
async function offerLengths(wanted) {
  const { histogram } = (await api.summary(sizeOf(session.diagram))).total;
  const lengths = [...histogram.keys()].filter((plies) => plies % 2 === 1 && histogram[plies] > 0);
  field("length").replaceChildren(...lengths.map((plies) => html("option", { value: plies }, movesIn(plies))));
  field("length").value = String(lengths.findLast((plies) => plies <= wanted) ?? lengths[0]);
  if (lengths.length === 0) throw new Error("There are no tables with mates on this board yet");
}

async function newProblem() {
  const [plies, seed] = [Number(field("length").value), Math.floor(Math.random() * 2 ** 32)];
  await open(await api.example({ board: sizeOf(session.diagram), plies, seed }));
  begin();
}

onPress("new-problem", newProblem);
byId("length").addEventListener("change", () => act(newProblem));
onPress("solution", async () => {
  await goTo([]);
  await session.enter("analyse");
});

/** @type {View} */
export const solve = {
  async enter(fresh) {
    const given = !fresh && session.report?.result === "win" ? session.report.plies : 0;
    await offerLengths(given || Number(field("length").value) || 3);
    if (given) begin();
    else await newProblem();
  },
  draw() {
    const { report, steps } = session;
    if (!report) return;
    drawGame(report, true);
    const task = `${sideName(user)} mates in ${movesIn(steps.length + report.plies)}`;
    const detail = steps.length > 0 && !wrong ? `${remark} ${movesIn(report.plies)} to go.` : remark;
    if (report.ending === "checkmate") announce("win", ["Solved", `${task}.`]);
    else announce(wrong ? "error" : "", [task, detail || "Find the fastest mate."]);
  },
  link: () => session.start,
};
