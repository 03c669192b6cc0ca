// How the WebAssembly reads from hosts.
//
// It cannot wait for `fetch`. So a question is answered in attempts: one that lacks some files only notes them, they
// are fetched side by side, and the next starts again. Work that is too long to repeat waits for each file instead.

/** @typedef {{ status: number, range?: string, body?: Uint8Array }} Sent */
/** @typedef {{ url: string, range?: string, most: number }} Wanted */

const TIMEOUT_MS = 20_000;
/** The pauses before a request is tried again. */
const PAUSES_MS = [300, 1000, 3000];
/** The statuses that are worth it, with 0 for no answer. */
const PASSING = [0, 408, 429, 500, 502, 503, 504];

/** What the files of one question have come to. */
export class Reading {
  /** @type {Map<string, Sent>} */
  sent = new Map();
  /** @type {Map<string, Wanted>} */
  wanted = new Map();

  /** @param {boolean} waits whether it waits for each file */
  constructor(waits) {
    this.waits = waits;
  }

  /** Makes an attempt. Its outcome counts only if nothing is wanted. @template T @param {() => T} work */
  attempt(work) {
    current = this;
    return work();
  }

  async fetchWanted() {
    const all = [...this.wanted];
    this.wanted.clear();
    await Promise.all(all.map(async ([key, wanted]) => this.sent.set(key, await fetchPatiently(wanted))));
  }
}

let current = new Reading(true);

/** What the WebAssembly calls. @param {string} url @param {string | undefined} range @param {number} most */
export function get(url, range, most) {
  const key = `${url} ${range}`;
  if (current.waits) return waitFor({ url, range, most });
  if (!current.sent.has(key)) current.wanted.set(key, { url, range, most });
  return current.sent.get(key);
}

/** @param {Wanted} wanted */
async function fetchPatiently(wanted) {
  for (const pause of PAUSES_MS) {
    const began = performance.now();
    const sent = await fetchOnce(wanted);
    if (!PASSING.includes(sent.status) || performance.now() - began >= TIMEOUT_MS) return sent;
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
  return fetchOnce(wanted);
}

/** @param {Wanted} wanted @returns {Promise<Sent>} */
async function fetchOnce({ url, range, most }) {
  try {
    // With its own cache, a browser asks for the ranges of one file one after another.
    const { status, headers, body } = await fetch(url, {
      headers: range ? { Range: range } : {},
      cache: "no-store",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const sent = { status, range: headers.get("Content-Range") ?? undefined };
    if (Number(headers.get("Content-Length")) > most) return await body?.cancel().then(() => sent) ?? sent;
    return { ...sent, body: new Uint8Array(await new Response(body).arrayBuffer()) };
  } catch {
    return { status: 0 };
  }
}

/** @param {Wanted} wanted @returns {Sent} */
function waitFor({ url, range, most }) {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", url, false);
    request.responseType = "arraybuffer";
    request.timeout = TIMEOUT_MS;
    if (range) request.setRequestHeader("Range", range);
    request.send();
  } catch {
    return { status: 0 };
  }
  const body = new Uint8Array(request.response);
  // Asking for a header that another host does not show would be logged as an error.
  const own = request.getAllResponseHeaders().match(/^content-range: (.*)$/im)?.[1].trim();
  return { status: request.status, range: own, body: body.length > most ? undefined : body };
}
