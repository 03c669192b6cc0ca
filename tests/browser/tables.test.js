// Folders whose tables are missing, partial or damaged.

import assert from "node:assert/strict";
import { rmSync, truncateSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { serve } from "./site.js";
import { link, PAWN, prepare } from "./visitor.js";

/** @import { TestContext } from "node:test" */

const visit = await prepare();

/**
 * Opens the page of a server with tables of its own.
 * @param {TestContext} context
 * @param {string} query
 * @param {Parameters<typeof serve>} folder
 */
async function visitOwn(context, query, ...folder) {
  const site = await serve(...folder);
  context.after(site.stop);
  return visit(context, site.url + query);
}

/** @param {string[]} files @param {string} name */
const fileOf = (files, name) => files.filter((file) => basename(file).startsWith(`${name}.`))[0];

test("an empty folder offers to generate tables", async (context) => {
  const { page, press, says } = await visitOwn(context, link("2k/3/KR1 w"), []);
  await says("Outside the tables");
  await page.locator("#offer").getByText("minitb generate --board 3x3").waitFor();
  await press("Generate them now");
  await says("White mates in");
  assert.ok(await page.locator("#offer").isHidden());
});

test("a Generate that was stopped half way is offered again, and its level is marked", async (context) => {
  const spoil = (/** @type {string[]} */ files) => rmSync(fileOf(files, "KXvKP"));
  const { page, press } = await visitOwn(context, "?mode=stats", ["--board 3x3 --men 4"], { spoil });
  const level = page.locator("#by-men tr", { hasText: "4 men" });
  assert.match(await level.innerText(), /Incomplete: \d+ of \d+ tables/);
  await press("Generate them now");
  assert.doesNotMatch(await level.innerText(), /Incomplete/);
  assert.ok(await page.locator("#offer").isHidden());
});

test("figures of tables with pawns on the middle ranks are marked", async (context) => {
  const { page } = await visitOwn(context, "?mode=stats", ["--men 3 --pawn-ranks middle"]);
  assert.match(await page.locator("#by-men tr", { hasText: "3 men" }).innerText(), /Incomplete: .*first rank/);
  assert.match(await page.locator("#histogram-card").innerText(), /Incomplete/);
});

test("a damaged file is named, and stops neither Statistics nor Solve", async (context) => {
  const spoil = (/** @type {string[]} */ files) => truncateSync(fileOf(files, "KXvKP"), 100);
  const damaged = "k3/p3/4/1R1K w";
  const { page, press, says } = await visitOwn(context, link(damaged, "stats"), ["--men 4"], { spoil });
  assert.match(await page.locator("#faults").innerText(), /KXvKP\.\w+\.mtb/);
  assert.match(await page.locator("#by-men tr", { hasText: "4 men" }).innerText(), /Incomplete/);
  await page.route("**/page/example?*", (route) => route.fulfill({ json: damaged }), { times: 1 });
  await press("Solve");
  await says("Find the fastest mate");
  assert.ok(await page.locator("#faults").isVisible());
});

test("an empty line says why it is empty", async (context) => {
  const spoil = (/** @type {string[]} */ files) => rmSync(fileOf(files, "KvKX"));
  const gardner = link("rnbqk/ppppp/5/PPPPP/RNBQK w");
  const { page, load, says } = await visitOwn(context, gardner, ["--men 3"], { spoil });
  const note = () => page.locator("#line-note").innerText();
  await says("KQRBNPPPPPvKQRBNPPPPP");
  assert.match(await note(), /result is unknown/);
  await load("2Q1/k3/2K1/4 b");
  assert.match(await note(), /game is over: stalemate/);
  await load("k3/P3/4/K3 b");
  assert.match(await note(), /draw/);
  await load("4/k3/2K1/3P w");
  assert.match(await note(), /line leaves the tables.*KvK[QR]/);
});

test("a result that is certain without a table is given", async (context) => {
  const { page, load, says } = await visit(context, link("r3k/1p1pp/5/1P1PP/R3K w"));
  await says("White mates in 1 move");
  await load("k4/5/1K3/5/4N w");
  await says("Neither side has the material to mate");
  assert.ok((await page.locator("#moves li").count()) > 0);
});

test("a position beyond the tables is proved by search, and its line can be followed", async (context) => {
  const { page, press, says, line } = await visit(context, link("rqkr/pppp/PPPP/RQKR w"));
  await says("White mates in 4 moves");
  await says("proved by search");
  assert.match(await line(), /^1\. .* 4\. \S+#$/);
  await press("Play the best move");
  await says("White mates in 3 moves");
  await press("To the end of the line");
  await says("Checkmate");
  assert.ok(await page.locator("#alert").isHidden());
});

test("the page goes on while a search runs, and calls it off", async (context) => {
  const { page, load, says } = await visit(context, link(PAWN));
  await page.route("**/page/search?*", () => {});
  await page.locator("#fen").fill("rqkr/pppp/PPPP/RQKR w");
  await page.keyboard.press("Enter");
  await page.getByText("Searching for a proof…").waitFor();
  await load(PAWN);
  await says("White mates in 2 moves");
  assert.ok(await page.locator("#alert").isHidden());
});

test("a win without its distance is a win", async (context) => {
  const { page, load, press, move, says } = await visitOwn(context, "", ["--men 3"]);
  await page.route(
    (url) => url.searchParams.get("fen") === PAWN,
    async (route) => route.fulfill({ json: { ...(await (await route.fetch()).json()), plies: null, line: [] } }),
  );
  await load(PAWN);
  await says("White wins");
  await says("The distance to mate is not known");
  await press("Play");
  await move("c3c4r");
  await says("c4=R keeps the result");
});

test("where chess has a double step, the page says that these rules have none", async (context) => {
  const { page, press, load, says } = await visit(context, link("8/8/8/8/8/7K/P2k4/8 w"));
  await says(/double step/);
  await press("Play");
  await says(/double step/);
  await load("8/8/8/8/8/P6K/3k4/8 w");
  assert.ok(await page.locator("#remark").isHidden());
});

test("a game of fewer piece types opens on a legal position, and offers only its pieces", async (context) => {
  const { page, press, says } = await visitOwn(context, "", [], { flags: "--pieces QP" });
  await says("Outside the tables");
  await press("Set up");
  const tools = page.getByRole("group", { name: "White pieces" }).getByRole("button");
  const names = await tools.evaluateAll((all) => all.map((it) => it.ariaLabel));
  assert.deepEqual(names, ["White king", "White queen", "White pawn", "Eraser"]);
});
