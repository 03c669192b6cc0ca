// The scene on the screen, and the one way to change it. Nothing changes until the server has
// answered, so a failed request leaves the page as it was.

import { retryWith } from "./actions.js";
import { sizeOf } from "./diagram.js";
import { record } from "./history.js";
import { keep } from "./kept.js";

/** @import { Mode, Place } from "./place.js" */
/** @import { Scene } from "./scene.js" */
/**
 * A tab of the page.
 * @typedef {object} View
 * @property {(place: Place) => Promise<Scene>} load
 * @property {(scene: Scene) => void} draw
 * @property {(scene: Scene) => Promise<void>} [proceed] does what is the page's turn to do
 * @property {Record<string, () => void>} [keys]
 */
/** @typedef {{ views: Record<Mode, View>, draw: () => void }} Frame */
/** Whether Back leads to the scene before. @typedef {"new entry" | "same entry"} Entry */

/** @type {Frame} */
let frame;
/** Absent while the address could not be opened. @type {Scene | undefined} */
export let scene;

/** @param {Frame} given */
export function connect(given) {
  frame = given;
}

export const redraw = () => frame.draw();

/** The scene, for the controls that are only there with one. */
export function current() {
  if (!scene) throw new Error("there is no position on the board");
  return scene;
}

/** @param {Scene} next @param {Entry} entry */
export function show(next, entry) {
  scene = next;
  record(next.place, entry === "new entry");
  keep(sizeOf(next.diagram), next.place);
  redraw();
}

/** Takes the position away, as one that the address does not stand for. @param {Scene} [standIn] */
export function showInstead(standIn) {
  scene = standIn;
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
