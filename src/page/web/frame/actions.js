// The queue of what the user has asked for, and the notice when the server is slow or fails.

import { byId, prose } from "./dom.js";
import { keepingFocus } from "./focus.js";
import { sentence } from "./words.js";
import { isPublished } from "../worker/client.js";

/** @typedef {() => Promise<unknown> | unknown} Action */

/** After this long, the user is told, and whatever they do next takes the action's place. */
const PATIENCE_MS = 2000;

let queue = Promise.resolve();
/** Shared by the running action and those behind it. */
let batch = new AbortController();
/** The signal of the running action, which stays aborted when a new batch has begun. */
let running = batch.signal;
let isStalled = false;
let unfinished = 0;
/** Runs out when the running action has kept the user waiting. */
let timer = 0;
/** What the notice's button does. @type {(() => void) | undefined} */
let retry;
/** What is left to do of the running action. @type {Action} */
let remainder = () => {};

/** Aborted when the running action is called off. */
export const actionSignal = () => running;

/** Calls off the running action and those that wait. */
export function interrupt() {
  batch.abort();
  batch = new AbortController();
  isStalled = false;
}

/** Says that the running action is partly done, so that a retry does only this. @param {Action} action */
export function retryWith(action) {
  remainder = action;
}

/** @param {string} text empty to hide the notice @param {string} [tone] @param {() => void} [again] */
function notify(text, tone = "", again = undefined) {
  retry = again;
  keepingFocus(() => {
    byId("alert").className = `notice ${tone}`;
    byId("alert").hidden = !text;
    byId("alert-text").replaceChildren(prose(text));
  });
}

/** @param {unknown} error @param {() => void} again */
function complain(error, again) {
  notify(sentence(error instanceof Error ? error.message : String(error)), "error", again);
}

/** @param {Promise<void>} work */
async function whileBusy(work) {
  unfinished += 1;
  byId("main").ariaBusy = "true";
  await work;
  unfinished -= 1;
  byId("main").ariaBusy = String(unfinished > 0);
}

/** Gives the running action this much longer before the user is told of the wait. @param {number} ms */
export function allow(ms) {
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    isStalled = true;
    notify(`Waiting for the ${isPublished ? "tables" : "server"}…`, "unknown", retryRunning);
  }, ms + PATIENCE_MS);
}

const retryRunning = () => act(remainder);

/** @param {Action} action @param {AbortSignal} signal */
async function run(action, signal) {
  if (signal.aborted) return;
  running = signal;
  remainder = action;
  notify("");
  allow(0);
  try {
    await action();
    if (isStalled) notify("");
  } catch (error) {
    if (signal.aborted) return;
    // Those behind it were meant for a position that never came.
    interrupt();
    complain(error, retryRunning);
  } finally {
    clearTimeout(timer);
    isStalled = false;
  }
}

/**
 * Runs an action after the earlier ones, so that quick keys and slow answers keep their order.
 * @param {Action} action
 */
export function act(action) {
  if (isStalled) interrupt();
  const { signal } = batch;
  queue = queue.then(() => run(action, signal));
  return whileBusy(queue);
}

/** Runs work that nothing has to wait for. @param {() => Promise<void>} work */
export function aside(work) {
  whileBusy(work().catch((error) => {
    // An action's retry matters more.
    if (!retry) complain(error, () => act(() => aside(work)));
  }));
}

/** Lets time pass in an action. @param {number} ms */
export async function pause(ms) {
  await new Promise((resolve) => setTimeout(resolve, ms));
  running.throwIfAborted();
}

byId("retry").addEventListener("click", () => retry?.());
