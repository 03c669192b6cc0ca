// Which boards have tables and which games, which files are damaged, and the offer to make a small set of tables.

import { act, aside } from "./actions.js";
import * as api from "../state/api.js";
import { sizeOf, write } from "../board/diagram.js";
import { byId, enable, field, html, onPress, prose, tell } from "./dom.js";
import { keepingFocus } from "./focus.js";
import { addressOf, startAt } from "../state/place.js";
import { refresh, state } from "../state/session.js";
import { offerPieces } from "../board/tray.js";
import { sentence } from "./words.js";

/** @import { Summary } from "../state/api.js" */
/** @import { PageState } from "../state/load.js" */

const SIDES = [3, 4, 5, 6, 7, 8];
const SIZES = SIDES.flatMap((files) => SIDES.map((ranks) => `${files}x${ranks}`));

/** The board and view on the screen. */
let shown = { size: "", mode: "" };
/** What is known of that board. @type {Summary | undefined} */
let known;
/** The groups in the menu, as text. An open menu closes if it is rebuilt for nothing. */
let listed = "";

/** @param {Record<string, string[]>} groups boards by the heading that they stand under */
function drawMenu(groups) {
  if (JSON.stringify(groups) === listed) return;
  listed = JSON.stringify(groups);
  const { value } = field("size");
  const options = Object.entries(groups)
    .filter(([, sizes]) => sizes.length > 0)
    .map(([label, sizes]) => html("optgroup", { label }, ...sizes.map((size) => html("option", {}, size))));
  field("size").replaceChildren(...options);
  field("size").value = value;
}

/** @param {PageState} state @param {Summary} summary */
function drawOffer({ place, diagram }, { metrics, small_set_men, has_small_set, command, is_owner, generates }) {
  const size = sizeOf(diagram);
  const canHelp = place.mode === "solve" || place.mode === "stats" || diagram.pieces.size <= small_set_men;
  byId("offer").hidden = has_small_set || !canHelp;
  const none = metrics.length > 0 ? `The ${size} tables have no distances to mate` : `There are no ${size} tables yet`;
  const lack = metrics.includes("dtm") ? `Some of the small ${size} DTM tables are missing` : none;
  const subject = is_owner ? "This command" : "On the server, and with its `--dir`, this command";
  // Text that is being selected stays as it is.
  if (byId("offer-command").textContent !== command) byId("offer-command").textContent = command;
  tell("offer-text", command ? `${lack}. ${subject} makes a small set:` : `${lack}.`);
  byId("offer-command").hidden = !command;
  byId("offer-key").hidden = is_owner || !generates;
  byId("generate").hidden = !(is_owner && generates);
}

function drawGames() {
  const games = known?.games ?? [];
  byId("game-choice").hidden = games.length < 2;
  if (field("game").value !== games[0]) field("game").replaceChildren(...games.map((name) => html("option", {}, name)));
}

function drawStarts() {
  if (!known || field("start").childElementCount > 0) return;
  const options = known.starts.map(([name, fen]) => html("option", { value: fen }, name));
  field("start").replaceChildren(html("option", { value: "" }, "Choose…"), ...options);
  byId("start-choice").hidden = options.length === 0;
}

function drawNotices() {
  drawGames();
  drawStarts();
  const faults = known?.faults ?? [];
  byId("faults").hidden = faults.length === 0;
  byId("faults-list").replaceChildren(...faults.map((fault) => html("li", {}, prose(sentence(fault)))));
  if (state && known) drawOffer(state, known);
  else byId("offer").hidden = true;
}

async function survey() {
  const { size } = shown;
  const [solved, summary] = await Promise.all([api.boards({ aside: true }), api.overview(size, { aside: true })]);
  drawMenu({ "With tables": solved, "No tables yet": SIZES.filter((other) => !solved.includes(other)) });
  offerPieces(summary.pieces);
  if (size !== shown.size) return;
  known = summary;
  keepingFocus(drawNotices);
}

/** @param {PageState} state */
export function drawBoards({ place: { mode }, diagram, summary }) {
  const [before, size] = [shown, sizeOf(diagram)];
  shown = { size, mode };
  known = summary ?? (size === before.size ? known : undefined);
  if (mode !== before.mode) byId(mode === "stats" ? "stats-notes" : "notes").append(byId("faults"), byId("offer"));
  drawNotices();
  // The user may have run a command in the meantime.
  const isWanting = !known?.has_small_set || known.faults.length > 0;
  if (size !== before.size || (mode !== before.mode && isWanting)) aside(survey);
}

/** @param {boolean} isRunning */
function drawGenerate(isRunning) {
  enable("generate", !isRunning);
  byId("generate").textContent = isRunning ? "Generating…" : "Generate them now";
}

onPress("generate", () => {
  const { size } = shown;
  aside(async () => {
    drawGenerate(true);
    await api.generate(size).finally(() => drawGenerate(false));
    act(() => state && refresh());
    await survey();
  });
});

byId("game").addEventListener("change", () => {
  if (state) location.assign(addressOf(startAt(write(state.diagram), state.place.mode), field("game").value));
});

byId("start").addEventListener("change", () => {
  const [fen, name] = [field("start").value, byId("start").querySelector(":checked")?.textContent ?? ""];
  field("start").value = "";
  if (fen) location.assign(addressOf({ ...startAt(fen, "play"), depth: state?.place.depth }, name));
});

drawMenu({ Boards: SIZES });
