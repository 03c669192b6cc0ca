// The worker that stands in for the server in a published folder.

import { Reading } from "./hosts.js";

/** @typedef {{ id: number, route?: string, fields?: string }} Question one without a route is called off */
/** @typedef {{ answer(route: string, fields: string): { status: number, body: string, free(): void } }} Tables */

/** The routes that search, or read whole tables. */
const LONG = ["search", "move", "example"];
/** What `minitb publish` adds. */
const BUILT = "./minitb.js";

/** The questions that someone waits for. @type {Set<number>} */
const open = new Set();
/** @type {Promise<Tables> | undefined} */
let loading;

/** @returns {Promise<Tables>} */
async function load() {
  const [module, settings] = await Promise.all([
    import(BUILT).then(async (module) => (await module.default(), module)),
    fetch(new URL("../settings.json", import.meta.url), { cache: "no-cache" }).then((response) => response.text()),
  ]);
  return new module.Tables(new URL("../..", import.meta.url).href, settings);
}

/** @param {number} id @param {string} route @param {string} fields */
async function answer(id, route, fields) {
  const [tables, reading] = [await (loading ??= load()), new Reading(LONG.includes(route))];
  while (open.has(id)) {
    const reply = reading.attempt(() => tables.answer(route, fields));
    const { status, body } = reply;
    reply.free();
    if (reading.wanted.size === 0) return postMessage({ id, status, body });
    await reading.fetchWanted();
  }
}

addEventListener("message", async (/** @type {MessageEvent<Question>} */ { data: { id, route, fields = "" } }) => {
  if (!route) return void open.delete(id);
  open.add(id);
  try {
    await answer(id, route, fields);
  } catch (error) {
    postMessage({ id, status: 0, body: error instanceof Error ? error.message : String(error) });
  }
  open.delete(id);
});
