// The key of the person who started the server. It comes in the address that `serve` prints, and is
// taken out of it at once, so that a link to a position does not give it away.

const STORAGE_KEY = `minitb key ${location.pathname}`;

const keyInAddress = () => location.hash.match(/^#key=([\da-f]+)/)?.[1];

/** Empty for a visitor. */
export let ownerKey = keyInAddress() ?? "";

try {
  if (ownerKey) localStorage.setItem(STORAGE_KEY, ownerKey);
  else ownerKey = localStorage.getItem(STORAGE_KEY) ?? "";
} catch {
  // Where storage is switched off, the key lasts until a reload.
}
if (keyInAddress()) history.replaceState(null, "", location.pathname + location.search);

// An address that differs only in its fragment does not load the page again by itself.
window.addEventListener("popstate", (event) => {
  if (!keyInAddress()) return;
  event.stopImmediatePropagation();
  location.reload();
});
