// What every view shares: the position, the moves that led to it, and the queue of actions.

import * as api from "./api.js";
import { Board } from "./board.js";
import { read, simple, turnOf, write } from "./diagram.js";
import { byId, html, pieceImage, prose } from "./dom.js";
import { pieceName, sentence } from "./words.js";

/** @import { Choice, Report, Step } from "./api.js" */
/**
 * A tab of the page.
 * @typedef {object} View
 * @property {(fresh: boolean) => Promise<void> | void} [enter] `fresh` unless a position was asked for
 * @property {() => void} draw
 * @property {() => string} [link] the FEN for the address, if not the one on the board
 * @property {Record<string, () => void>} [keys]
 */

export const board = new Board(byId("board"));

export const session = {
  mode: "analyse",
  diagram: simple("4x4"),
  /** The FEN before the first step. */
  start: "",
  /** @type {Step[]} */
  steps: [],
  /** What the tables say; null if the diagram is not a position. @type {Report | null} */
  report: null,
  /** Why there is no report. */
  fault: "",
  /** Set by the main module. @type {() => void} */
  draw: () => {},
  /** Set by the main module. @type {(mode: string, fresh?: boolean) => Promise<void>} */
  enter: async () => {},
};

let queue = Promise.resolve();
let waiting = 0;

/**
 * Runs an action after the earlier ones, so that quick keys and slow answers keep their order, and
 * draws the page again.
 * @param {() => Promise<unknown> | unknown} action
 */
export function act(action) {
  waiting += 1;
  byId("main").ariaBusy = "true";
  queue = queue.then(async () => {
    let failure = "";
    try {
      await action();
    } catch (error) {
      failure = sentence(error instanceof Error ? error.message : String(error));
    }
    byId("alert").replaceChildren(prose(failure));
    byId("alert").hidden = !failure;
    session.draw();
    waiting -= 1;
    byId("main").ariaBusy = String(waiting > 0);
  });
}

/** Makes a button run an action. @param {string} id @param {() => Promise<unknown> | unknown} action */
export function onPress(id, action) {
  byId(id).addEventListener("click", () => byId(id).ariaDisabled === "true" || act(action));
}

/** @param {Report} report @param {Step[]} steps */
function arrive(report, steps) {
  Object.assign(session, { report, steps, diagram: read(report.fen), fault: "" });
}

/** Starts from a FEN. One that can be drawn but is illegal is kept, to be put right. @param {string} fen */
export async function open(fen) {
  try {
    const report = await api.position(fen);
    session.start = report.fen;
    arrive(report, []);
  } catch (error) {
    const diagram = read(fen);
    if (!diagram || !(error instanceof api.Refusal)) throw error;
    Object.assign(session, { diagram, start: write(diagram), steps: [], report: null, fault: error.message });
  }
}

/** Goes to where these moves lead from the start. @param {Step[]} steps */
export async function goTo(steps) {
  arrive(await api.position(steps.at(-1)?.fen ?? session.start), steps);
}

/** Plays a move, if there is one. @param {Step | undefined} step */
export async function advance(step) {
  if (step) await goTo([...session.steps, step]);
}

/** Shows a verdict. @param {string} tone a class that gives its colour @param {[string, string]} text */
export function announce(tone, [title, detail]) {
  byId("verdict").className = `card ${tone}`;
  byId("verdict-title").textContent = title;
  byId("verdict-detail").replaceChildren(prose(detail));
}

/** Asks which piece a pawn becomes. @param {Choice[]} choices @returns {Promise<Choice | undefined>} */
function promote(choices) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("promotion"));
  const roles = [..."qrbn"].filter((role) => choices.some(({ uci }) => uci[4] === role));
  const buttons = roles.map((role) => {
    const letter = turnOf(choices[0].fen) === "b" ? role.toUpperCase() : role;
    return html("button", { value: role, "aria-label": pieceName(letter) }, pieceImage(letter));
  });
  byId("promotion-choices").replaceChildren(...buttons);
  dialog.returnValue = "";
  dialog.onclick = (event) => {
    if (event.target === dialog) dialog.close();
  };
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(choices.find(({ uci }) => uci[4] === dialog.returnValue));
  });
}

/**
 * Shows the position, and offers its moves if there is a `play` to take them.
 * @param {((choice: Choice) => Promise<void>) | null} play
 */
export function showPosition(play) {
  const { diagram, report, steps } = session;
  const moves = play && report ? report.moves : [];
  board.show({
    diagram,
    moves: moves.map(({ uci }) => uci),
    last: steps.at(-1)?.uci,
    check: report?.check,
    move: async (from, to) => {
      const choices = moves.filter(({ uci }) => uci.startsWith(`${from}${to}`));
      const choice = choices.length > 1 ? await promote(choices) : choices[0];
      if (choice) act(() => session.report === report && play?.(choice));
    },
  });
}
