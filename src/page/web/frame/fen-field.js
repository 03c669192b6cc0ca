// The FEN field. It follows the board, but never takes away text that the user has yet to put right.

import { act } from "./actions.js";
import { Refusal } from "../state/api.js";
import { byId, field, tell } from "./dom.js";
import { openText } from "./navigation.js";
import { current } from "../state/session.js";
import { revealBoard } from "../board/area.js";
import { sentence } from "./words.js";

const input = /** @type {HTMLInputElement} */ (field("fen"));
/** The position on the board when the field was last drawn. */
let drawn = "";

/** @param {string} text @param {string} [fault] */
function fill(text, fault = "") {
  input.value = text;
  input.ariaInvalid = String(fault !== "");
  tell("fen-fault", sentence(fault));
}

/** @param {string} fen the position on the board, if any */
export function drawFen(fen) {
  const isBeingTyped = document.activeElement === input && input.value !== drawn;
  if (fen !== drawn && !isBeingTyped) fill(fen);
  drawn = fen;
}

/** Goes to the field, so that what is typed or pasted replaces its text. */
export function selectFen() {
  input.focus();
  input.select();
}

/**
 * Keeps text that could not be opened. Any error but the text's own goes on.
 * @param {string} text
 * @param {unknown} error
 */
export function keepText(text, error) {
  const isOfText = error instanceof Refusal;
  fill(text, isOfText ? error.message : "");
  if (!isOfText) throw error;
  byId("fen-form").scrollIntoView({ block: "nearest" });
}

/** @param {string} text */
async function load(text) {
  try {
    await openText(text);
  } catch (error) {
    // The user may have gone on typing.
    if (input.value !== text) throw error;
    return keepText(text, error);
  }
  fill(current().report?.fen ?? text);
  // A phone's keyboard would cover the board.
  if (matchMedia("(pointer: coarse)").matches) input.blur();
  revealBoard();
}

byId("fen-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const text = input.value;
  act(() => load(text));
});
