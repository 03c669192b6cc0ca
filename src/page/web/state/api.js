// What the page asks of its server, or of the worker that stands in for one. The rules of chess stay with them.

import { actionSignal } from "../frame/actions.js";
import { chosenGame } from "./rules.js";
import { askServer } from "./server.js";
import { askWorker, isPublished } from "../worker/client.js";

/**
 * A result for the side to move. `plies` is 0 unless it is a win or a loss, and null if only the result is certain.
 * `distance` may then give one in another metric, in words. `limit` is there if the limit on moves draws, or may do so.
 * @typedef {{ result: "win" | "draw" | "loss" | "unknown", plies: number | null, distance?: string,
 *   limit?: "cursed-win" | "blessed-loss" | "maybe-win" | "maybe-loss" }} Outcome
 */
/** A move, with the position after it. @typedef {{ uci: string, san: string, fen: string }} Step */
/**
 * A move, with what it is worth to its player, counted from before it, and whether it is known to be best.
 * @typedef {Step & Outcome & { best: boolean }} Choice
 */
/**
 * @typedef {object} Facts
 * @property {string} fen
 * @property {"checkmate" | "stalemate" | "move limit" | "bare kings" | "insufficient material" | null} ending
 * @property {boolean} check
 * @property {Choice[]} moves those known to be best come first
 * @property {Step[]} line
 * @property {string | null} missing which table is missing, and the command that makes it
 * @property {boolean} searched whether the result is proved by search
 * @property {boolean} distance_searched whether the result is a table's, and the distance to mate a search's
 * @property {boolean} gave_up whether a search has run out of time
 */
/** @typedef {Facts & Outcome} Report */
/** The wins, or the losses, at one distance. @typedef {{ plies: number, wins: boolean, positions: number }} Bar */
/**
 * The figures of one table or of several.
 * @typedef {object} Figures
 * @property {string} name
 * @property {number} men
 * @property {number} legal
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {number} longest_win in plies
 * @property {number} longest_loss in plies
 * @property {Bar[]} histogram by rising distance
 * @property {string | null} incomplete why the figures are partial
 */
/**
 * @typedef {object} Summary
 * @property {string} metric that of the figures
 * @property {string[]} metrics those that have tables
 * @property {Figures} total
 * @property {Figures[]} by_men
 * @property {string[]} faults a sentence for each damaged file, which the figures leave out
 * @property {string} pieces the letters of the game's piece types
 * @property {string[]} games the name of the game, and then those of the board's other games
 * @property {[string, string][]} starts the name and the start of each known game, on any board
 * @property {string} command makes a small set of tables; empty where there is no server
 * @property {number} small_set_men the most men of that set
 * @property {boolean} has_small_set whether all of it is there
 * @property {boolean} is_owner whether the page has the key of the person who started the server
 * @property {boolean} generates whether the server makes tables for that person
 */

/** The server's objection to what it was asked, which asking again will not change. */
export class Refusal extends Error {}

/** The server's failure to read a table. */
export class TableFault extends Error {}

/** @typedef {Record<string, string | number | boolean | undefined>} Query */
/**
 * @typedef {object} Options
 * @property {number} [seconds] how long to wait for a server
 * @property {boolean} [aside] whether the request outlives the action that is running
 * @property {AbortSignal} [until] calls it off, in place of the action
 * @property {string} [method]
 */

/** @param {string} route @param {Query} query @param {Options} [options] */
async function ask(route, query, { seconds = 30, aside = false, until = actionSignal(), method } = {}) {
  const given = Object.entries({ ...query, game: chosenGame }).filter(([, value]) => value !== undefined && value !== "");
  const fields = String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])));
  const signal = aside ? undefined : until;
  const { status, body } = await (isPublished
    ? askWorker(route, fields, signal)
    : askServer(route, fields, { seconds, method, until: signal }));
  if (status === 200) return JSON.parse(body);
  throw status === 400 ? new Refusal(body) : status === 500 ? new TableFault(body) : new Error(body);
}

/** The boards that have tables. @param {Options} [options] @returns {Promise<string[]>} */
export const boards = (options) => ask("boards", {}, options);

/** @param {string} fen @returns {Promise<Report>} */
export const position = (fen) => ask("position", { fen });

/**
 * The same, with what a short search can add.
 * @param {string} fen
 * @param {AbortSignal} until
 * @returns {Promise<Report>}
 */
export const search = (fen, until) => ask("search", { fen }, { seconds: 120, until });

/**
 * The player's move in a game, and whether it is proved not to lose.
 * @param {string} fen the start
 * @param {string[]} moves
 * @param {string} [depth] how many plies a weaker player looks ahead
 * @returns {Promise<Choice & { safe: boolean }>}
 */
export const move = (fen, moves, depth) => ask("move", { fen, moves: moves.join(" "), depth });

/** The board in SVG. @param {string} fen @param {string} bottom @returns {Promise<string>} */
export const picture = (fen, bottom) => ask("picture", { fen, bottom });

/** @param {string} board @param {Options & { metric?: string }} [options] @returns {Promise<Summary>} */
export const summary = (board, options) => ask("summary", { board, metric: options?.metric }, options);

/**
 * The same, but in a published folder with the figures of the small set alone.
 * @param {string} board
 * @param {Options} [options]
 * @returns {Promise<Summary>}
 */
export const overview = (board, options) => ask("summary", { board, brief: isPublished || undefined }, options);

/**
 * @param {{ board: string, metric: string, men?: string, table?: string, search?: string, sort?: string }} query
 * @returns {Promise<{ matches: number, rows: Figures[] }>}
 */
export const tables = (query) => ask("tables", query);

/**
 * A position at this distance; another for each seed.
 * @param {{ board: string, plies: number, wins: boolean, metric?: string, men?: string, table?: string,
 *   seed?: number }} query
 * @returns {Promise<string>}
 */
export const example = (query) => ask("example", query, { seconds: 120 });

/** @param {string} board @returns {Promise<null>} */
export const generate = (board) =>
  ask("generate", { board }, { seconds: 600, aside: true, method: "POST" });
