// The Play view: a game against the server's player.

import { act } from "../frame/actions.js";
import { other } from "../board/diagram.js";
import { byId, enable, field, ignoreSecondClicks, onPress } from "../frame/dom.js";
import { drawGame, isRepeated, isUsersTurn, judge, lastTurn, loadGame, reply } from "./game.js";
import { advance, turnAt, userOf } from "../state/place.js";
import { current, go } from "../state/session.js";
import { announce, revealBoard } from "../board/area.js";
import { sideName, verdict } from "../frame/words.js";

/** @import { Report } from "../state/api.js" */
/** @import { Place } from "../state/place.js" */

/** The ply of the user's first turn. @param {Place} place */
const firstTurn = (place) => place.from + (turnAt(place, place.from) === userOf(place) ? 0 : 1);

/** Goes back to one of the user's turns, if they have moved. @param {(place: Place) => number} turn */
function rewind(turn) {
  act(() => {
    const { place } = current();
    return go(place.ply > firstTurn(place) ? { ...place, ply: turn(place) } : place);
  });
}

onPress("take-back", () => rewind(lastTurn));
onPress("restart", () => rewind(firstTurn));
ignoreSecondClicks(byId("swap"));
onPress("swap", () =>
  act(() => {
    const { place } = current();
    revealBoard();
    return go({ ...place, side: other(userOf(place)), bottom: undefined });
  }),
);

byId("depth").addEventListener("change", () => {
  const depth = field("depth").value || undefined;
  act(() => go({ ...current().place, depth }, "same entry"));
});

/** The result as the user sees it. @param {Place} place @param {Report} report */
function prospect(place, { result }) {
  if (isUsersTurn(place) || result === "draw" || result === "unknown") return result;
  return result === "win" ? "loss" : "win";
}

/** @type {import("../state/session.js").View} */
export const play = {
  load: loadGame,
  proceed: reply,
  draw(state) {
    const { place, report } = state;
    if (!report) return;
    drawGame(state, judge(state), ({ uci }) => go(advance(current().place, uci)));
    for (const id of ["take-back", "restart"]) enable(id, place.ply > firstTurn(place));
    field("depth").value = place.depth ?? "";
    const outlook = prospect(place, report);
    if (isRepeated(state)) {
      const moral = outlook === "win" ? "There was a win." : "You held the draw.";
      return announce("draw", ["Draw by repetition", `The position has come up three times. ${moral}`]);
    }
    const [title, detail] = verdict(report);
    const searches = report.result === "unknown" ? " Your opponent searches for its moves, and may go wrong." : "";
    announce(outlook, [title, report.ending ? detail : `You play ${sideName(userOf(place))}.${searches}`]);
  },
  keys: { ArrowLeft: () => rewind(lastTurn) },
};
