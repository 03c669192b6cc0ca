// Proving a position that the tables leave open, while the page goes on.

import { aside } from "./actions.js";
import * as api from "./api.js";
import { learn } from "./scene.js";
import { scene, show } from "./session.js";

/** @import { Report } from "./api.js" */

/** The reports that searches have given, by FEN. @type {Map<string, Report>} */
const proofs = new Map();
/** The search that is running. @type {{ report: Report, stop: AbortController } | undefined} */
let running;

/** Whether the result or its distance is not known. @param {Report} report */
const isOpen = ({ result, plies }) => result === "unknown" || plies === null;

/** The report of an earlier search, if it has more to say than the tables. @param {Report} report */
export const withProof = (report) => (isOpen(report) && proofs.get(report.fen)) || report;

/** @param {Report} report */
export const isSearching = (report) => running?.report === report;

/** Calls off the search, unless it is of what Analyse shows. */
function dropStale() {
  if (running?.report === scene?.report && scene?.place.mode === "analyse") return;
  running?.stop.abort();
  running = undefined;
}

/** Searches the position on the screen if it is open, and shows what comes of it. @param {Report} report */
export function search(report) {
  dropStale();
  if (!isOpen(report) || report.searched) return;
  aside(async () => {
    const stop = new AbortController();
    running = { report, stop };
    let found = report;
    try {
      found = learn(await api.search(report.fen, stop.signal));
      if (found.searched) proofs.set(report.fen, found);
    } catch (error) {
      if (!stop.signal.aborted) throw error;
    } finally {
      if (running?.stop === stop) running = undefined;
      if (scene?.report === report && scene.place.mode === "analyse") show({ ...scene, report: found }, "same entry");
    }
  });
}
