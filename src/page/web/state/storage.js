// Work that is not on the screen: what each board and view last showed, and the set-ups to go back to.
// It lasts as long as the browser's tab.

import { addressOf, placeOf } from "./place.js";
import { chosenGame } from "./rules.js";

/** @import { Mode, Place } from "./place.js" */

const STORAGE_KEY = `minitb ${location.pathname}${chosenGame}`;
const MOST_UNDOS = 200;

/** Addresses, since every release can read them. @type {{ places: Record<string, string>, undos: string[] }} */
const saved = { places: {}, undos: [] };

// Where storage is switched off or full, the work is kept until a reload.
try {
  Object.assign(saved, JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}"));
} catch {
  // Nothing to restore.
}

function write() {
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(saved));
  } catch {
    // It is still in memory.
  }
}

/** @param {string} size @param {Mode} [mode] */
const keyOf = (size, mode) => (mode ? `${size} ${mode}` : size);

/** @param {string} size @param {Place} place */
export function savePlace(size, place) {
  const address = addressOf(place);
  // Once a game moves on, Analyse shows the game rather than an earlier look at it.
  if (place.mode === "play" && saved.places[keyOf(size, "play")] !== address) forget(size, "analyse");
  saved.places[keyOf(size, place.mode)] = address;
  // A problem is set by the page, and must not push the user's own position aside.
  if (place.mode !== "solve") saved.places[keyOf(size)] = address;
  // A change is undone by coming back to the set-up before it, whether with Undo or with Back.
  if (saved.undos.at(-1) === address) saved.undos.pop();
  write();
}

/** Where a view last was on a board; without `mode`, any view but Solve. @param {string} size @param {Mode} [mode] */
export function recall(size, mode) {
  const address = saved.places[keyOf(size, mode)];
  return address ? placeOf(address) : undefined;
}

/** @param {string} size @param {Mode} mode */
export function forget(size, mode) {
  delete saved.places[keyOf(size, mode)];
  write();
}

/** @param {Place} place a set-up that is about to change */
export function pushUndo(place) {
  saved.undos = [...saved.undos, addressOf(place)].slice(-MOST_UNDOS);
  write();
}

/** The set-up before the last change. */
export function lastUndo() {
  const address = saved.undos.at(-1);
  return address ? placeOf(address) : undefined;
}
