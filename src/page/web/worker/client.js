// Asking the worker, where the page has no server.

/** @typedef {{ status: number, body: string }} Reply */

/** Whether `minitb publish` has written the page. */
export const isPublished = document.querySelector("meta[name=generator]") !== null;

/** @type {Worker | undefined} */
let worker;
let lastId = 0;
/** @type {Map<number, { resolve: (reply: Reply) => void, reject: (error: unknown) => void }>} */
const waiting = new Map();

/** A worker that has failed may be in any state, so the next question gets a new one. @param {string} why */
function fail(why) {
  worker?.terminate();
  worker = undefined;
  for (const { reject } of waiting.values()) reject(new Error(`The page's program does not run: ${why}.`));
  waiting.clear();
}

function start() {
  const started = new Worker(new URL("main.js", import.meta.url), { type: "module" });
  started.addEventListener("error", () => fail("its files cannot be loaded"));
  started.addEventListener("message", ({ data: { id, status, body } }) => {
    if (status === 0) return fail(body);
    waiting.get(id)?.resolve({ status, body });
    waiting.delete(id);
  });
  return started;
}

/** @param {string} route @param {string} fields @param {AbortSignal} [signal] calls it off @returns {Promise<Reply>} */
export function askWorker(route, fields, signal) {
  const id = ++lastId;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    waiting.set(id, { resolve, reject });
    (worker ??= start()).postMessage({ id, route, fields });
    signal?.addEventListener("abort", () => {
      if (waiting.delete(id)) worker?.postMessage({ id });
      reject(signal.reason);
    });
  });
}
