// The frame of the page: its tabs, its keys, the choice of board and the address.

import { act, actionSignal, interrupt } from "./frame/actions.js";
import { analyse } from "./views/analyse.js";
import { TableFault } from "./state/api.js";
import { drawBoards } from "./frame/boards.js";
import { sizeOf, write } from "./board/diagram.js";
import { byId, enable, field, onPress, tell } from "./frame/dom.js";
import { drawFen, keepText, selectFen } from "./frame/fen-field.js";
import { keepingFocus } from "./frame/focus.js";
import { currentPlace } from "./state/history.js";
import { openAddress, openBoard, openView } from "./frame/navigation.js";
import "./frame/picture.js";
import { startAt } from "./state/place.js";
import { play } from "./views/play.js";
import { cancelPromotion } from "./board/promotion.js";
import { offlineState } from "./state/load.js";
import { connect, state, showInstead } from "./state/session.js";
import { setup } from "./views/setup.js";
import { solve } from "./views/solve.js";
import { flip, revealBoard } from "./board/area.js";
import { stats } from "./views/stats.js";
import { pickUp } from "./board/tray.js";

/** @import { Mode } from "./state/place.js" */

const VIEWS = { analyse, setup, play, solve, stats };
const MODES = /** @type {Mode[]} */ (Object.keys(VIEWS));
/** The keys of every view that has a board. @type {Record<string, () => void>} */
const BOARD_KEYS = { f: flip, "/": selectFen };

/** How many choices of board are still being opened. */
let boardsPending = 0;
/** The view and the position that were last drawn. */
let drawn = { mode: "", fen: "" };

function drawTabs() {
  const mode = state?.place.mode ?? "none";
  document.body.dataset.mode = mode;
  for (const part of document.querySelectorAll("[data-in]")) {
    part.toggleAttribute("hidden", !part.getAttribute("data-in")?.split(" ").includes(mode));
  }
  for (const tab of MODES) byId(`${tab}-tab`).ariaCurrent = String(tab === mode);
  for (const tab of ["analyse-tab", "play-tab", "save"]) {
    enable(tab, !state?.refusal);
    byId(tab).title = state?.refusal ? "This needs a legal position" : "";
  }
}

function drawSize() {
  if (boardsPending === 0) field("size").value = state ? sizeOf(state.diagram) : "";
}

function draw() {
  const before = drawn;
  drawn = { mode: state?.place.mode ?? "", fen: state ? (state.report?.fen ?? write(state.diagram)) : "" };
  // A late answer about the same position must not close the dialog.
  if (drawn.mode !== before.mode || drawn.fen !== before.fen) cancelPromotion();
  drawTabs();
  drawSize();
  drawFen(drawn.fen);
  if (!state) return;
  const { mode } = state.place;
  if (mode !== "setup") pickUp(null);
  drawBoards(state);
  tell("warning", state.warning ?? "");
  VIEWS[mode].draw(state);
  if (mode !== before.mode) revealBoard();
}

function followAddress() {
  const place = currentPlace();
  cancelPromotion();
  interrupt();
  act(async () => {
    const before = state;
    try {
      await openAddress(place);
    } catch (error) {
      if (actionSignal().aborted || state !== before) throw error;
      // A position whose table is damaged can still be seen, and changed.
      const bare = error instanceof TableFault && place.ply === 0 && offlineState(startAt(place.fen, "setup"));
      showInstead(bare ? { ...bare, refusal: "one of its tables cannot be read" } : undefined);
      keepText(place.fen, error);
    }
  });
}

/** A key's name in a view's `keys`, if it can have one. @param {KeyboardEvent} event */
function nameOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const name = key.length === 1 ? key.toLowerCase() : key;
  if (ctrlKey || metaKey) return altKey || shiftKey ? "" : `Control+${name}`;
  return altKey ? "" : name;
}

document.addEventListener("keydown", (event) => {
  if (!state || state.place.mode === "stats" || !(event.target instanceof Element)) return;
  const name = nameOf(event);
  // Menus take plain keys, and text fields take all.
  if (event.target.closest(name.startsWith("Control") ? "input, dialog" : "input, dialog, select")) return;
  const press = BOARD_KEYS[name] ?? VIEWS[state.place.mode].keys?.[name];
  if (!press) return;
  event.preventDefault();
  press();
});

for (const mode of MODES) onPress(`${mode}-tab`, () => act(() => openView(mode)));
onPress("done", () => act(() => openView("analyse")));
onPress("flip", flip);
byId("size").addEventListener("change", async () => {
  const size = field("size").value;
  boardsPending += 1;
  await act(() => openBoard(size));
  boardsPending -= 1;
  drawSize();
});

connect({ views: VIEWS, draw: () => keepingFocus(draw) });
byId("loading").remove();
window.addEventListener("popstate", followAddress);
followAddress();
