// Where the user is, and the address that says so.

import { other, turnOf } from "../board/diagram.js";
import { chosenGame } from "./rules.js";

/** @import { Side } from "../board/diagram.js" */
/** @typedef {"analyse" | "setup" | "play" | "solve" | "stats"} Mode */
/** What is chosen in Statistics. @typedef {{ [Name in keyof typeof FILTERS]?: string }} Filter */
/**
 * All that it takes to show the page again.
 * @typedef {object} Place
 * @property {Mode} mode
 * @property {string} fen the start
 * @property {string[]} moves the line from there, in UCI
 * @property {number} ply how many of the moves are on the board
 * @property {number} from the ply at which a game began
 * @property {Side} [side] the user's side in a game, if not the first to move in it
 * @property {Side} [bottom] the side at the bottom of the board, if not the view's own choice
 * @property {string} [depth] how many plies the opponent in a game looks ahead, unless it plays its best
 * @property {Filter} [filter]
 */

/** @type {Mode[]} */
const MODES = ["analyse", "setup", "play", "solve", "stats"];
/** Those of the weaker opponents. */
const DEPTHS = ["1", "3", "7"];
/** The values that each field of a filter can have. */
const FILTERS = {
  metric: /^(dt[mcz]|wdl)$/,
  men: /^\d\d?$/,
  table: /^.{1,70}$/,
  search: /^.{1,70}$/,
  sort: /^(positions|men)$/,
};
/** The server takes 4,096 bytes of an address, but is never sent the fragment. */
const LONGEST_QUERY = 4000;

/** @param {string} fen @param {Mode} mode @returns {Place} */
export const startAt = (fen, mode) => ({ mode, fen, moves: [], ply: 0, from: 0 });

/** The side to move after some plies. @param {Place} place @param {number} ply */
export const turnAt = ({ fen }, ply) => (ply % 2 === 0 ? turnOf(fen) : other(turnOf(fen)));

/** @param {Place} place */
export const userOf = (place) => place.side ?? turnAt(place, place.from);

/** @param {Place} place */
const usualBottom = (place) => (place.mode === "play" || place.mode === "solve" ? userOf(place) : "w");

/** @param {Place} place */
export const bottomOf = (place) => place.bottom ?? usualBottom(place);

/** The same line in another view. A game begins where the board is. @param {Place} place @param {Mode} mode */
export function carry(place, mode) {
  const line = { ...startAt(place.fen, mode), moves: place.moves, ply: place.ply };
  return mode === "play" ? { ...line, from: place.ply } : { ...line, bottom: bottomOf(place) };
}

/** @param {string[]} line @param {string[]} start */
export const beginsWith = (line, start) => start.every((uci, ply) => uci === line[ply]);

/** Plays moves. The rest of the line stays unless they leave it. @param {Place} place @param {string[]} played */
export function advance(place, ...played) {
  const moves = [...place.moves.slice(0, place.ply), ...played];
  return { ...place, moves: beginsWith(place.moves, moves) ? place.moves : moves, ply: moves.length };
}

/** As a browser leaves it in an address. @param {string} text */
const escaped = (text) => String(new URLSearchParams({ "": text })).slice(1);

/** The query and fragment of a place, without what goes without saying. @param {Place} place */
export function addressOf(place, game = chosenGame) {
  const { mode, fen, moves, ply, from } = place;
  const fields = {
    fen: fen.replaceAll(" ", "_"),
    game: escaped(game),
    mode: mode !== "analyse" && mode,
    side: mode === "play" && userOf(place),
    from,
    depth: mode === "play" && place.depth,
    bottom: bottomOf(place) !== usualBottom(place) && bottomOf(place),
    ply: ply < moves.length && String(ply),
    ...Object.fromEntries(Object.entries(place.filter ?? {}).map(([name, value]) => [name, escaped(value ?? "")])),
  };
  const query = Object.entries(fields).flatMap(([name, value]) => (value ? `${name}=${value}` : [])).join("&");
  if (moves.length === 0) return `?${query}`;
  const line = `moves=${moves.join("_")}`;
  return `?${query}${query.length + line.length < LONGEST_QUERY ? "&" : "#"}${line}`;
}

/** Reads an address. Its `fen` is empty if it names no position. @param {string} address @returns {Place} */
export function placeOf(address) {
  const query = new URLSearchParams(address.replace("#", "&"));
  // A link in running text often gains a full stop or a bracket.
  const words = (/** @type {string} */ name) => [...(query.get(name)?.match(/[a-z\d]+/gi) ?? [])];
  const side = (/** @type {string} */ name) => /** @type {Side[]} */ (["w", "b"]).find((it) => it === words(name)[0]);
  const number = (/** @type {string} */ name) => (/^\d+$/.test(words(name)[0]) ? Number(words(name)[0]) : undefined);
  const mode = MODES.find((known) => known === words("mode")[0]) ?? "analyse";
  const moves = words("moves");
  const ply = Math.min(number("ply") ?? moves.length, moves.length);
  const depth = DEPTHS.find((known) => known === words("depth")[0]);
  const game = mode === "play" ? { side: side("side"), depth, from: Math.min(number("from") ?? 0, ply) } : { from: 0 };
  const given = Object.entries(FILTERS).filter(([name, form]) => mode === "stats" && form.test(query.get(name) ?? ""));
  const filter = Object.fromEntries(given.map(([name]) => [name, query.get(name)]));
  const fen = query.get("fen")?.replaceAll("_", " ") ?? "";
  return { mode, fen, moves, ply, bottom: side("bottom"), filter, ...game };
}
