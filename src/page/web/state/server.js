// Asking `minitb serve`.

import { ownerKey } from "./key.js";

/**
 * @param {string} route
 * @param {string} fields
 * @param {{ seconds: number, method?: string, until?: AbortSignal }} options
 * @returns {Promise<import("../worker/client.js").Reply>}
 */
export async function askServer(route, fields, { seconds, method, until }) {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), 1000 * seconds);
  const signal = until ? AbortSignal.any([deadline.signal, until]) : deadline.signal;
  let response, body;
  try {
    response = await fetch(`page/${route}?${fields}`, { method, signal, headers: { "X-Minitb-Key": ownerKey } });
    body = await response.text();
  } catch (cause) {
    const silence = deadline.signal.aborted ? `has not answered in ${seconds} seconds` : "does not answer";
    throw new Error(`The server ${silence}. Is \`minitb serve\` still running?`, { cause });
  } finally {
    clearTimeout(timer);
  }
  const { ok, status, headers } = response;
  // Our own errors are plain text. Anything else is a page of some proxy on the way.
  const isOurs = body !== "" && headers.get("Content-Type")?.startsWith(ok ? "application/json" : "text/plain");
  if (!isOurs) throw new Error(`The answer is not from minitb (status ${status}).`);
  return { status, body };
}
