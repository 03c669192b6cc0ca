// A table of figures, with a row for each number of men or each configuration.

import { button, html } from "../frame/dom.js";
import { refill } from "../frame/focus.js";
import { METRICS, movesIn, pliesIn } from "../frame/words.js";

/** @import { Figures } from "../state/api.js" */
/** Figures, and the tables that they stand for. @typedef {{ figures: Figures, men?: string, table?: string }} Row */
/**
 * @typedef {object} Controls
 * @property {string} metric
 * @property {Row} chosen
 * @property {(row: Row) => void} choose
 * @property {(row: Row, plies: number, wins: boolean) => void} visit
 */

const TITLES = ["Positions", "Wins", "Draws", "Losses", "Shares", "Longest win", "Longest loss"];

/** WDL has no distances. @param {string} metric */
const titlesIn = (metric) => (metric === "wdl" ? TITLES.slice(0, -2) : TITLES);

/** @param {Figures} figures */
function shares({ legal, wins, draws, losses }) {
  const parts = Object.entries({ win: wins, draw: draws, loss: losses }).map(([tone, positions]) => {
    const part = html("i", { class: tone });
    part.style.width = `${(100 * positions) / legal}%`;
    return part;
  });
  return html("span", { class: "shares" }, ...parts);
}

/** @param {Row} row @param {Controls} controls */
function tableRow(row, { metric, chosen, choose, visit }) {
  const { name, incomplete, legal, wins, draws, losses, longest_win, longest_loss } = row.figures;
  /** @param {number} plies @param {boolean} isWin */
  const longest = (plies, isWin) => {
    const title = `Show a position ${pliesIn(plies)} from ${METRICS[metric].end}`;
    return button({ title }, () => visit(row, plies, isWin), metric === "dtm" ? movesIn(plies) : pliesIn(plies));
  };
  const cells = [
    ...[legal, wins, draws, losses].map((positions) => positions.toLocaleString("en")),
    shares(row.figures),
    wins > 0 ? longest(longest_win, true) : "none",
    losses > 0 ? longest(longest_loss, false) : "none",
  ].slice(0, titlesIn(metric).length);
  const chooser = button({ "aria-pressed": name === chosen.figures.name }, () => choose(row), name);
  const head = html("th", { scope: "row" }, chooser);
  if (incomplete) head.append(html("small", { class: "incomplete" }, `Incomplete: ${incomplete}`));
  // A narrow screen has no room for columns, so each cell carries its title.
  return html("tr", {}, head, ...cells.map((content, column) => html("td", { "data-title": TITLES[column] }, content)));
}

/** @param {HTMLElement} table @param {string} subject @param {Row[]} rows @param {Controls} controls */
export function drawFigures(table, subject, rows, controls) {
  const titles = [subject, ...titlesIn(controls.metric)].map((title) => html("th", { scope: "col" }, title));
  const body = html("tbody", {}, ...rows.map((row) => tableRow(row, controls)));
  refill(table, [html("thead", {}, html("tr", {}, ...titles)), body]);
}
