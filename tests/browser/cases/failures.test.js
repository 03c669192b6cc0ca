// Text that is refused, and requests that fail or hang.

import assert from "node:assert/strict";
import { test } from "node:test";
import { link, PAWN, prepare, ROOK } from "../support/visitor.js";

/** @import { Route } from "playwright-core" */

const visit = await prepare("--men 3");

const POSITION = "**/page/position?*";
/** @param {number} status @param {string} body */
const answer = (status, body, contentType = "text/plain") => (/** @type {Route} */ route) =>
  route.fulfill({ status, body, contentType });
const drop = (/** @type {Route} */ route) => route.abort();
const hang = () => {};

test("refused text stays in the field, with its cause", async (context) => {
  const { page, open, load, says, warns, fen } = await visit(context, link(ROOK));
  const castling = "k3/4/4/1K1R w K - 0 1";
  await load(castling);
  await warns("no castling");
  assert.equal(await fen(), castling);
  assert.ok(page.url().endsWith(link(ROOK)));
  await open(`${link(PAWN)}.`);
  await warns("w. is not a side to move");
  assert.equal(await fen(), `${PAWN}.`);
  assert.ok(await page.getByRole("grid").isHidden());
  await load(PAWN);
  await says("White mates in 2 moves");
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("text stays text", async (context) => {
  const markup = "<b>bold<img>";
  const { page, load, warns } = await visit(context, link(encodeURIComponent(markup), encodeURIComponent(markup)));
  await warns(markup);
  await load(`${markup}<i>`);
  await warns(`${markup}<i>`);
  assert.equal(await page.locator("main b, main img").count(), 0);
});

test("a king left in check is marked, with a remedy, and the tabs that need a position are off", async (context) => {
  const { page, button, press, says } = await visit(context, link("k3/4/4/R2K w"));
  await says("The side not to move (Black) is in check from a1");
  const marked = await page.locator(".square.alarm").evaluateAll((all) => all.map((it) => it.dataset.square));
  assert.deepEqual(marked, ["a4", "a1"]);
  for (const tab of ["Analyse", "Play"]) {
    assert.ok(await button(tab).isDisabled());
    assert.equal(await button(tab).evaluate((it) => getComputedStyle(it).opacity), "0.4");
  }
  await press("Give Black the move");
  await says("White mates in");
  assert.ok(await button("Analyse").isEnabled());
});

test("with both kings in check, passing the turn is not offered", async (context) => {
  const { page, says } = await visit(context, link("k2R/4/4/K2r w"));
  await says("Both kings are in check");
  assert.equal(await page.locator(".square.alarm").count(), 4);
  assert.doesNotMatch(await page.locator("main").innerText(), /Give \w+ the move/);
});

test("any failure gives its cause and a retry, and leaves the text and the board", async (context) => {
  const { page, load, press, says, warns, fen } = await visit(context, link(ROOK));
  /** @type {[(route: Route) => Promise<void>, string | RegExp][]} */
  const failures = [
    [drop, "does not answer"],
    [answer(429, "slow down"), "Slow down."],
    [answer(500, "my tables/4x4/KPvK.mtb: bad checksum"), /^my tables\/4x4/],
    [answer(502, "<h1>Bad gateway</h1>", "text/html"), "status 502"],
    [answer(200, "<h1>Log in</h1>", "text/html"), "not from minitb"],
  ];
  for (const [fail, cause] of failures) {
    await page.route(POSITION, fail, { times: 1 });
    await load(`${PAWN} - - 0 1`);
    await warns(cause);
    assert.equal(await fen(), `${PAWN} - - 0 1`);
    assert.ok(page.url().endsWith(link(ROOK)));
  }
  await press("Retry");
  await says("White mates in 2 moves");
});

test("a link that cannot be opened shows no other position", async (context) => {
  const { page, reload, press, warns, fen } = await visit(context, `${link(PAWN)}&moves=c3c4r`);
  await page.route(POSITION, drop, { times: 1 });
  await reload();
  await warns("does not answer");
  assert.ok(await page.getByRole("grid").isHidden());
  await press("Retry");
  assert.equal(await fen(), "2R1/k3/2K1/4 b");
});

test("a move that fails is not judged, and a reply that fails is made on a retry", async (context) => {
  const { page, move, press, warns, played } = await visit(context, link(PAWN, "play"));
  await page.route(POSITION, drop, { times: 1 });
  await move("c3c4r");
  await warns("does not answer");
  assert.ok(await page.locator("#feedback").isHidden());
  assert.equal(await played(), "No moves yet.");
  await page.route((url) => url.searchParams.get("fen") === "2R1/4/k1K1/4 w", drop, { times: 1 });
  await press("Retry");
  await warns("does not answer");
  assert.equal(await played(), "1. c4=R");
  await press("Retry");
  assert.equal(await played(), "1. c4=R Ka2");
});

test("a request that hangs gives way to a retry or another action, and ends by itself", async (context) => {
  const { page, button, press, reload, warns, fen } = await visit(context, link(PAWN));
  await page.clock.install();
  await reload();
  /** @param {number} seconds */
  async function stepInVain(seconds) {
    await page.route(POSITION, hang, { times: 1 });
    await Promise.all([page.waitForRequest(POSITION), button("Play the best move").click()]);
    await page.clock.fastForward(1000 * seconds);
  }
  await stepInVain(3);
  await warns("Waiting for the server");
  await press("Retry");
  assert.equal(await fen(), "2R1/k3/2K1/4 b");
  await stepInVain(31);
  await warns("has not answered in 30 seconds");
  await stepInVain(3);
  await press("Back to the start");
  assert.equal(await fen(), PAWN);
});

test("each other request that fails can be tried again", async (context) => {
  const { page, button, press, open } = await visit(context, link(PAWN));
  const uses = {
    example: () => press("Solve"),
    tables: () => press("Statistics"),
    summary: () => open(link(ROOK)),
    boards: () => open("./"),
  };
  for (const [route, use] of Object.entries(uses)) {
    await page.route(`**/page/${route}?*`, answer(503, `busy with ${route}`), { times: 1 });
    await use();
    assert.equal(await page.getByRole("alert").textContent(), `Busy with ${route}.`);
    await press("Retry");
    assert.ok(await button("Retry").isHidden());
  }
  assert.equal(await page.getByRole("gridcell").count(), 16);
});

test("without the server, pieces are drawn and a set-up goes on", async (context) => {
  const { page, square, press, type, says, fen } = await visit(context, link(PAWN, "setup"));
  const king = await square("a3").locator(".piece").elementHandle();
  await page.route("**/*", drop);
  await square("a1").focus();
  await type("Shift+N", "ArrowRight", "n");
  assert.equal(await fen(), "4/k1P1/2K1/Nn2 w");
  await says("No verdict yet");
  assert.ok(await king?.evaluate((it) => it.isConnected), "a piece that stays is not drawn again");
  await press("Flip");
  const widths = await page.locator("#board svg.piece").evaluateAll((all) =>
    all.map((it) => /** @type {SVGSVGElement} */ (it).getBBox().width),
  );
  assert.deepEqual(widths.map((width) => width > 40), Array(5).fill(true));
  await press("Undo");
  await page.unroute("**/*");
  await press("Retry");
  await says("Outside the tables");
  assert.equal(await fen(), "4/k1P1/2K1/N3 w");
});
