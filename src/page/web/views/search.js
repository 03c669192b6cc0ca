// Proving what the tables leave open while the page goes on, and keeping a proved line.

import { aside } from "../frame/actions.js";
import * as api from "../state/api.js";
import { cacheMoves } from "../state/load.js";
import { state, show } from "../state/session.js";

/** @import { Choice, Report } from "../state/api.js" */

/** The reports of the searches that proved something, by FEN. @type {Map<string, Report>} */
const proofs = new Map();
/** For each position of a line that was shown, the rest of it. @type {Map<string, Pick<Report, "result" | "line">>} */
const lines = new Map();
/** The search that is running. @type {{ fen: string, stop: AbortController } | undefined} */
let running;

/** Whether the result or its distance is not known. @param {Pick<Report, "result" | "plies">} outcome */
const isOpen = ({ result, plies }) => result === "unknown" || plies === null;

/** Whether the tables alone do not settle it. @param {Report} report */
export const needsSearch = (report) => isOpen(report) || report.searched || report.distance_searched;

/** @param {Report} report */
export const isSearching = (report) => running?.fen === report.fen && isOpen(report);

/** A report with the line that led here, which no later answer may change under the user. @param {Report} report */
function onProvedLine(report) {
  const proved = lines.get(report.fen);
  if (!proved) return report;
  const outcome = { result: proved.result, plies: proved.line.length, distance: undefined };
  /** @param {Choice} move @returns {Choice} */
  const rate = (move) => {
    if (move.uci === proved.line[0].uci) return { ...move, ...outcome, best: true };
    if (!isOpen(report)) return move;
    return { ...move, best: false, ...(proved.result === "loss" && isOpen(move) && { result: "loss", plies: null }) };
  };
  const moves = report.moves.map(rate).sort((left, right) => Number(right.best) - Number(left.best));
  const isUnknown = report.result === "unknown";
  const credit = isOpen(report) && { searched: report.searched || isUnknown, gave_up: false, missing: null };
  const distance_searched = credit ? !credit.searched : report.distance_searched;
  return { ...report, ...outcome, ...credit, distance_searched, line: proved.line, moves };
}

/** A report with all that is proved of its position. Its line is kept in turn. @param {Report} tables */
export function withProof(tables) {
  const report = onProvedLine((isOpen(tables) && proofs.get(tables.fen)) || tables);
  const { fen, plies, line } = report;
  if (plies !== line.length) return report;
  for (const ply of line.keys()) {
    const result = (plies - ply) % 2 === 1 ? "win" : "loss";
    lines.set(line[ply - 1]?.fen ?? fen, { result, line: line.slice(ply) });
  }
  return report;
}

/** Searches the position on the screen if that can add anything, and shows what comes of it. @param {Report} report */
export function search(report) {
  const { fen } = report;
  running?.stop.abort();
  running = undefined;
  // On a proved line, a table's other moves still lack their distances.
  if (proofs.has(fen) || !(isOpen(report) || (report.distance_searched && report.moves.some(isOpen)))) return;
  aside(async () => {
    const stop = new AbortController();
    running = { fen, stop };
    let found = report;
    try {
      found = cacheMoves(await api.search(fen, stop.signal));
      if (found.searched || found.distance_searched) proofs.set(fen, found);
    } catch (error) {
      if (!stop.signal.aborted) throw error;
    } finally {
      if (running?.stop === stop) running = undefined;
      const isShown = !stop.signal.aborted && state?.report?.fen === fen && state.place.mode === "analyse";
      if (state && isShown) show({ ...state, report: withProof(found) }, "same entry");
    }
  });
}
