// Positions that the tables do not settle: searches, their lines, and games against the player.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { serve } from "../support/site.js";
import { link, PAWN, PHONE, prepare } from "../support/visitor.js";

/** @import { Page } from "playwright-core" */
/** @import { Visitor } from "../support/visitor.js" */

const visit = await prepare("--men 4 --metric wdl");
const mixed = await serve(["--men 3", "--men 4 --metric wdl"]);
after(mixed.stop);

const SEARCH = "**/page/search?*";
/** White mates in 4 moves, and no table has so many men. */
const SILVERMAN = "rqkr/pppp/PPPP/RQKR w";
/** White mates in 20 moves. */
const LONG = "1Q2/2rk/4/K3 w";

/** Keeps the answers of searches from the page, until the result is called. @param {Page} page */
async function holdSearches(page) {
  let release = () => {};
  const released = new Promise((resolve) => (release = () => resolve(undefined)));
  await page.route(SEARCH, (route) => released.then(() => route.continue()));
  return release;
}

/** Loads a position without waiting for its search. @param {Visitor} user @param {string} fen */
async function beginSearch({ page }, fen) {
  const release = await holdSearches(page);
  await page.locator("#fen").fill(fen);
  await Promise.all([page.waitForRequest(SEARCH), page.keyboard.press("Enter")]);
  await page.locator("#fen").blur();
  return release;
}

/** @param {Page} page */
const arrows = (page) => page.locator(".arrow polygon").count();

/** Follows Hint until the game is over, and gives its length in plies. @param {Visitor} user */
async function followHints({ page, button, press, move, fen }) {
  while (await button("Hint").isEnabled()) {
    const [answer] = await Promise.all([page.waitForResponse("**/page/move?*"), press("Hint")]);
    const [before, { uci, san }] = [await fen(), await answer.json()];
    const [advice, basis] = (await page.locator("#feedback").innerText()).split(" It is proved to ");
    assert.ok(advice === `Try ${san}.` && ["win.", "lose."].includes(basis), `${advice} ${basis}`);
    await move(uci);
    assert.notEqual(await fen(), before);
  }
  return page.locator("#played span").count();
}

for (const [folder, url, fen] of [["WDL", "", "3k/4/4/KQ2 w"], ["mixed", mixed.url, "3k/4/4/KBN1 w"]]) {
  test(`on a ${folder} folder, Hint and the opponent both play a win to mate`, async (context) => {
    const user = await visit(context, url + link(fen, "play"));
    const plies = await followHints(user);
    await user.says("White has won");
    await user.open(`${link(fen, "play")}&side=b`);
    assert.equal(await followHints(user), plies);
    await user.says("White has won");
  });
}

test("the opponent is told the game so far, and leaves a draw open", async (context) => {
  const { page, move, played } = await visit(context, link("3k/4/p3/2K1 w", "play"));
  const [request] = await Promise.all([page.waitForRequest("**/page/move?*"), move("c1b2")]);
  assert.deepEqual([...new URL(request.url()).searchParams.values()], ["3k/4/p3/2K1 w", "c1b2"]);
  assert.doesNotMatch(await played(), /=[BN]/);
});

test("a move is called best, or gets the arrow, only once that is known", async (context) => {
  const user = await visit(context, link(PAWN, "play"));
  await user.move("c3c4q");
  await user.says(/^c4=Q only draws\. .*c4=R.* would have kept the result\.$/);
  await user.press("Take back");
  await user.move("c2d2");
  await user.says("Kd2 keeps the result");
  await user.open(link("k3/4/4/3K w"));
  const release = await beginSearch(user, PAWN);
  await user.says("Searching for the distance to mate");
  assert.equal(await arrows(user.page), 0);
  assert.equal(await user.page.getByText(/best first|Play the best move/).count(), 0);
  release();
  await user.says("The result is from the tables, and the distance from a search");
  assert.doesNotMatch(await user.page.getByRole("status").innerText(), /Outside the tables/);
  assert.equal(await arrows(user.page), 1);
  assert.equal(await user.line(), "1. c4=R Ka2 2. Ra4#");
});

test("the quickest way to a pawn move is not called best", async (context) => {
  const zeroing = await serve(["--men 3 --metric dtz"]);
  context.after(zeroing.stop);
  const { move, says } = await visit(context, zeroing.url + link(PAWN, "play"));
  await move("c3c4q");
  await says("would have kept the result");
});

for (const [fen, plies] of /** @type {const} */ ([[LONG, 39], [SILVERMAN, 7]])) {
  test(`the proved line of ${fen} and its distances are kept while later searches are held back`, async (context) => {
    const { page, says, line, settled } = await visit(context, link(fen));
    await says(`${plies} plies with perfect play`);
    const proved = await line();
    const release = await holdSearches(page);
    for (let left = plies - 1; left > plies - 4; left--) {
      await page.keyboard.press("ArrowRight");
      await says(`${left} plies with perfect play`);
      assert.equal(await line(), proved);
    }
    release();
    await settled();
    assert.equal(await line(), proved);
    await holdSearches(page);
    for (let presses = 3; presses < plies; presses++) await page.keyboard.press("ArrowRight");
    await says("Checkmate");
    assert.equal(await line(), proved);
  });
}

test("the end of a search leaves the focus, the rows and the promotion dialog as they are", async (context) => {
  const user = await visit(context, link("k3/4/4/3K w"));
  const { page, square, says } = user;
  const rows = () =>
    page.locator("#moves .san").evaluateAll((all) => all.map((it) => [it.textContent, it.getBoundingClientRect().top]));
  let release = await beginSearch(user, SILVERMAN);
  await page.locator("#moves button").first().focus();
  await page.keyboard.press("ArrowDown");
  const before = await rows();
  release();
  await says("proved by search");
  assert.deepEqual(await rows(), before);
  await user.type("Enter");
  assert.ok((await user.line()).startsWith(`1. ${before[1][0]}`));

  release = await beginSearch(user, PAWN);
  for (const name of ["c3", "c4"]) await square(name).click();
  await page.keyboard.press("ArrowRight");
  release();
  await says("White mates in 2 moves");
  await page.keyboard.press("Enter");
  await page.getByRole("gridcell", { name: "c4, White rook" }).waitFor();
});

test("on a phone, the end of a search moves no row that is in sight", async (context) => {
  const user = await visit(context, link("k3/4/4/3K w"), PHONE);
  const release = await beginSearch(user, PAWN);
  const last = user.page.locator("#moves button").last();
  await last.scrollIntoViewIfNeeded();
  const look = async () => [await user.page.locator("#moves .san").allTextContents(), await last.boundingBox()];
  const before = await look();
  release();
  await user.says("White mates in 2 moves");
  assert.deepEqual(await look(), before);
});

test("a position too large for tables is searched, given up, and not offered Generate", async (context) => {
  const user = await visit(context, mixed.url + link("k4/5/5/5/4K w") + mixed.key);
  assert.ok(await user.button("Generate them now").isVisible());
  const release = await beginSearch(user, "kqbnr/ppppp/5/PPPPP/KQBNR w");
  await user.says("a search is trying to prove it");
  release();
  await user.says("a short search gave up");
  const text = await user.page.locator("main").innerText();
  assert.match(text, /minitb solve.*too large to make here/);
  assert.doesNotMatch(text, /years|generate/i);
});
