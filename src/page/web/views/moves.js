// The list of moves in Analyse. A search may end at any moment, so its rows are changed in place.

import { button, byId, html, ignoreSecondClicks } from "../frame/dom.js";
import { refill, rove } from "../frame/focus.js";
import { state } from "../state/session.js";
import { board } from "../board/area.js";
import { count, pliesIn, worth } from "../frame/words.js";

/** @import { Choice, Report } from "../state/api.js" */

const list = byId("moves");
/** The position that is listed, and its rows by UCI in their order. */
let listed = { fen: "", rows: /** @type {Map<string, HTMLElement>} */ (new Map()) };
/** The move under the pointer or the focus. @type {string | undefined} */
let pointed;

rove(list, "up and down");
ignoreSecondClicks(list);

/** The move that gets the arrow, if any is known to be best. @param {Report | undefined} report */
export function bestMove(report) {
  const best = report?.ending ? [] : (report?.moves.filter((move) => move.best) ?? []);
  return best.find(({ uci }) => uci === report?.line[0]?.uci) ?? best.at(0);
}

/** @param {string} [uci] */
function point(uci) {
  pointed = uci;
  // A row can lose the pointer or the focus because another view has come.
  if (state?.place.mode === "analyse") board.point(uci ?? bestMove(state.report)?.uci);
}

/** @param {Choice} move @param {(move: Choice) => void} choose */
function newRow(move, choose) {
  const cells = [html("span", { class: "san" }, move.san), html("span", { class: "quiet" }), html("span")];
  const row = button({}, () => choose(move), ...cells);
  for (const type of ["pointerenter", "focus"]) row.addEventListener(type, () => point(move.uci));
  for (const type of ["pointerleave", "blur"]) row.addEventListener(type, () => point());
  return html("li", {}, row);
}

/** Whether the user may be about to choose a row. A finger gives no warning, so for it any row in sight counts. */
const isInUse = () =>
  list.matches(":hover, :focus-within") ||
  (matchMedia("(pointer: coarse)").matches && list.getBoundingClientRect().top < window.innerHeight);

/** @param {Report} report @param {(move: Choice) => void} choose */
export function drawMoves(report, choose) {
  const isSame = listed.fen === report.fen;
  const rows = new Map(isSame && isInUse() ? listed.rows : []);
  for (const move of report.moves) {
    const row = (isSame && listed.rows.get(move.uci)) || newRow(move, choose);
    const [, distance, badge] = row.querySelectorAll("span");
    distance.textContent = move.plies ? pliesIn(move.plies) : (move.distance ?? "");
    badge.textContent = worth(move);
    badge.className = `badge ${move.result}`;
    rows.set(move.uci, row);
  }
  listed = { fen: report.fen, rows };
  if (!isSame) pointed = undefined;
  refill(list, [...rows.values()], isSame && isInUse() ? undefined : 0);
  if (!isSame) list.scrollTop = 0;
  const isRanked = report.moves[0]?.best && [...rows.keys()].every((uci, place) => uci === report.moves[place].uci);
  byId("moves-title").textContent = isRanked ? "Moves, best first" : "Moves";
  byId("moves-count").textContent = count(rows.size, "legal move");
  point(pointed);
}
