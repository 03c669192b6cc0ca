// Results in words. A distance always names its unit.

import { other, sideOf, turnOf } from "./diagram.js";

/** @import { Choice, Outcome, Report } from "./api.js" */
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

/** Makes a sentence of a message. One that may begin with a path keeps its case. @param {string} text */
export function sentence(text) {
  const beginsWithWord = /^[a-z]+[ ,;:]/.test(text) && !/^[^:;`]*[/\\]/.test(text);
  return (beginsWithWord ? text[0].toUpperCase() + text.slice(1) : text).trim().replace(/[^.?!]$/, "$&.");
}

/** What a move is worth to its player. @param {Outcome} outcome */
export function worth({ result, plies }) {
  if (result === "draw" || result === "unknown") return result === "draw" ? "Draws" : "Unknown";
  if (plies === null) return result === "win" ? "Wins" : "Loses";
  if (result === "loss") return `Loses in ${movesIn(plies)}`;
  return plies === 1 ? "Checkmate" : `Mates in ${movesIn(plies)}`;
}

/** A headline and its detail. @param {Report} report @returns {[string, string]} */
export function verdict({ fen, result, plies, distance, ending, missing, searched }) {
  const turn = turnOf(fen);
  const toMove = `${sideName(turn)} to move`;
  if (ending === "checkmate") return ["Checkmate", `${sideName(other(turn))} has won.`];
  if (ending === "stalemate") return ["Stalemate", `${sideName(turn)} has no move: a draw.`];
  if (ending === "bare kings") return ["Draw", "Only the kings are left."];
  if (ending) return ["Draw", "Neither side has the material to mate."];
  const source = searched ? " Outside the tables, and proved by search." : "";
  if (result === "draw") return ["Draw", `${toMove}. Neither side can force mate.${source}`];
  if (result === "unknown") return ["Outside the tables", sentence(missing ?? toMove)];
  const winner = sideName(result === "win" ? turn : other(turn));
  const instead = distance ? `, but there is ${distance}` : "";
  if (plies === null) return [`${winner} wins`, `${toMove}. The distance to mate is not known${instead}.${source}`];
  return [`${winner} mates in ${movesIn(plies)}`, `${toMove}. ${pliesIn(plies)} with perfect play.${source}`];
}

/** Why the best line is empty, or "" if it is not. @param {Report} report */
export function whyNoLine({ result, ending, line }) {
  if (line.length > 0) return "";
  if (ending) return `The game is over: ${ending}.`;
  if (result === "draw") return "A draw has no line to mate.";
  return result === "unknown" ? "The result is unknown, so there is no line." : "The line leaves the tables.";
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
