// The Analyse view: the verdict, the best line and every move ranked.

import { turnOf } from "./diagram.js";
import { button, byId, enable, html, refill } from "./dom.js";
import { act, advance, announce, board, goTo, onPress, session, showPosition } from "./session.js";
import { count, numbered, pliesIn, verdict, worth } from "./words.js";

/** @import { Report } from "./api.js" */

const first = () => goTo([]);
const back = () => goTo(session.steps.slice(0, -1));
const next = () => advance(session.report?.line[0] ?? bestMove());
const last = () => goTo([...session.steps, ...(session.report?.line ?? [])]);
for (const [id, action] of Object.entries({ first, back, next, last })) onPress(id, action);

/** The first move, if it is known to keep the result. */
function bestMove() {
  const { report } = session;
  const best = report?.moves[0];
  return best?.result === report?.result && best?.result !== "unknown" && !report?.ending ? best : undefined;
}

/** The moves played, then the best line from there. @param {Report} report */
function drawLine(report) {
  const played = session.steps.length;
  const steps = [...session.steps, ...report.line];
  const buttons = steps.map(({ san }, ply) => {
    const attributes = { class: ply < played ? "" : "ahead", "aria-current": ply === played - 1 };
    const jump = () => act(() => goTo(steps.slice(0, ply + 1)));
    return button(attributes, jump, numbered(san, ply, turnOf(session.start)));
  });
  const line = byId("line");
  refill(line, steps.length > 0 ? buttons : [html("span", { class: "quiet" }, "No forced mate to show.")]);
  line.scrollTop = (buttons[played - 1]?.offsetTop ?? 0) - line.clientHeight / 3;
  for (const id of ["first", "back"]) enable(id, played > 0);
  enable("next", bestMove() !== undefined);
  enable("last", report.line.length > 0);
}

/** @param {Report} report */
function drawMoves(report) {
  const rows = report.moves.map((move) => {
    const row = button(
      {},
      () => act(() => session.report === report && advance(move)),
      html("span", { class: "san" }, move.san),
      html("span", { class: "quiet" }, move.plies > 0 ? pliesIn(move.plies) : ""),
      html("span", { class: `badge ${move.result}` }, worth(move)),
    );
    for (const type of ["pointerenter", "focus"]) row.addEventListener(type, () => board.point(move.uci));
    for (const type of ["pointerleave", "blur"]) row.addEventListener(type, () => board.point(bestMove()?.uci));
    return html("li", {}, row);
  });
  refill(byId("moves"), rows, true);
  byId("moves").scrollTop = 0;
  byId("moves-count").textContent = count(rows.length, "legal move");
}

/** @type {import("./session.js").View} */
export const analyse = {
  draw() {
    const { report } = session;
    showPosition(advance);
    if (!report) return;
    announce(report.result, verdict(report));
    drawLine(report);
    drawMoves(report);
    board.point(bestMove()?.uci);
  },
  keys: { Home: () => act(first), ArrowLeft: () => act(back), ArrowRight: () => act(next), End: () => act(last) },
};
