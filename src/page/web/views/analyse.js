// The Analyse view: the verdict, the line and every move ranked.

import { act } from "../frame/actions.js";
import { turnOf } from "../board/diagram.js";
import { button, byId, enable, ignoreSecondClicks, onPress, tell } from "../frame/dom.js";
import { refill, rove } from "../frame/focus.js";
import { bestMove, drawMoves } from "./moves.js";
import { addressOf, advance, beginsWith, carry } from "../state/place.js";
import { locate } from "../state/load.js";
import { isSearching, needsSearch, search, withProof } from "./search.js";
import { current, go, redraw } from "../state/session.js";
import { actOn, announce, revealBoard, showPosition } from "../board/area.js";
import { numbered, sentence, verdict, whyNoLine } from "../frame/words.js";

/** @import { Report, Step } from "../state/api.js" */
/** @import { PageState } from "../state/load.js" */

/** The buttons of the line, by their text and the position after them. @type {Map<string, HTMLElement>} */
let lineButtons = new Map();
/** The place that they were drawn for. */
let drawnAt = "";

/** @param {Step[]} steps */
const inUci = (steps) => steps.map(({ uci }) => uci);

/** The user's line, and the best line after it unless the user's goes another way. @param {PageState} state */
function wholeLine({ place, steps, report }) {
  const best = [...steps.slice(0, place.ply), ...(report?.line ?? [])];
  return beginsWith(inUci(best), place.moves) ? best : steps;
}

/**
 * Goes to a ply of the whole line. Only a move that is new to the line is a step in the history.
 * @param {number} ply
 */
function jump(ply) {
  const { place } = current();
  if (ply <= place.moves.length) return go({ ...place, ply: Math.max(0, ply) }, "same entry");
  return go({ ...place, moves: inUci(wholeLine(current())).slice(0, ply), ply });
}

/** @param {Step} step */
const play = ({ uci }) => go(advance(current().place, uci));

function next() {
  const { place, steps, report } = current();
  if (place.ply < steps.length) return jump(place.ply + 1);
  const step = report?.line[0] ?? bestMove(report);
  return step && play(step);
}

const STEPPER = {
  first: () => act(() => jump(0)),
  back: () => act(() => jump(current().place.ply - 1)),
  next: () => act(next),
  last: () => act(() => jump(wholeLine(current()).length)),
};
for (const [id, press] of Object.entries(STEPPER)) onPress(id, press);
onPress("play-here", () => act(() => go(carry(current().place, "play"))));
rove(byId("line"), "up and down");
ignoreSecondClicks(byId("line"));

/** Makes a choice from a list, and shows its result. @param {() => Promise<void>} choose */
const fromList = (choose) => actOn(current(), () => choose().then(revealBoard));

/** What stands below the line. @param {Report} report */
function lineNote(report) {
  if (isSearching(report)) return "Searching for a proof…";
  const isSettled = report.result === "draw" || (report.line.length > 0 && report.plies !== null);
  const longer = "For a longer search, give the FEN to `minitb solve --time 10m`.";
  return `${report.gave_up ? longer : whyNoLine(report)} ${sentence((!isSettled && report.missing) || "")}`.trim();
}

/** @param {PageState} state @param {Report} report */
function drawLine(state, report) {
  const { fen, moves, ply: played } = state.place;
  const isSame = drawnAt === addressOf(state.place);
  drawnAt = addressOf(state.place);
  lineButtons = new Map(wholeLine(state).map((step, ply) => {
    const text = numbered(step.san, ply, turnOf(fen));
    const key = `${ply} ${text} ${step.fen}`;
    const element = (isSame && lineButtons.get(key)) || button({}, () => fromList(() => jump(ply + 1)), text);
    element.className = ply < moves.length ? "" : "ahead";
    element.ariaCurrent = String(ply === played - 1);
    return [key, element];
  }));
  const [line, buttons] = [byId("line"), [...lineButtons.values()]];
  line.hidden = buttons.length === 0;
  refill(line, buttons, isSame ? undefined : Math.max(0, played - 1));
  if (!isSame) line.scrollTop = (buttons[played - 1]?.offsetTop ?? 0) - line.clientHeight / 3;
  const isBest = report.line.length === 0 || report.plies !== null;
  byId("line-title").textContent = moves.length === 0 && isBest ? "Best line" : "Line";
  tell("line-note", lineNote(report));
  for (const id of ["first", "back"]) enable(id, played > 0);
  enable("next", played < buttons.length || bestMove(report) !== undefined);
  enable("last", played < buttons.length);
  byId("next").ariaLabel = played >= moves.length && bestMove(report) ? "Play the best move" : "One move forward";
}

/** @type {import("../state/session.js").View} */
export const analyse = {
  async load(place) {
    const state = await locate(place);
    return state.report && state.place.mode === "analyse" ? { ...state, report: withProof(state.report) } : state;
  },
  async proceed({ report }) {
    if (!report) return;
    search(report);
    if (isSearching(report)) redraw();
  },
  draw(state) {
    const { report } = state;
    if (!report) return;
    showPosition(state, play);
    announce(report.result, verdict(report, isSearching(report)));
    byId("answer").classList.toggle("searched", needsSearch(report));
    drawLine(state, report);
    drawMoves(report, (move) => fromList(() => play(move)));
    enable("play-here", !report.ending);
  },
  keys: { Home: STEPPER.first, ArrowLeft: STEPPER.back, ArrowRight: STEPPER.next, End: STEPPER.last },
};
