// The Set up view: any piece goes on any square, and the verdict follows.

import { act, interrupt } from "../frame/actions.js";
import { kingOf, other, write } from "../board/diagram.js";
import { byId, enable, field, onPress } from "../frame/dom.js";
import { lastUndo, pushUndo } from "../state/storage.js";
import { bottomOf, startAt } from "../state/place.js";
import { ILLEGAL, locate, offlineState } from "../state/load.js";
import { current, go, refresh, state as shown, show } from "../state/session.js";
import { announce, board, revealBoard, squaresOf } from "../board/area.js";
import { brush, ERASER, fillTrays } from "../board/tray.js";
import { sentence, sideName, verdict } from "../frame/words.js";

/** @import { Diagram } from "../board/diagram.js" */
/** @import { PageState } from "../state/load.js" */

/** An answer usually comes sooner, and saying that there is none would only flicker. */
const VERDICT_DELAY_MS = 250;

/** Shows a diagram before the server has judged it, so that no failure can lose it. @param {PageState} state */
function showAtOnce(state) {
  interrupt();
  show(state, "new entry");
  act(refresh);
}

/** @param {(diagram: Diagram) => void} change */
function edit(change) {
  const { place, diagram: before } = current();
  const diagram = structuredClone(before);
  change(diagram);
  if (write(diagram) === write(before)) return;
  pushUndo(place);
  showAtOnce({ place: { ...startAt(write(diagram), "setup"), bottom: place.bottom }, diagram, steps: [] });
}

function undo() {
  const place = lastUndo();
  if (!place) return;
  // Only the server knows where a line of moves leads.
  const state = place.moves.length === 0 && offlineState(place);
  if (state) showAtOnce(state);
  else act(() => go(place));
}

/** @param {Diagram} diagram @param {string} square @param {string} letter */
function put(diagram, square, letter) {
  // A side has one king, so putting it down moves it.
  if (/k/i.test(letter)) for (const from of squaresOf(diagram, letter)) diagram.pieces.delete(from);
  if (letter === ERASER) diagram.pieces.delete(square);
  else diagram.pieces.set(square, letter);
}

const passTurn = () => edit((diagram) => (diagram.turn = other(diagram.turn)));

fillTrays((square, letter) => edit((diagram) => put(diagram, square, letter)));
byId("turn").addEventListener("change", passTurn);
onPress("pass-turn", () => {
  passTurn();
  revealBoard();
});
onPress("clear", () => edit(({ pieces }) => pieces.clear()));
onPress("undo", undo);

/** Whether passing the turn puts it right. @param {string} refusal */
const isLeftInCheck = (refusal) => refusal.includes("is in check");

/** The squares of the men that a refusal is about. @param {Diagram} diagram @param {string} refusal */
function culprits(diagram, refusal) {
  const named = refusal.match(/\b[a-h][1-8]\b/g) ?? [];
  if (isLeftInCheck(refusal)) return [...named, ...squaresOf(diagram, kingOf(other(diagram.turn)))];
  const kings = [squaresOf(diagram, "K"), squaresOf(diagram, "k")];
  return [...named, ...kings.filter((squares) => squares.length > 1 || /touching|both kings/.test(refusal)).flat()];
}

/** @param {PageState} state */
function drawVerdict({ diagram, report, refusal = "" }) {
  const checked = sideName(other(diagram.turn));
  enable("done", !refusal);
  byId("pass-turn").hidden = !isLeftInCheck(refusal);
  byId("pass-turn").textContent = `Give ${checked} the move`;
  if (report) return announce(report.result, verdict(report));
  if (!refusal) return announce("", ["No verdict yet", "The server has not answered."]);
  const title = refusal.startsWith(ILLEGAL) ? "Not a legal position" : "This cannot be probed";
  const remedy = isLeftInCheck(refusal) ? ` Give ${checked} the move, or move one of the marked men.` : "";
  announce("error", [title, sentence(refusal.replace(ILLEGAL, "")) + remedy]);
}

/** @type {import("../state/session.js").View} */
export const setup = {
  load: locate,
  draw(state) {
    const { place, diagram, refusal } = state;
    board.show({
      diagram,
      flipped: bottomOf(place) === "b",
      moves: "any",
      alarms: refusal ? culprits(diagram, refusal) : [],
      move: (from, to) =>
        edit((edited) => {
          const letter = edited.pieces.get(from);
          edited.pieces.delete(from);
          if (to && letter) put(edited, to, letter);
        }),
      press(square) {
        const letter = brush;
        if (letter) edit((edited) => put(edited, square, edited.pieces.get(square) === letter ? ERASER : letter));
        return letter !== null;
      },
      type(square, key) {
        const letter = key === "Delete" || key === "Backspace" ? ERASER : key.match(/^[kqrbnp]$/i)?.[0];
        if (letter) edit((edited) => put(edited, square, letter));
        return letter !== undefined;
      },
    });
    field("turn").value = diagram.turn;
    enable("undo", lastUndo() !== undefined);
    if (state.report || state.refusal) drawVerdict(state);
    else setTimeout(() => shown === state && drawVerdict(state), VERDICT_DELAY_MS);
  },
  keys: { "Control+z": undo },
};
