// The Analyse view: the verdict, the line and every move ranked.

import { act } from "./actions.js";
import { turnOf } from "./diagram.js";
import { button, byId, enable, html, ignoreSecondClicks, onPress, tell } from "./dom.js";
import { refill, rove } from "./focus.js";
import { advance, beginsWith, carry } from "./place.js";
import { locate } from "./scene.js";
import { isSearching, search, withProof } from "./search.js";
import { current, go, redraw, scene as shown } from "./session.js";
import { actOn, announce, board, revealBoard, showPosition } from "./stage.js";
import { count, numbered, pliesIn, sentence, verdict, whyNoLine, worth } from "./words.js";

/** @import { Report, Step } from "./api.js" */
/** @import { Scene } from "./scene.js" */

/** @param {Step[]} steps */
const inUci = (steps) => steps.map(({ uci }) => uci);

/** The first move, if it is known to keep the result. @param {Report | undefined} report */
function bestMove(report) {
  const best = report?.moves[0];
  return best?.result === report?.result && best?.result !== "unknown" && !report?.ending ? best : undefined;
}

/** A row can lose the pointer or the focus because another view has come. */
function pointAtBest() {
  if (shown?.place.mode === "analyse") board.point(bestMove(shown.report)?.uci);
}

/** The user's line, and the best line after it unless the user's goes another way. @param {Scene} scene */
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
for (const list of [byId("line"), byId("moves")]) {
  rove(list, "up and down");
  ignoreSecondClicks(list);
}

/** Makes a choice from a list, and shows its result. @param {Scene} scene @param {() => Promise<void>} choose */
const fromList = (scene, choose) => () => actOn(scene, () => choose().then(revealBoard));

/** @param {Scene} scene @param {Report} report */
function drawLine(scene, report) {
  const { fen, moves, ply: played } = scene.place;
  const buttons = wholeLine(scene).map(({ san }, ply) => {
    const attributes = { class: ply < moves.length ? "" : "ahead", "aria-current": ply === played - 1 };
    return button(attributes, fromList(scene, () => jump(ply + 1)), numbered(san, ply, turnOf(fen)));
  });
  const line = byId("line");
  line.hidden = buttons.length === 0;
  refill(line, buttons, Math.max(0, played - 1));
  line.scrollTop = (buttons[played - 1]?.offsetTop ?? 0) - line.clientHeight / 3;
  byId("line-title").textContent = moves.length > 0 ? "Line" : "Best line";
  // The verdict names the table of an unknown result.
  const missing = report.missing && report.result !== "unknown" ? sentence(report.missing) : "";
  tell("line-note", `${isSearching(report) ? "Searching for a proof…" : whyNoLine(report)} ${missing}`.trim());
  for (const id of ["first", "back"]) enable(id, played > 0);
  enable("next", played < buttons.length || bestMove(report) !== undefined);
  enable("last", played < buttons.length);
  byId("next").ariaLabel = played < moves.length ? "One move forward" : "Play the best move";
}

/** @param {Scene} scene @param {Report} report */
function drawMoves(scene, report) {
  const rows = report.moves.map((move) => {
    const row = button(
      {},
      fromList(scene, () => play(move)),
      html("span", { class: "san" }, move.san),
      html("span", { class: "quiet" }, move.plies ? pliesIn(move.plies) : (move.distance ?? "")),
      html("span", { class: `badge ${move.result}` }, worth(move)),
    );
    for (const type of ["pointerenter", "focus"]) row.addEventListener(type, () => board.point(move.uci));
    for (const type of ["pointerleave", "blur"]) row.addEventListener(type, pointAtBest);
    return html("li", {}, row);
  });
  refill(byId("moves"), rows, 0);
  byId("moves").scrollTop = 0;
  byId("moves-count").textContent = count(rows.length, "legal move");
}

/** @type {import("./session.js").View} */
export const analyse = {
  async load(place) {
    const scene = await locate(place);
    return scene.report && scene.place.mode === "analyse" ? { ...scene, report: withProof(scene.report) } : scene;
  },
  async proceed({ report }) {
    if (!report) return;
    search(report);
    if (isSearching(report)) redraw();
  },
  draw(scene) {
    const { report } = scene;
    if (!report) return;
    showPosition(scene, play);
    announce(report.result, verdict(report));
    drawLine(scene, report);
    drawMoves(scene, report);
    pointAtBest();
    enable("play-here", !report.ending && report.result !== "unknown" && !report.searched);
  },
  keys: { Home: STEPPER.first, ArrowLeft: STEPPER.back, ArrowRight: STEPPER.next, End: STEPPER.last },
};
