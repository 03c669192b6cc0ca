// The frame of the page: its tabs, the choice of board, the FEN field and the address.

import { analyse } from "./analyse.js";
import * as api from "./api.js";
import { simple, sizeOf, write } from "./diagram.js";
import { byId, field, html } from "./dom.js";
import { play, solve } from "./play.js";
import { act, board, onPress, open, session } from "./session.js";
import { setup } from "./setup.js";
import { stats } from "./stats.js";

/** @type {Record<string, import("./session.js").View>} */
const VIEWS = { analyse, setup, play, solve, stats };
const SIDES = [3, 4, 5, 6, 7, 8];
const SIZES = SIDES.flatMap((files) => SIDES.map((ranks) => `${files}x${ranks}`));

/** The boards that have tables. @type {string[]} */
let solved = [];
/** What the address and the FEN field were last given. */
let shown = { mode: "", start: "", fen: "" };

async function listBoards() {
  solved = await api.boards();
  const groups = { "With tables": solved, "No tables yet": SIZES.filter((size) => !solved.includes(size)) };
  const options = Object.entries(groups)
    .filter(([, sizes]) => sizes.length > 0)
    .map(([label, sizes]) => html("optgroup", { label }, ...sizes.map((size) => html("option", {}, size))));
  field("size").replaceChildren(...options);
}

/** Opens a board on its longest mate with few men, which is quick to find. @param {string} size */
async function openBoard(size) {
  const rows = solved.includes(size) ? (await api.summary(size)).by_men : [];
  const row = rows.findLast(({ men, longest_win }) => men <= 5 && longest_win > 0);
  board.flipped = false;
  await open(row ? await api.example({ board: size, men: row.men, plies: row.longest_win }) : write(simple(size)));
}

/** Says how to make tables if the board has none. */
async function offerTables() {
  const size = sizeOf(session.diagram);
  if (!solved.includes(size)) await listBoards();
  byId("empty").hidden = solved.includes(size);
  if (solved.includes(size)) return;
  const { command, can_generate } = await api.summary(size);
  byId("empty-board").textContent = size;
  byId("empty-command").textContent = command;
  byId("generate").hidden = !can_generate;
}

session.enter = async (mode, fresh = false) => {
  // Until the view is ready, and if it fails, the page shows one that needs nothing more.
  session.mode = session.report ? "analyse" : "setup";
  await offerTables();
  if (!session.report && ["analyse", "play"].includes(mode)) return;
  await VIEWS[mode].enter?.(fresh);
  session.mode = mode;
};

/** Only a new view or a new problem gets its own entry in the history. @param {string} fen */
function remember(fen) {
  const { mode, start } = session;
  const address = `?fen=${fen.replaceAll(" ", "_")}${mode === "analyse" ? "" : `&mode=${mode}`}`;
  const isNew = shown.mode !== "" && (mode !== shown.mode || (start !== shown.start && mode !== "setup"));
  if (address !== location.search) history[isNew ? "pushState" : "replaceState"](null, "", address);
}

session.draw = () => {
  const { mode, start, diagram } = session;
  const fen = write(diagram);
  document.body.dataset.mode = mode;
  for (const part of document.querySelectorAll("[data-in]")) {
    part.toggleAttribute("hidden", !part.getAttribute("data-in")?.split(" ").includes(mode));
  }
  for (const tab of byId("modes").querySelectorAll("button")) tab.ariaCurrent = String(tab.dataset.mode === mode);
  field("size").value = sizeOf(diagram);
  if (fen !== shown.fen) field("fen").value = fen;
  VIEWS[mode].draw();
  // An address that could not be opened stays, so that it can be tried again.
  if (byId("alert").hidden) remember(VIEWS[mode].link?.() ?? fen);
  shown = { mode, start, fen };
};

async function followAddress() {
  const query = new URLSearchParams(location.search);
  const [fen, mode] = [query.get("fen"), query.get("mode") ?? ""];
  shown.mode = "";
  await listBoards();
  const home = solved.includes("4x4") ? "4x4" : (solved[0] ?? "4x4");
  try {
    await (fen ? open(fen) : openBoard(home));
  } catch (error) {
    await open(write(simple(home)));
    await session.enter("analyse");
    throw error;
  }
  await session.enter(Object.hasOwn(VIEWS, mode) ? mode : "analyse", !fen);
}

const flip = () => (board.flipped = !board.flipped);
onPress("flip", flip);

onPress("generate", async () => {
  const label = byId("generate").textContent;
  byId("generate").textContent = "Generating…";
  await api.generate(sizeOf(session.diagram)).finally(() => (byId("generate").textContent = label));
  await open(write(session.diagram));
  await session.enter(session.mode);
});

for (const tab of byId("modes").querySelectorAll("button")) {
  tab.addEventListener("click", () => act(() => session.enter(tab.dataset.mode ?? "analyse", true)));
}

byId("size").addEventListener("change", () => {
  const size = field("size").value;
  act(async () => {
    await openBoard(size);
    await session.enter(session.mode, true);
  });
});

byId("fen-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const fen = field("fen").value;
  act(async () => {
    await open(fen);
    shown.fen = "";
    await session.enter(session.mode === "play" ? "play" : "analyse");
  });
});

document.addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.closest("input, select, dialog");
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const action = event.key === "f" ? () => act(flip) : VIEWS[session.mode].keys?.[event.key];
  if (!action) return;
  event.preventDefault();
  action();
});

window.addEventListener("popstate", () => act(followAddress));
act(followAddress);
