// The server's routes for the page. The rules of chess stay on the server.

import { actionSignal } from "./actions.js";

/**
 * A result for the side to move. `plies` is 0 unless it is a win or a loss, and null if only the result is certain.
 * `distance` may then give one in another metric, in words.
 * @typedef {{ result: "win" | "draw" | "loss" | "unknown", plies: number | null, distance?: string }} Outcome
 */
/** A move, with the position after it. @typedef {{ uci: string, san: string, fen: string }} Step */
/** A move, with what it is worth to its player, counted from before it. @typedef {Step & Outcome} Choice */
/**
 * @typedef {object} Facts
 * @property {string} fen
 * @property {"checkmate" | "stalemate" | "bare kings" | "insufficient material" | null} ending
 * @property {boolean} check
 * @property {Choice[]} moves best first
 * @property {Step[]} line
 * @property {string | null} missing which table is missing, and the command that makes it
 * @property {boolean} searched whether the result is proved by search
 * @property {string | null} remark where these rules differ from those of chess
 */
/** @typedef {Facts & Outcome} Report */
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
 * @property {number[]} histogram positions by plies to mate
 * @property {string | null} incomplete why the figures are partial
 */
/**
 * @typedef {object} Summary
 * @property {Figures} total
 * @property {Figures[]} by_men
 * @property {string[]} faults a sentence for each damaged file, which the figures leave out
 * @property {string} pieces the letters of the game's piece types
 * @property {string} command makes a small set of tables
 * @property {boolean} has_starter whether all of that set is there
 * @property {boolean} has_others whether there are tables in other metrics than DTM
 * @property {boolean} can_generate
 */

/** The server's objection to what it was asked, which asking again will not change. */
export class Refusal extends Error {}

/** @typedef {Record<string, string | number | undefined>} Query */
/**
 * @typedef {object} Options
 * @property {number} [seconds] how long to wait for the answer
 * @property {boolean} [aside] whether the request outlives the action that is running
 * @property {AbortSignal} [until] calls it off, in place of the action
 * @property {RequestInit} [init]
 */

/** @param {string} route @param {Query} query @param {Options} [options] */
async function ask(route, query, { seconds = 30, aside = false, until = actionSignal(), init } = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const fields = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), 1000 * seconds);
  const signal = aside ? deadline.signal : AbortSignal.any([deadline.signal, until]);
  let response, body;
  try {
    response = await fetch(`page/${route}?${fields}`, { ...init, signal });
    body = await response.text();
  } catch (cause) {
    const silence = deadline.signal.aborted ? `has not answered in ${seconds} seconds` : "does not answer";
    throw new Error(`The server ${silence}. Is \`minitb serve\` still running?`, { cause });
  } finally {
    clearTimeout(timer);
  }
  return interpret(response, body);
}

/** @param {Response} response @param {string} body */
function interpret({ ok, status, headers }, body) {
  const type = headers.get("Content-Type") ?? "";
  if (ok && type.startsWith("application/json")) return JSON.parse(body);
  // Our own errors are plain text. Anything else is a page of some proxy on the way.
  const isOurs = !ok && body !== "" && type.startsWith("text/plain");
  if (!isOurs) throw new Error(`The answer is not from minitb (status ${status}).`);
  throw status === 400 ? new Refusal(body) : new Error(body);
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

/** The board in SVG. @param {string} fen @param {string} bottom @returns {Promise<string>} */
export const picture = (fen, bottom) => ask("picture", { fen, bottom });

/** @param {string} board @param {Options} [options] @returns {Promise<Summary>} */
export const summary = (board, options) => ask("summary", { board }, options);

/**
 * @param {{ board: string, men?: number, search: string, sort: string }} query
 * @returns {Promise<{ matches: number, rows: Figures[] }>}
 */
export const tables = (query) => ask("tables", query);

/**
 * A position at this distance to mate; another for each seed.
 * @param {{ board: string, plies: number, men?: number, table?: string, seed?: number }} query
 * @returns {Promise<string>}
 */
export const example = (query) => ask("example", query, { seconds: 120 });

/** @param {string} board @returns {Promise<null>} */
export const generate = (board) =>
  ask("generate", { board }, { seconds: 600, aside: true, init: { method: "POST", headers: { "X-Minitb": "page" } } });
