// The page with no server, from nginx alone. `MEN` sets the size of its tables.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { launchFirefox, NO_FIREFOX, traveller } from "../support/firefox.js";
import { CORS, host } from "../support/host.js";
import { launchChromium, minitb } from "../support/site.js";
import { link, PAWN, ROOK, visitor } from "../support/visitor.js";

/** @import { Traveller } from "../support/history.js" */

const MEN = process.env.MEN ?? "4";
const site = await host([`generate --men ${MEN} --shrink`, "publish --page"]);
after(site.stop);
const chromium = await launchChromium();
after(() => chromium.close());

/** @param {string} fen */
const probe = (fen) => JSON.parse(minitb("probe", fen, "--format=json", "--dir", site.folder));

/** @type {Record<string, (user: Traveller) => Promise<void>>} */
const VISITS = {
  async "the longest mate is stepped to its end"({ open, says, press, fen }) {
    const [longest] = minitb("find", "--longest", "--format=full-fen", "--dir", site.folder).split("\n");
    const { dtm } = probe(longest);
    await open(link(longest.split(" ", 2).join(" ")));
    await says(`${(dtm + 1) / 2} moves`);
    for (let ply = 0; ply < dtm; ply++) await press("Play the best move");
    assert.ok(probe(await fen()).checkmate);
    await says(/checkmate/i);
  },

  async "a game is played to mate"({ open, move, says, fen }) {
    await open(link("3k/4/4/KR2 w", "play"));
    for (let answer; !(answer = probe(await fen())).checkmate; ) await move(answer.moves[0].uci);
    await says(/checkmate/i);
  },

  async "a start with 16 men is proved"({ open, says }) {
    await open(link("rqkr/pppp/PPPP/RQKR w"));
    await says("proved by search");
    await says("4 moves");
  },
};

/** @param {import("node:test").TestContext} context @param {string} url */
async function inChromium(context, url) {
  const page = await chromium.newPage({ reducedMotion: "reduce" });
  /** @type {unknown[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("console", (message) => /Content.Security/.test(message.text()) && faults.push(message.text()));
  context.after(() => page.close().then(() => assert.deepEqual(faults, [])));
  await page.goto(url);
  const user = visitor(page, false);
  await user.settled();
  return user;
}

for (const [name, visit] of Object.entries(VISITS)) {
  test(`in Chromium ${name}`, async (context) => visit(await inChromium(context, site.url)));
}

test("in Firefox", { skip: NO_FIREFOX }, async (suite) => {
  const firefox = await launchFirefox();
  suite.after(() => firefox.close());
  for (const [name, visit] of Object.entries(VISITS)) {
    await suite.test(name, async () => visit(traveller(await firefox.newPage(), site.url)));
  }
});

test("all that is no table takes under 1.5 MB, compressed", (context) => {
  const all = readdirSync(site.folder, { recursive: true, withFileTypes: true });
  const files = all.filter((file) => file.isFile() && !file.name.endsWith(".mtb"));
  const sizes = files.map((file) => gzipSync(readFileSync(join(file.parentPath, file.name))).length);
  const bytes = sizes.reduce((sum, size) => sum + size);
  context.diagnostic(`${bytes} bytes`);
  assert.ok(files.some((file) => file.name.endsWith(".wasm")) && bytes < 1_500_000);
});

test("the other views work, and a missing table is named without a command", async (context) => {
  const user = await inChromium(context, site.url + link(PAWN));
  await user.press("Solve");
  await user.says(/mates? in/i);
  await user.press("Statistics");
  await user.page.getByRole("row", { name: /^3 men/ }).waitFor();
  await user.open(link("k4/5/2K2/5/4R w"));
  await user.page.getByText("There are no 5x5 tables yet.").waitFor();
  assert.ok(await user.page.locator("#offer-command").isHidden());
});

test("tables on another host are read if that allows it", async (context) => {
  for (const rules of [CORS, ""]) {
    const tables = await host(["generate --men 3", "publish"], rules);
    context.after(tables.stop);
    const page = await host([`publish --page --dir ${tables.url}`]);
    context.after(page.stop);
    const user = await inChromium(context, page.url + link(ROOK));
    await (rules ? user.says("White mates in") : user.warns("lets no other host's page read it"));
  }
});
