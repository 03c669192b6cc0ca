// Functions that run inside the page, whichever library drives the browser.

/** Resolves when the page has nothing left to do. @returns {Promise<void>} */
export function whenSettled() {
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  return new Promise((resolve, reject) => {
    const check = () => main.ariaBusy === "false" && resolve();
    new MutationObserver(check).observe(main, { attributeFilter: ["aria-busy"] });
    setTimeout(() => reject(new Error("the page is still busy after a minute")), 60_000);
    check();
  });
}

/** Goes back or forward within the page. @param {number} entries @returns {Promise<void>} */
export function travel(entries) {
  return new Promise((resolve) => {
    addEventListener("popstate", () => resolve(), { once: true });
    history.go(entries);
  });
}
