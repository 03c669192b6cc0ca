// The Set up view: any piece goes on any square, and the verdict follows.

import { write } from "./diagram.js";
import { button, byId, enable, field, pieceImage } from "./dom.js";
import { drag } from "./drag.js";
import { act, announce, board, onPress, open, session } from "./session.js";
import { pieceName, sentence, verdict } from "./words.js";

/** @import { Diagram } from "./diagram.js" */

const ERASER = "×";

/** The letter that a click on a square puts there, or the eraser. @type {string | null} */
let brush = null;

/** @param {(diagram: Diagram) => void} change */
function edit(change) {
  act(() => {
    const diagram = structuredClone(session.diagram);
    change(diagram);
    return open(write(diagram));
  });
}

/** @param {Diagram} diagram @param {string} square @param {string} letter */
function put({ pieces }, square, letter) {
  // A side has one king, so putting it down moves it.
  for (const [from, there] of pieces) if (there === letter && /k/i.test(letter)) pieces.delete(from);
  if (letter === ERASER) pieces.delete(square);
  else pieces.set(square, letter);
}

/** @param {string | null} letter */
function pickUp(letter) {
  brush = letter;
  for (const tool of byId("stage").querySelectorAll("button")) tool.ariaPressed = String(tool.value === brush);
}

/** @param {string} letter */
function tool(letter) {
  const toggle = () => pickUp(brush === letter ? null : letter);
  if (letter === ERASER) return button({ value: letter, class: "eraser", "aria-label": "Eraser" }, toggle, letter);
  const element = button({ value: letter, "aria-label": pieceName(letter) }, toggle, pieceImage(letter));
  element.addEventListener("pointerdown", (event) =>
    drag(event, letter, { drop: (square) => square && edit((diagram) => put(diagram, square, letter)) }),
  );
  return element;
}

byId("tray-white").append(...[..."KQRBNP", ERASER].map(tool));
byId("tray-black").append(...[..."kqrbnp", ERASER].map(tool));
byId("turn").addEventListener("change", () => {
  const turn = field("turn").value === "b" ? "b" : "w";
  edit((diagram) => (diagram.turn = turn));
});
byId("clear").addEventListener("click", () => edit(({ pieces }) => pieces.clear()));
onPress("done", () => session.enter("analyse"));

/** @type {import("./session.js").View} */
export const setup = {
  enter: () => pickUp(null),
  draw() {
    const { diagram, report, fault } = session;
    board.show({
      diagram,
      moves: "any",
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
    enable("done", report !== null);
    if (report) announce(report.result, verdict(report));
    else announce("error", ["Not a legal position", sentence(fault.replace("illegal position: ", ""))]);
  },
};
