// The dialog that asks which piece a pawn becomes.

import { turnOf } from "./diagram.js";
import { byId, html, ignoreSecondClicks } from "../frame/dom.js";
import { rove } from "../frame/focus.js";
import { pieceImage } from "./pieces.js";
import { pieceName } from "../frame/words.js";

/** @import { Choice } from "../state/api.js" */

const dialog = /** @type {HTMLDialogElement} */ (byId("promotion"));

ignoreSecondClicks(dialog);
rove(byId("promotion-choices"), "all arrows");
dialog.addEventListener("click", ({ target }) => target === dialog && cancelPromotion());

export const cancelPromotion = () => dialog.close("");

/** @param {Choice[]} choices @returns {Promise<Choice | undefined>} nothing if the user thinks better of it */
export function promote(choices) {
  const roles = [..."qrbn"].filter((role) => choices.some(({ uci }) => uci[4] === role));
  const buttons = roles.map((role) => {
    const letter = turnOf(choices[0].fen) === "b" ? role.toUpperCase() : role;
    return html("button", { value: role, "aria-label": pieceName(letter) }, pieceImage(letter));
  });
  byId("promotion-choices").replaceChildren(...buttons);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(choices.find(({ uci }) => uci[4] === dialog.returnValue));
  });
}
