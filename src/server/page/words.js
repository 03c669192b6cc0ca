// Results in words. A distance always names its unit.

import { other, sideOf, turnOf } from "./diagram.js";

/** @import { Outcome, Report } from "./api.js" */
/** @import { Side } from "./diagram.js" */

/** @type {Record<string, string>} */
const ROLES = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };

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

/** @param {string} text */
export const sentence = (text) => text.replace(/^[a-z]/, (first) => first.toUpperCase()).replace(/[^.?]$/, "$&.");

/** What a move is worth to its player. @param {Outcome} outcome */
export function worth({ result, plies }) {
  if (result === "win") return plies === 1 ? "Checkmate" : `Mates in ${movesIn(plies)}`;
  if (result === "loss") return `Loses in ${movesIn(plies)}`;
  return result === "draw" ? "Draws" : "Unknown";
}

/** A headline and its detail. @param {Report} report @returns {[string, string]} */
export function verdict({ fen, result, plies, ending, missing }) {
  const turn = turnOf(fen);
  const toMove = `${sideName(turn)} to move`;
  if (ending === "checkmate") return ["Checkmate", `${sideName(other(turn))} has won.`];
  if (ending === "stalemate") return ["Stalemate", `${sideName(turn)} has no move: a draw.`];
  if (ending) return ["Draw", "Only the kings are left."];
  if (result === "draw") return ["Draw", `${toMove}. Neither side can force mate.`];
  if (result === "unknown") return ["Outside the tables", sentence(missing ?? toMove)];
  const winner = sideName(result === "win" ? turn : other(turn));
  return [`${winner} mates in ${movesIn(plies)}`, `${toMove}. ${pliesIn(plies)} with perfect play.`];
}

/** A move as a score sheet has it. @param {string} san @param {number} ply from 0 @param {Side} first */
export function numbered(san, ply, first) {
  const half = ply + (first === "b" ? 1 : 0);
  if (half % 2 === 0) return `${half / 2 + 1}. ${san}`;
  return ply === 0 ? `1… ${san}` : san;
}
