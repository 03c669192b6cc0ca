// Tapping and dragging with a mouse, a pen or a finger.

import { pieceImage } from "./pieces.js";

/** A press that slides by fewer pixels than this is a tap, even across an edge. */
const SLACK = 12;

/**
 * @typedef {object} Handlers
 * @property {() => void} tap the press ended where it began
 * @property {() => void} [lift] it has become a drag
 * @property {(square: string | null | undefined) => void} drop null off the board, undefined if called off
 */

/** The browser may follow a press that was handled here with a click, which must not count again. */
function swallowClick() {
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  const swallow = (/** @type {MouseEvent} */ click) => {
    listening.abort();
    // Keys and screen readers click without a press.
    if (click.detail === 0) return;
    click.preventDefault();
    click.stopPropagation();
  };
  window.addEventListener("click", swallow, options);
  window.addEventListener("pointerdown", () => listening.abort(), options);
}

/** The piece that hangs on the pointer. @param {string} letter */
function floatingImage(letter) {
  const image = pieceImage(letter);
  image.classList.add("dragged");
  image.style.width = `${0.9 * (document.querySelector(".square")?.clientWidth ?? 0)}px`;
  return document.body.appendChild(image);
}

/**
 * Follows a press to its end. Browsers make no click of a tap that slides, so taps are told here too.
 * @param {PointerEvent} press
 * @param {HTMLElement} origin the square or button that is pressed
 * @param {string | undefined} letter the piece that can be dragged from there
 * @param {Handlers} handlers
 */
export function drag(press, origin, letter, { tap, lift, drop }) {
  if (press.button !== 0 || !press.isPrimary) return;
  const listening = new AbortController();
  /** @type {SVGElement | undefined} */
  let image;
  /** @param {PointerEvent} event */
  const isNear = ({ clientX, clientY }) => Math.hypot(clientX - press.clientX, clientY - press.clientY) < SLACK;

  /** @param {PointerEvent} event */
  function follow(event) {
    if (!letter || event.pointerId !== press.pointerId || (!image && isNear(event))) return;
    if (!image) {
      image = floatingImage(letter);
      origin.classList.add("lifted");
      lift?.();
    }
    image.style.left = `${event.clientX}px`;
    image.style.top = `${event.clientY}px`;
  }

  /** @param {PointerEvent} event */
  function release(event) {
    if (event.pointerId !== press.pointerId) return;
    listening.abort();
    image?.remove();
    origin.classList.remove("lifted");
    if (event.type === "pointercancel") return image && drop(undefined);
    swallowClick();
    const target = document.elementFromPoint(event.clientX, event.clientY);
    if (isNear(event) || origin.contains(target)) tap();
    else if (image) drop(target?.closest(".square")?.getAttribute("data-square") ?? null);
  }

  window.addEventListener("pointermove", follow, { signal: listening.signal });
  window.addEventListener("pointerup", release, { signal: listening.signal });
  window.addEventListener("pointercancel", release, { signal: listening.signal });
}
