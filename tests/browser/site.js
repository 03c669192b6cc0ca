// A real server and a real browser, for the tests.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const MINITB = resolve(process.env.MINITB ?? join(import.meta.dirname, "../../target/debug/minitb"));

/** Starts the browser that CHROMIUM names, or the one on PATH. */
export function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const places = names.flatMap((name) => folders.map((at) => join(at, name)));
  const executablePath = process.env.CHROMIUM ?? places.find((place) => existsSync(place));
  if (!executablePath) throw new Error("chromium is not on PATH; install it, or set CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Serves a new folder of tables on a free port. @param {Record<string, number>} men by board */
export async function serve(men) {
  const folder = mkdtempSync(join(tmpdir(), "minitb-"));
  for (const [board, most] of Object.entries(men)) {
    execFileSync(MINITB, ["generate", "--dir", folder, "--board", board, "--men", String(most)], { stdio: "pipe" });
  }
  const server = spawn(MINITB, ["serve", "--dir", folder, "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  const [line] = await once(createInterface(server.stdout), "line");
  return {
    url: String(line).replace("Serving on ", ""),
    stop() {
      server.kill();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
