// The server's routes for the page. The rules of chess stay on the server.

/**
 * A result for the side to move; `plies` is 0 unless it is a win or a loss.
 * @typedef {{ result: "win" | "draw" | "loss" | "unknown", plies: number }} Outcome
 */
/** A move, with the position after it. @typedef {{ uci: string, san: string, fen: string }} Step */
/** A move, with what it is worth to its player, counted from before it. @typedef {Step & Outcome} Choice */
/**
 * @typedef {object} Facts
 * @property {string} fen
 * @property {"checkmate" | "stalemate" | "bare kings" | null} ending
 * @property {boolean} check
 * @property {Choice[]} moves best first
 * @property {Step[]} line
 * @property {string | null} missing which table is missing, and the command that makes it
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
 * @property {number[]} histogram positions by plies to mate
 */
/**
 * @typedef {object} Summary
 * @property {Figures} total
 * @property {Figures[]} by_men
 * @property {string} command makes a small set of tables
 * @property {boolean} can_generate
 */

/** The server's refusal of a request, as against its own failure. */
export class Refusal extends Error {}

/** @typedef {Record<string, string | number | undefined>} Query */

/**
 * @param {string} route
 * @param {Query} query
 * @param {RequestInit} [options]
 */
async function ask(route, query, options) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  const response = await fetch(`page/${route}?${search}`, options).catch(() => {
    throw new Error("The server does not answer. Is `minitb serve` still running?");
  });
  if (response.ok) return response.json();
  const cause = await response.text();
  throw response.status < 500 ? new Refusal(cause) : new Error(cause);
}

/** The boards that have tables. @returns {Promise<string[]>} */
export const boards = () => ask("boards", {});

/** @param {string} fen @returns {Promise<Report>} */
export const position = (fen) => ask("position", { fen });

/** @param {string} board @returns {Promise<Summary>} */
export const summary = (board) => ask("summary", { board });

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
export const example = (query) => ask("example", query);

/** @param {string} board @returns {Promise<null>} */
export const generate = (board) => ask("generate", { board }, { method: "POST", headers: { "X-Minitb": "page" } });
