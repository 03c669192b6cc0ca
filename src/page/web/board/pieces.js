// The pictures of the pieces. They come with the page itself, so that showing one never waits for a request.

import { byId, svg } from "../frame/dom.js";

/** @param {string} letter as in FEN */
export function pieceImage(letter) {
  const role = letter.toLowerCase();
  const attributes = { class: `piece ${role === letter ? "black" : "white"}`, "aria-hidden": true };
  const parts = [...byId(`piece-${role}`).children].map((part) => part.cloneNode());
  return svg("svg", { viewBox: "0 0 100 100", ...attributes }, ...parts);
}
