// Back and reload in Firefox.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launchFirefox, NO_FIREFOX, traveller } from "../support/firefox.js";
import { HISTORY_TESTS } from "../support/history.js";
import { serve } from "../support/site.js";

test("in Firefox", { skip: NO_FIREFOX }, async (suite) => {
  const site = await serve(["--men 3"]);
  suite.after(site.stop);
  const browser = await launchFirefox();
  suite.after(() => browser.close());
  for (const [name, run] of Object.entries(HISTORY_TESTS)) {
    await suite.test(name, async () => {
      const page = await browser.newPage();
      /** @type {unknown[]} */
      const errors = [];
      page.on("pageerror", (error) => errors.push(error));
      const user = traveller(page, site.url);
      await user.open("");
      await run(user);
      assert.deepEqual(errors, []);
    });
  }
});
