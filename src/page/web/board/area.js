// The board and the verdict, which four views share.

import { act } from "../frame/actions.js";
import { Board } from "./board.js";
import { kingOf, other } from "./diagram.js";
import { byId, prose } from "../frame/dom.js";
import { bottomOf } from "../state/place.js";
import { promote } from "./promotion.js";
import { current, state, show } from "../state/session.js";

/** @import { Choice } from "../state/api.js" */
/** @import { Diagram } from "./diagram.js" */
/** @import { PageState } from "../state/load.js" */

export const board = new Board(byId("board"));

export function flip() {
  if (state) show({ ...state, place: { ...state.place, bottom: other(bottomOf(state.place)) } }, "same entry");
}

/** On a small screen, brings the board back after a choice made further down. */
export function revealBoard() {
  if (byId("board").getBoundingClientRect().top < 0) window.scrollTo(0, 0);
}

/** Shows a verdict. @param {string} tone a class that gives its colour @param {[string, string]} text */
export function announce(tone, [title, detail]) {
  byId("verdict").className = `card ${tone}`;
  byId("verdict-title").textContent = title;
  byId("verdict-detail").replaceChildren(prose(detail));
}

/** @param {Diagram} diagram @param {string} letter */
export const squaresOf = ({ pieces }, letter) => [...pieces.keys()].filter((square) => pieces.get(square) === letter);

/**
 * Runs an action that was chosen on a state, unless another position is on the board by its turn.
 * @param {PageState} shown
 * @param {() => Promise<void> | void} action
 */
export function actOn({ report }, action) {
  act(() => current().report?.fen === report?.fen && action());
}

/**
 * Shows the position, and offers its moves if there is a `play` to take them.
 * @param {PageState} shown
 * @param {(choice: Choice) => Promise<void> | void} [play]
 */
export function showPosition(shown, play) {
  const { place, diagram, report, steps } = shown;
  const moves = play && report ? report.moves : [];
  board.show({
    diagram,
    flipped: bottomOf(place) === "b",
    moves: moves.map(({ uci }) => uci),
    last: steps[place.ply - 1]?.uci,
    alarms: report?.check ? squaresOf(diagram, kingOf(diagram.turn)) : [],
    move: async (from, to) => {
      const choices = moves.filter(({ uci }) => uci.startsWith(`${from}${to}`));
      const choice = choices.length > 1 ? await promote(choices) : choices[0];
      if (choice) actOn(shown, () => play?.(choice));
    },
  });
}
