// The Statistics view: figures by men and by configuration, and a way to their longest mates.

import * as api from "./api.js";
import { sizeOf } from "./diagram.js";
import { button, byId, field, html, refill } from "./dom.js";
import { drawHistogram } from "./histogram.js";
import { act, board, open, session } from "./session.js";
import { count, movesIn, pliesIn } from "./words.js";

/** @import { Figures } from "./api.js" */
/** Which tables a row stands for. @typedef {{ men?: number, table?: string }} Scope */
/** @typedef {{ label: string, figures: Figures, scope: Scope }} Row */

/** @type {Row[]} */
let byMen = [];
/** @type {Row[]} */
let byTable = [];
let matches = 0;
/** The row in the histogram. @type {Row | undefined} */
let chosen;
/** The number of men of the configurations that are listed. @type {number | undefined} */
let men;

async function listTables() {
  const query = { board: sizeOf(session.diagram), men, search: field("search").value, sort: field("sort").value };
  const found = await api.tables(query);
  matches = found.matches;
  byTable = found.rows.map((figures) => ({ label: figures.name, figures, scope: { table: figures.name } }));
}

for (const id of ["search", "sort"]) byId(id).addEventListener("input", () => act(listTables));

/** @param {Row} row */
async function choose(row) {
  chosen = row;
  if (row.scope.table) return byId("stats").scrollIntoView();
  men = row.scope.men;
  await listTables();
}

/** Puts a position of this row on the board. @param {Row} row @param {number} plies */
function visit({ scope }, plies) {
  act(async () => {
    await open(await api.example({ board: sizeOf(session.diagram), plies, ...scope }));
    board.flipped = false;
    await session.enter("analyse");
    window.scrollTo(0, 0);
  });
}

/** @param {Row} row */
function tableRow(row) {
  const { legal, wins, draws, losses, longest_win: longest } = row.figures;
  const shares = Object.entries({ win: wins, draw: draws, loss: losses }).map(([tone, positions]) => {
    const share = html("i", { class: tone });
    share.style.width = `${(100 * positions) / legal}%`;
    return share;
  });
  const name = button({ "aria-pressed": row.label === chosen?.label }, () => act(() => choose(row)), row.label);
  const mate = button({ title: `Show a mate in ${pliesIn(longest)}` }, () => visit(row, longest), movesIn(longest));
  return html(
    "tr",
    {},
    html("th", { scope: "row" }, name),
    html("td", {}, legal.toLocaleString("en")),
    ...[wins, draws, losses].map((positions) => html("td", { class: "optional" }, positions.toLocaleString("en"))),
    html("td", { class: "optional" }, html("span", { class: "shares" }, ...shares)),
    html("td", {}, longest > 0 ? mate : "none"),
  );
}

/** @param {string} id @param {string} subject @param {Row[]} rows */
function drawTable(id, subject, rows) {
  const titles = [subject, "Positions", "Wins", "Draws", "Losses", "Shares", "Longest mate"].map((title, column) =>
    html("th", { scope: "col", class: column >= 2 && column <= 5 ? "optional" : "" }, title),
  );
  refill(byId(id), [html("thead", {}, html("tr", {}, ...titles)), html("tbody", {}, ...rows.map(tableRow))]);
}

/** @type {import("./session.js").View} */
export const stats = {
  async enter() {
    const summary = await api.summary(sizeOf(session.diagram));
    byMen = summary.by_men.map((figures) => ({ label: figures.name, figures, scope: { men: figures.men } }));
    const all = { label: "All tables", figures: summary.total, scope: {} };
    byMen.push(all);
    await choose(all);
  },
  draw() {
    const row = chosen;
    if (!row) return;
    byId("histogram-title").textContent = `Distance to mate: ${row.label}, ${sizeOf(session.diagram)}`;
    drawHistogram(row.figures.histogram, (plies) => visit(row, plies));
    drawTable("by-men", "Men", byMen);
    drawTable("by-table", "Configuration", byTable);
    const found = `${count(matches, "configuration")}${men ? ` of ${men} men` : ""}`;
    const part = matches > byTable.length ? `The first ${byTable.length} of ` : "";
    byId("tables-note").textContent = `${part}${found}.`;
  },
};
