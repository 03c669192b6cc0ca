// The pieces and the eraser beside the board in Set up.

import { button, byId } from "../frame/dom.js";
import { drag } from "./drag.js";
import { refill, rove } from "../frame/focus.js";
import { pieceImage } from "./pieces.js";
import { pieceName } from "../frame/words.js";

export const ERASER = "×";

const TRAYS = { "tray-white": "KQRBNP", "tray-black": "kqrbnp" };

/** The letter that a tap on a square puts there, or the eraser. @type {string | null} */
export let brush = null;

const tools = () => byId("board-area").querySelectorAll("button");

/** @param {string | null} letter */
export function pickUp(letter) {
  brush = letter;
  for (const tool of tools()) tool.ariaPressed = String(tool.value === brush);
}

/** Leaves out the pieces that the game lacks. @param {string} types its letters */
export function offerPieces(types) {
  for (const tool of tools()) tool.hidden = !(types + ERASER).includes(tool.value.toUpperCase());
}

/** @param {(square: string, letter: string) => void} put takes a piece that is dropped on the board */
export function fillTrays(put) {
  /** @param {string} letter */
  function tool(letter) {
    const tap = () => pickUp(brush === letter ? null : letter);
    const piece = letter === ERASER ? undefined : letter;
    const element = piece
      ? button({ value: piece, "aria-label": pieceName(piece) }, tap, pieceImage(piece))
      : button({ value: ERASER, class: "eraser", "aria-label": "Eraser" }, tap, ERASER);
    element.addEventListener("pointerdown", (press) =>
      drag(press, element, piece, { tap, drop: (square) => square && put(square, letter) }),
    );
    return element;
  }

  for (const [id, letters] of Object.entries(TRAYS)) {
    refill(byId(id), [...letters, ERASER].map(tool));
    rove(byId(id), "all arrows");
  }
  pickUp(null);
}
