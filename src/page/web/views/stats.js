// The Statistics view: figures by men and by configuration, and a way to their longest wins.

import { act } from "../frame/actions.js";
import * as api from "../state/api.js";
import { sizeOf } from "../board/diagram.js";
import { byId, field, html, tell } from "../frame/dom.js";
import { drawFigures } from "./figures.js";
import { rove } from "../frame/focus.js";
import { drawHistogram } from "./histogram.js";
import { addressOf, startAt } from "../state/place.js";
import { locate, offlineState } from "../state/load.js";
import { current, go, state as shown } from "../state/session.js";
import { count, METRICS } from "../frame/words.js";

/** @import { Figures, Summary } from "../state/api.js" */
/** @import { Row } from "./figures.js" */
/** @import { Filter, Place } from "../state/place.js" */
/** @import { PageState } from "../state/load.js" */
/**
 * The configurations that pass a filter.
 * @typedef {object} Listing
 * @property {Figures[]} rows
 * @property {number} matches
 * @property {Figures} [chosen] the one in the histogram, which a search may have taken off the list
 */

const USUAL_SORT = "longest";
const ABOUT = "The figures count unique positions: White is to move, and mirror images count as one.";

/** How many changes of a field are still being looked up. */
let inputsPending = 0;

/** @param {Filter} change */
const filtered = (change) => ({ ...current().place, filter: { ...current().place.filter, ...change } });

/** @param {Filter} change */
function choose(change) {
  act(async () => {
    await go(filtered(change));
    byId("histogram").scrollTop = 0;
    byId("histogram-card").scrollIntoView({ block: "nearest" });
  });
}

/** Puts a position of this row on the board. @param {Row} row @param {number} plies @param {boolean} wins */
function visit({ men, table }, plies, wins) {
  act(async () => {
    const { diagram, summary } = current();
    const fen = await api.example({ board: sizeOf(diagram), metric: summary?.metric, plies, wins, men, table });
    await go(startAt(fen, "analyse"));
    window.scrollTo(0, 0);
  });
}

for (const id of ["search", "sort", "metric"]) {
  byId(id).addEventListener("input", async () => {
    inputsPending += 1;
    await act(() => go(filtered({ [id]: field(id).value.trim() }), id === "search" ? "same entry" : "new entry"));
    inputsPending -= 1;
  });
}
for (const id of ["by-men", "by-table"]) rove(byId(id), "all arrows");

/** A sentence with a link to the table that has the same men with Black to move. @param {string} name */
function twinNote(name) {
  const table = name.split("v").reverse().join("v");
  if (table === name) return [];
  const change = { table, search: current().place.filter?.search && table };
  const link = html("a", { href: addressOf(filtered(change)) }, table);
  link.addEventListener("click", (click) => {
    if (click.ctrlKey || click.metaKey || click.shiftKey) return;
    click.preventDefault();
    choose(change);
  });
  return [` In ${name} the side named first is to move. For the other side, see `, link, "."];
}

/** @param {string} board @param {string} metric @param {Filter} filter @returns {Promise<Listing>} */
async function list(board, metric, { men, table, search = "", sort }) {
  const query = { board, metric, men: search ? undefined : men, search, sort: sort ?? USUAL_SORT };
  // An address may name what is no table.
  const named = table && api.tables({ board, metric, table }).catch((error) => {
    if (!(error instanceof api.Refusal)) throw error;
  });
  const [listing, found] = await Promise.all([api.tables(query), named]);
  return { ...listing, chosen: found ? found.rows.at(0) : undefined };
}

/** The figures on the screen will do for another choice among them. @param {string} board @param {Place} place */
async function summaryFor(board, place) {
  const metric = place.filter?.metric;
  const isChoice = shown?.place.mode === "stats" && shown.place !== place && shown.place.filter?.metric === metric;
  return (isChoice && shown && sizeOf(shown.diagram) === board && shown.summary) || api.summary(board, { metric });
}

/** @param {Summary} summary @param {Filter} filter */
function drawFields({ metric, metrics }, { search = "", sort = USUAL_SORT }) {
  byId("metric-label").hidden = metrics.length < 2;
  for (const option of byId("metric").querySelectorAll("option")) {
    option.hidden = option.disabled = !metrics.includes(option.value);
  }
  if (inputsPending > 0) return;
  for (const [id, value] of Object.entries({ metric, search, sort })) {
    if (field(id).value.trim() !== value) field(id).value = value;
  }
}

/** @param {PageState} state @param {Summary} summary @param {Listing} listing */
function drawListing({ place, diagram }, { metric, metrics, by_men, total }, { rows, matches, chosen: named }) {
  const { men, table, search } = place.filter ?? {};
  const [board, kind] = [sizeOf(diagram), metric.toUpperCase()];
  const all = { figures: { ...total, name: "All tables" } };
  const levels = by_men.map((figures) => ({ figures, men: String(figures.men) }));
  const rowOf = (/** @type {Figures} */ figures) => ({ figures, table: figures.name });
  const chosen = named ? rowOf(named) : (levels.find((level) => level.men === men) ?? all);
  const { name, histogram, incomplete } = chosen.figures;
  const elsewhere = metrics.length > 1 ? " Another metric may have it." : "";
  byId("histogram-title").textContent = `${METRICS[metric].title}: ${name}, ${board}`;
  const absent = table && !named ? `There is no ${kind} table for ${table}.${elsewhere}` : "";
  tell("histogram-incomplete", absent || (incomplete ? `Incomplete: ${incomplete}` : ""));
  byId("twin").hidden = !named;
  byId("twin").replaceChildren(...(named ? twinNote(name) : []));
  drawHistogram(histogram, metric, ({ plies, wins }) => visit(chosen, plies, wins));
  const pick = (/** @type {Row} */ row) => choose(row.table ? { table: row.table } : { table: "", men: row.men });
  const controls = { metric, chosen, visit, choose: pick };
  drawFigures(byId("by-men"), "Men", [...levels, all], controls);
  drawFigures(byId("by-table"), "Configuration", rows.map(rowOf), controls);
  const part = matches > rows.length ? `The first ${rows.length} of ` : "";
  const found = `${part}${count(matches, "configuration")}${men && !search ? ` of ${men} men` : ""}.`;
  const twin = search && matches > 0 ? twinNote(rows[0].name) : [];
  byId("tables-note").replaceChildren(matches > 0 ? found : `No ${kind} table matches.${elsewhere}`, ...twin);
}

/** @type {import("../state/session.js").View} */
export const stats = {
  async load(place) {
    // The position is not probed, since its table may be the damaged one.
    const state = offlineState(place) ?? { ...(await locate(place)), report: undefined };
    const board = sizeOf(state.diagram);
    const summary = await summaryFor(board, place);
    return { ...state, summary, listing: await list(board, summary.metric, place.filter ?? {}) };
  },
  draw(state) {
    const { place, diagram, summary, listing } = state;
    if (!summary || !listing) return;
    const isEmpty = summary.metrics.length === 0;
    const lack = `Statistics need tables, and there are none for ${sizeOf(diagram)}.`;
    byId("stats-about").textContent = isEmpty ? lack : ABOUT;
    for (const card of byId("stats").querySelectorAll("section")) card.hidden = isEmpty;
    drawFields(summary, place.filter ?? {});
    drawListing(state, summary, listing);
  },
};
