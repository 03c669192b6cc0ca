// A published folder on nginx, with no minitb behind it.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { minitb } from "./site.js";

/** The headers that the manual asks of a host whose tables another host's page reads. */
export const CORS = `add_header Access-Control-Allow-Origin * always;
  add_header Access-Control-Expose-Headers Content-Range always;`;

const SCRIPTS = resolve(import.meta.dirname, "../../../scripts");
/** It ends with its input. */
const NGINX = `import hosts, pathlib, sys
with hosts.nginx(pathlib.Path(sys.argv[1]), sys.argv[2]) as address:
    print(address, flush=True)
    sys.stdin.read()`;

/**
 * Publishes a new folder, and serves it under a path prefix.
 * @param {string[]} commands those that fill it, each without its `--dir`
 * @param {string} [rules] for nginx
 */
export async function host(commands, rules = "") {
  const folder = mkdtempSync(join(tmpdir(), "minitb-"));
  for (const command of commands) minitb(...command.split(" "), "--dir", folder);
  const types = "types { text/html html; text/css css; text/javascript js; application/wasm wasm; image/svg+xml svg; }";
  const server = spawn("python3", ["-c", NGINX, folder, `${types} ${rules}`], {
    cwd: SCRIPTS,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(server, "exit");
  const [address] = await Promise.race([once(createInterface(server.stdout), "line"), exited]);
  if (typeof address !== "string") throw new Error("nginx does not start");
  return {
    url: `${address}/`,
    folder,
    async stop() {
      server.stdin.end();
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
