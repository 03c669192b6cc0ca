// The keyboard's focus: a group of buttons is one Tab stop, and a redraw never drops the focus.

/** @type {Record<string, number>} */
const VERTICAL = { ArrowUp: -1, ArrowDown: 1 };
/** @type {Record<string, number>} */
const HORIZONTAL = { ArrowLeft: -1, ArrowRight: 1 };
/** Where the focus goes when its element has gone: the first of these that can be seen. */
const REFUGES = ["#verdict", "#modes [aria-current=true]", "#modes button"];

/** @param {Element} group */
const buttonsOf = (group) => [...group.querySelectorAll("button")].filter((it) => !it.disabled && !it.hidden);

/** @param {Element} group @param {EventTarget | null | undefined} stop */
function setStop(group, stop) {
  for (const button of group.querySelectorAll("button")) button.tabIndex = button === stop ? 0 : -1;
}

/** The button a row up or down in a table. @param {HTMLTableCellElement} cell @param {number} step */
function acrossRows(cell, step) {
  const row = step < 0 ? cell.parentElement?.previousElementSibling : cell.parentElement?.nextElementSibling;
  return row?.children[cell.cellIndex].querySelector("button") ?? row?.querySelector("button");
}

/**
 * Lets the arrow keys move among a group's buttons.
 * @param {HTMLElement} group
 * @param {"all arrows" | "up and down"} keys left and right may be needed to step through the line
 */
export function rove(group, keys) {
  const steps = keys === "all arrows" ? { ...VERTICAL, ...HORIZONTAL } : VERTICAL;
  group.addEventListener("focusin", ({ target }) => target instanceof HTMLButtonElement && setStop(group, target));
  group.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (!(key in steps) || event.altKey || event.metaKey || !(target instanceof HTMLButtonElement)) return;
    event.preventDefault();
    event.stopPropagation();
    const buttons = buttonsOf(group);
    const cell = key in VERTICAL && target.closest("th, td");
    if (cell instanceof HTMLTableCellElement) acrossRows(cell, steps[key])?.focus();
    else buttons[buttons.indexOf(target) + steps[key]]?.focus();
  });
}

/**
 * Gives a group these children, without touching those that are already in their place. If that takes
 * the focus away, its new Tab stop gets it.
 * @param {HTMLElement} group
 * @param {Element[]} children
 * @param {number} [stop] which button is the Tab stop; the same as before unless given
 */
export function refill(group, children, stop = buttonsOf(group).findIndex(({ tabIndex }) => tabIndex === 0)) {
  const hadFocus = group.contains(document.activeElement);
  for (const old of [...group.children]) if (!children.includes(old)) old.remove();
  for (const [place, child] of children.entries()) {
    if (group.children[place] !== child) group.insertBefore(child, group.children[place]);
  }
  const buttons = buttonsOf(group);
  const button = buttons[stop] ?? buttons.at(0);
  setStop(group, button);
  if (hadFocus) button?.focus({ preventScroll: true });
}

/**
 * Changes the page, and finds the focus a new home if the change removes or hides its element.
 * @param {() => void} change
 */
export function keepingFocus(change) {
  const hadFocus = document.activeElement !== document.body;
  change();
  const focused = document.activeElement;
  if (!hadFocus || (focused !== document.body && focused?.checkVisibility())) return;
  const refuge = REFUGES.map((selector) => document.querySelector(selector)).find((it) => it?.checkVisibility());
  if (refuge instanceof HTMLElement) refuge.focus({ preventScroll: true });
}
