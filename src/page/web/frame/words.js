// Results in words. A distance always names its unit.

import { other, sideOf, turnOf } from "../board/diagram.js";

/** @import { Choice, Outcome, Report } from "../state/api.js" */
/** @import { Side } from "../board/diagram.js" */

/** @type {Record<string, string>} */
const ROLES = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };

/**
 * What each metric's figures are called, and what its distances run up to.
 * @type {Record<string, { title: string, end: string }>}
 */
export const METRICS = {
  dtm: { title: "Distance to mate", end: "mate" },
  dtc: { title: "Distance to conversion", end: "a capture, promotion or mate" },
  dtz: { title: "Distance to zeroing", end: "a capture, pawn move or mate" },
  wdl: { title: "Results", end: "" },
};

/** What a move is worth if the limit on moves draws it, or may do so. */
const LIMITED = { "cursed-win": "Cursed win", "blessed-loss": "Blessed loss", "maybe-win": "May win", "maybe-loss": "May lose" };

/** @param {Side} side */
export const sideName = (side) => (side === "w" ? "White" : "Black");

/** @param {string} letter as in FEN */
export const pieceName = (letter) => `${sideName(sideOf(letter))} ${ROLES[letter.toLowerCase()]}`;

/** @param {number} number @param {string} one @param {string} many */
export const count = (number, one, many = `${one}s`) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

/** The winner's moves in this many plies. @param {number} plies */
export const movesIn = (plies) => count(Math.ceil(plies / 2), "move");

/** @param {number} plies */
export const pliesIn = (plies) => count(plies, "ply", "plies");

/** Makes a sentence of a message. One that may begin with a path keeps its case. @param {string} text */
export function sentence(text) {
  const beginsWithWord = /^[a-z]+[ ,;:]/.test(text) && !/^[^:;`]*[/\\]/.test(text);
  return (beginsWithWord ? text[0].toUpperCase() + text.slice(1) : text).trim().replace(/[^.?!]$/, "$&.");
}

/** What a move is worth to its player. @param {Outcome} outcome */
export function worth({ result, plies, limit }) {
  if (limit) return LIMITED[limit];
  if (result === "draw" || result === "unknown") return result === "draw" ? "Draws" : "Unknown";
  if (plies === null) return result === "win" ? "Wins" : "Loses";
  if (result === "loss") return `Loses in ${movesIn(plies)}`;
  return plies === 1 ? "Checkmate" : `Mates in ${movesIn(plies)}`;
}

/** A headline and its detail. @param {Report} report @returns {[string, string]} */
export function verdict(report, isSearching = false) {
  const { fen, result, plies, distance, limit, ending, missing, searched, distance_searched, gave_up } = report;
  const turn = turnOf(fen);
  const toMove = `${sideName(turn)} to move`;
  if (ending === "checkmate") return ["Checkmate", `${sideName(other(turn))} has won.`];
  if (ending === "stalemate") return ["Stalemate", `${sideName(turn)} has no move: a draw.`];
  if (ending === "bare kings") return ["Draw", "Only the kings are left."];
  if (ending === "move limit") return ["Draw", "The limit on moves is reached."];
  if (ending) return ["Draw", "Neither side has the material to mate."];
  const credit = distance_searched ? " The result is from the tables, and the distance from a search." : "";
  const source = searched ? " Outside the tables, and proved by search." : credit;
  const winner = sideName(result === "win" || limit === "cursed-win" ? turn : other(turn));
  if (limit && result === "draw") return ["Draw by the move limit", `${toMove}. Without it ${winner} would win.`];
  if (result === "draw") return ["Draw", `${toMove}. Neither side can force mate.${source}`];
  if (result === "unknown") {
    const outside = `${toMove}. No table has this position`;
    if (isSearching) return ["Searching…", `${outside}, so a search is trying to prove it.`];
    if (gave_up) return ["Not solved", `${outside}, and a short search gave up.`];
    return ["Outside the tables", sentence(missing ?? toMove)];
  }
  if (limit) {
    const mate = plies === null ? "" : ` Without it ${winner} mates in ${movesIn(plies)}.`;
    return [`${winner} may win`, `${toMove}. The move limit may come first, which DTZ tables would tell.${mate}`];
  }
  if (plies !== null) {
    return [`${winner} mates in ${movesIn(plies)}`, `${toMove}. ${pliesIn(plies)} with perfect play.${source}`];
  }
  const known = distance ? ` There is ${distance}.` : "";
  const open = gave_up ? "A short search for the distance to mate gave up" : "The distance to mate is not known";
  const state = isSearching ? "Searching for the distance to mate…" : `${open}.`;
  return [`${winner} wins`, `${toMove}.${source || " The result is from the tables."}${known} ${state}`];
}

/** Why the best line is empty, or "" if it is not. @param {Report} report */
export function whyNoLine({ result, plies, ending, line }) {
  if (line.length > 0) return "";
  if (ending) return `The game is over: ${ending}.`;
  if (result === "draw") return "A draw has no line to mate.";
  if (result === "unknown") return "The result is unknown, so there is no line.";
  return plies === null ? "The fastest mate is not known, so there is no line." : "The line leaves the tables.";
}

/** How a move falls short of the best, or "" if it is not known to. @param {Choice} move @param {Outcome} best */
export function flaw({ san, result, plies }, best) {
  if (result === "unknown") return `${san} leaves the tables.`;
  if (result !== best.result) return result === "draw" ? `${san} only draws.` : `${san} loses.`;
  if (plies === null || best.plies === null || plies === best.plies) return "";
  const difference = movesIn(Math.abs(plies - best.plies));
  return result === "win" ? `${san} wins, but takes ${difference} longer.` : `${san} loses ${difference} sooner.`;
}

/** A move as a score sheet has it. @param {string} san @param {number} ply from 0 @param {Side} first */
export function numbered(san, ply, first) {
  const half = ply + (first === "b" ? 1 : 0);
  if (half % 2 === 0) return `${half / 2 + 1}. ${san}`;
  return ply === 0 ? `1… ${san}` : san;
}
