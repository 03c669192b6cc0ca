// The browser's history, which holds a place in each entry.

import { addressOf, placeOf } from "./place.js";

/** @import { Place } from "./place.js" */

const RETRY_MS = 500;

/** A write that the browser has turned down so far. @type {{ timer: number, isNew: boolean } | undefined} */
let pending;

const address = () => location.search + location.hash;

export const currentPlace = () => placeOf(address());

/** What a place puts on the screen, whatever the rest of its line. @param {Place} place */
const shownAddress = (place) => addressOf({ ...place, moves: place.moves.slice(0, place.ply) });

/** @param {Place} place @param {boolean} isNew whether it gets an entry of its own */
export function record(place, isNew) {
  const wanted = addressOf(place);
  isNew ||= pending?.isNew ?? false;
  // Each entry knows what the one before it shows. To become the same would leave Back nothing to do.
  const [shown, before] = [shownAddress(currentPlace()), history.state];
  isNew ||= shownAddress(place) === before && shown !== before;
  dropPending();
  try {
    if (address() !== wanted) history[isNew ? "pushState" : "replaceState"](isNew ? shown : before, "", wanted);
  } catch {
    // Under a held key, some browsers throw and others ignore the write. Both are seen below.
  }
  if (address() !== wanted) pending = { isNew, timer: window.setTimeout(() => record(place, isNew), RETRY_MS) };
}

function dropPending() {
  clearTimeout(pending?.timer);
  pending = undefined;
}

window.addEventListener("popstate", dropPending);
