// Pieces on a board, legal or not, and their FEN.

/** @typedef {"w" | "b"} Side */
/**
 * @typedef {object} Diagram
 * @property {number} files
 * @property {number} ranks
 * @property {Map<string, string>} pieces FEN letters by the name of their square
 * @property {Side} turn
 */

/** @param {number} file @param {number} rank both from 0 */
export const squareName = (file, rank) => `${"abcdefgh"[file]}${rank + 1}`;

/** @param {string} letter @returns {Side} */
export const sideOf = (letter) => (letter === letter.toUpperCase() ? "w" : "b");

/** @param {Side} side @returns {Side} */
export const other = (side) => (side === "w" ? "b" : "w");

/** The side to move in a FEN that the server wrote. @param {string} fen @returns {Side} */
export const turnOf = (fen) => (fen.split(" ")[1] === "b" ? "b" : "w");

/** @param {Diagram} diagram */
export const sizeOf = ({ files, ranks }) => `${files}x${ranks}`;

/**
 * A legal position of two kings and one more man, for any board and game.
 * @param {string} size such as 3x4
 * @param {string} types the letters of the game's piece types
 * @returns {Diagram}
 */
export function simple(size, types) {
  const [files, ranks] = size.split("x").map(Number);
  const pieces = new Map([["a1", "K"], [squareName(files - 1, ranks - 1), "k"]]);
  const letter = [..."RPQBN"].find((type) => types.includes(type));
  if (letter) pieces.set(letter === "P" ? "a2" : "b1", letter);
  // On some boards the other three give check from there, which is legal only with Black to move.
  return { files, ranks, pieces, turn: letter && "QBN".includes(letter) ? "b" : "w" };
}

/** The letter of a side's king. @param {Side} side */
export const kingOf = (side) => (side === "w" ? "K" : "k");

/** Reads as much of a FEN as it takes to draw it. @param {string} fen @returns {Diagram | null} */
export function read(fen) {
  const [placement, turn] = fen.trim().split(/[\s_]+/);
  if (!/^[kqrbnp1-8/]+$/i.test(placement)) return null;
  const rows = placement.replace(/\d/g, (run) => ".".repeat(Number(run))).split("/").reverse();
  const [files, ranks] = [rows[0].length, rows.length];
  if (rows.some((row) => row.length !== files) || [files, ranks].some((n) => n < 3 || n > 8)) return null;
  const pieces = new Map();
  rows.forEach((row, rank) => {
    for (const { 0: letter, index: file } of row.matchAll(/[^.]/g)) pieces.set(squareName(file, rank), letter);
  });
  return { files, ranks, pieces, turn: turn?.toLowerCase() === "b" ? "b" : "w" };
}

/** @param {Diagram} diagram */
export function write({ files, ranks, pieces, turn }) {
  const rows = Array.from({ length: ranks }, (_, rank) =>
    Array.from({ length: files }, (_, file) => pieces.get(squareName(file, rank)) ?? ".").join(""),
  );
  return `${rows.reverse().join("/").replace(/\.+/g, (run) => String(run.length))} ${turn}`;
}
