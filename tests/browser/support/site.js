// A real server and a real browser, for the tests.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const MINITB = resolve(process.env.MINITB ?? join(import.meta.dirname, "../../../target/debug/minitb"));
const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** What a command prints. @param {string[]} words */
export const minitb = (...words) => execFileSync(MINITB, words, { stdio: "pipe", encoding: "utf8" });

/** @param {string[]} names */
function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((at) => join(at, name))).find((place) => existsSync(place));
}

export const FIREFOX = process.env.FIREFOX ?? onPath("firefox", "firefox-esr");

export function launchChromium() {
  const executablePath = process.env.CHROMIUM ?? onPath("chromium", "chromium-browser", "google-chrome");
  if (!executablePath) throw new Error("chromium is not on PATH; install it, or set CHROMIUM");
  return chromium.launch({ executablePath, args: CHROMIUM_FLAGS });
}

/**
 * @typedef {object} Options
 * @property {string} [flags] for `serve`
 * @property {(files: string[]) => void} [spoil] does something to the table files first
 */

/**
 * Serves a new folder of tables on a free port.
 * @param {string[]} sets the arguments of each `generate`
 * @param {Options} [options]
 */
export async function serve(sets, { flags, spoil } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "minitb-"));
  for (const set of sets) minitb("generate", "--dir", folder, ...set.split(" "));
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  spoil?.(names.filter((name) => name.endsWith(".mtb")).map((name) => join(folder, name)));
  const command = ["serve", "--dir", folder, "--port", "0", ...(flags?.split(" ") ?? [])];
  const server = spawn(MINITB, command, { stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(server, "exit");
  const [line] = await Promise.race([once(createInterface(server.stdout), "line"), exited]);
  if (typeof line !== "string") throw new Error(`minitb serve ended with status ${line}`);
  let key = "";
  for await (const note of createInterface(server.stderr)) {
    key = note.match(/#key=\w+/)?.[0] ?? "";
    if (key) break;
  }
  return {
    url: line.replace("Serving on ", ""),
    /** The end of an address that makes it the owner's. */
    key,
    folder,
    async stop() {
      server.kill();
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
