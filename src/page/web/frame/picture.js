// Saving the board as a picture, which the server draws.

import { act } from "./actions.js";
import { picture } from "../state/api.js";
import { sizeOf, write } from "../board/diagram.js";
import { html, onPress } from "./dom.js";
import { bottomOf } from "../state/place.js";
import { current } from "../state/session.js";

/** A browser reads the picture some time after the click. */
const KEPT_MS = 60_000;

async function save() {
  const { diagram, place } = current();
  const text = await picture(write(diagram), bottomOf(place));
  const href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  html("a", { href, download: `minitb-${sizeOf(diagram)}.svg` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

onPress("save", () => act(save));
