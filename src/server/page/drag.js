// Dragging a piece with a mouse, a pen or a finger.

import { pieceImage } from "./dom.js";

/** A press that moves by fewer pixels than this is a click. */
const SLACK = 5;

/**
 * Follows a press on a piece, and calls `lift` and `drop` only if it becomes a drag. `drop` gets
 * the square under the pointer, null off the board, or undefined if the drag was called off.
 * @param {PointerEvent} press
 * @param {string} letter
 * @param {{ lift?: () => void, drop: (square: string | null | undefined) => void }} handlers
 */
export function drag(press, letter, { lift, drop }) {
  if (press.button !== 0 || !press.isPrimary) return;
  const image = pieceImage(letter);
  image.classList.add("dragged");
  image.style.width = `${0.9 * (document.querySelector(".square")?.clientWidth ?? 0)}px`;
  const listening = new AbortController();

  /** @param {PointerEvent} event */
  function follow({ clientX, clientY }) {
    if (!image.isConnected) {
      if (Math.hypot(clientX - press.clientX, clientY - press.clientY) < SLACK) return;
      document.body.append(image);
      lift?.();
    }
    image.style.left = `${clientX}px`;
    image.style.top = `${clientY}px`;
  }

  /** @param {PointerEvent} event */
  function release({ type, clientX, clientY }) {
    listening.abort();
    if (!image.isConnected) return;
    image.remove();
    // The browser follows a drag with a click, which is not meant as one.
    const options = { capture: true, signal: AbortSignal.timeout(0) };
    window.addEventListener("click", (click) => click.stopPropagation(), options);
    const square = document.elementFromPoint(clientX, clientY)?.closest(".square");
    drop(type === "pointerup" ? (square?.getAttribute("data-square") ?? null) : undefined);
  }

  window.addEventListener("pointermove", follow, { signal: listening.signal });
  window.addEventListener("pointerup", release, { signal: listening.signal });
  window.addEventListener("pointercancel", release, { signal: listening.signal });
}
