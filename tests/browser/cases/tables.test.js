// Folders whose tables are missing, partial or damaged.

import assert from "node:assert/strict";
import { rmSync, truncateSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { serve } from "../support/site.js";
import { link, PAWN, prepare, ROOK } from "../support/visitor.js";

/** @import { TestContext } from "node:test" */

const visit = await prepare();

/**
 * Opens the page of a server with tables of its own, as its owner.
 * @param {TestContext} context
 * @param {string} query
 * @param {Parameters<typeof serve>} folder
 */
async function visitOwn(context, query, ...folder) {
  const site = await serve(...folder);
  context.after(site.stop);
  return visit(context, site.url + query + site.key);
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

test("only the address with the key has Generate and the folder's name, and the key leaves it", async (context) => {
  const site = await serve([]);
  context.after(site.stop);
  const { page, button, open, reload } = await visit(context, site.url);
  await page.getByText("the address with the key").waitFor();
  assert.ok(await button("Generate them now").isHidden());
  assert.ok(!(await page.content()).includes(site.folder));
  await Promise.all([page.waitForEvent("load"), page.evaluate((key) => (location.hash = key), site.key)]);
  for (const load of [reload, () => open(link(PAWN))]) {
    await load();
    assert.ok(await button("Generate them now").isVisible());
    assert.ok((await page.locator("#offer").innerText()).includes(site.folder));
    assert.doesNotMatch(page.url(), /key/);
  }
});

test("without DTM, Solve says what it needs and Statistics use the metric that is there", async (context) => {
  const sets = ["--men 3 --metric wdl", "--board 3x3 --men 3 --metric dtz", "--board 3x3 --men 4 --metric wdl"];
  const { page, click, press, choose, reload, says } = await visitOwn(context, "?mode=solve", sets);
  const figures = () => page.locator("#stats").innerText();
  for (const board of ["4x4", "5x5", "3x3"]) {
    await choose("Board", board);
    await says(`Those come from DTM tables, and there are none for ${board}`);
  }
  await press("Statistics");
  assert.match(await figures(), /plies to a capture, pawn move or mate[^]*11 configurations/);
  await choose("Metric", "WDL");
  await reload();
  assert.match(await figures(), /results only[^]*of 66 configurations/);
  assert.doesNotMatch(await figures(), /Longest/);
  await choose("Board", "5x5");
  assert.match(await figures(), /Statistics need tables, and there are none for 5x5/);
  assert.doesNotMatch(await figures(), /configurations/);
  await choose("Board", "3x3");
  await choose("Metric", "DTZ");
  await click(page.getByRole("button", { name: /^Side to move loses, with a capture, pawn move or mate in 2 plies/ }));
  await says("Black mates in");
});

for (const name of ["KXvK", "KvKX"]) {
  test(`with ${name} cut short, the home page and a link to it have a board and the notice`, async (context) => {
    const spoil = (/** @type {string[]} */ files) => truncateSync(fileOf(files, name), 100);
    const { page, open, warns, fen } = await visitOwn(context, "", ["--men 3"], { spoil });
    assert.ok((await page.getByRole("grid").isVisible()) && (await page.locator("#alert").isHidden()));
    assert.ok((await page.locator("#faults").innerText()).includes(`${name}.`));
    await open(link(ROOK));
    await warns(`${name}.`);
    assert.ok(await page.getByRole("grid").isVisible());
    assert.equal(await fen(), ROOK);
  });
}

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
  await says("Not solved");
  assert.match(await note(), /longer search.*KQRBNPPPPPvKQRBNPPPPP/);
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

test("8x8 is chess, until other rules are chosen", async (context) => {
  const { page } = await visit(context, link("8/8/8/8/8/7K/P2k4/8 w"));
  const doubleStep = page.locator("#moves .san", { hasText: "a4" });
  await doubleStep.waitFor();
  await page.locator("#game").selectOption("mini8x8");
  await page.waitForURL(/game=mini8x8/);
  await page.locator("#moves .san", { hasText: "a3" }).waitFor();
  assert.equal(await doubleStep.count(), 0);
});

test("a game of fewer piece types opens on a legal position, and offers only its pieces", async (context) => {
  const { page, press, says } = await visitOwn(context, "", [], { flags: "--pieces QP" });
  await says("White to move");
  await press("Set up");
  const tools = page.getByRole("group", { name: "White pieces" }).getByRole("button");
  const names = await tools.evaluateAll((all) => all.map((it) => it.ariaLabel));
  assert.deepEqual(names, ["White king", "White queen", "White pawn", "Eraser"]);
});
