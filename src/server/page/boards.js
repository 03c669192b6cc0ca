// Which boards have tables, and the offer to make a small set for one that lacks it.

import { act, aside } from "./actions.js";
import * as api from "./api.js";
import { byId, enable, field, html, onPress } from "./dom.js";
import { keepingFocus } from "./focus.js";
import { refresh, scene } from "./session.js";
import { offerPieces } from "./tray.js";

/** @import { Summary } from "./api.js" */
/** @import { Mode } from "./place.js" */

const SIDES = [3, 4, 5, 6, 7, 8];
const SIZES = SIDES.flatMap((files) => SIDES.map((ranks) => `${files}x${ranks}`));

/** The board and view on the screen. */
let shown = { size: "", mode: "" };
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

/** @param {string} size @param {Summary} summary */
function drawOffer(size, { by_men, has_starter, has_others, command, can_generate }) {
  byId("offer").hidden = has_starter;
  const lack = has_others ? "Problems and statistics need distances to mate" : `There are no ${size} tables yet`;
  byId("offer-text").textContent =
    by_men.length > 0
      ? `Some of the small ${size} tables are missing. This command makes them:`
      : `${lack}. This command makes a small set:`;
  byId("offer-command").textContent = command;
  byId("generate").hidden = !can_generate;
}

async function survey() {
  const { size } = shown;
  const [solved, summary] = await Promise.all([api.boards({ aside: true }), api.summary(size, { aside: true })]);
  drawMenu({ "With tables": solved, "No tables yet": SIZES.filter((other) => !solved.includes(other)) });
  offerPieces(summary.pieces);
  if (size === shown.size) keepingFocus(() => drawOffer(size, summary));
}

/** @param {string} size @param {Mode} mode */
export function drawBoards(size, mode) {
  const offer = byId("offer");
  const before = shown;
  shown = { size, mode };
  if (size !== before.size) offer.hidden = true;
  if (mode !== before.mode) byId(mode === "stats" ? "stats-notes" : "notes").append(byId("faults"), offer);
  // The user may have run the command in the meantime.
  if (size !== before.size || (mode !== before.mode && !offer.hidden)) aside(survey);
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
    act(() => scene && refresh());
    await survey();
  });
});

drawMenu({ Boards: SIZES });
