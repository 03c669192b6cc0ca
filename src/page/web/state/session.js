// The state on the screen, and the one way to change it. Nothing changes until the server has
// answered, so a failed request leaves the page as it was.

import { retryWith } from "../frame/actions.js";
import { sizeOf } from "../board/diagram.js";
import { record } from "./history.js";
import { savePlace } from "./storage.js";

/** @import { Mode, Place } from "./place.js" */
/** @import { PageState } from "./load.js" */
/**
 * A tab of the page.
 * @typedef {object} View
 * @property {(place: Place) => Promise<PageState>} load
 * @property {(state: PageState) => void} draw
 * @property {(state: PageState) => Promise<void>} [proceed] does what is the page's turn to do
 * @property {Record<string, () => void>} [keys]
 */
/** @typedef {{ views: Record<Mode, View>, draw: () => void }} Frame */
/** Whether Back leads to the state before. @typedef {"new entry" | "same entry"} Entry */

/** @type {Frame} */
let frame;
/** Absent while the address could not be opened. @type {PageState | undefined} */
export let state;

/** @param {Frame} given */
export function connect(given) {
  frame = given;
}

export const redraw = () => frame.draw();

/** The state, for the controls that are only there with one. */
export function current() {
  if (!state) throw new Error("there is no position on the board");
  return state;
}

/** @param {PageState} next @param {Entry} entry */
export function show(next, entry) {
  state = next;
  record(next.place, entry === "new entry");
  savePlace(sizeOf(next.diagram), next.place);
  redraw();
}

/** Takes the position away, as one that the address does not stand for. @param {PageState} [substitute] */
export function showInstead(substitute) {
  state = substitute;
  redraw();
}

/** Goes to a place, within an action. @param {Place} place @param {Entry} [entry] */
export async function go(place, entry = "new entry") {
  const next = await frame.views[place.mode].load(place);
  show(next, entry);
  retryWith(refresh);
  await frame.views[next.place.mode].proceed?.(next);
}

/** Asks about the same place again. */
export const refresh = () => go(current().place, "same entry");
