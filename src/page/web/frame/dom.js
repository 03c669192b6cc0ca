// Building elements. Strings always become text nodes, so nothing that a user types is ever markup.

const SVG = "http://www.w3.org/2000/svg";

/** @typedef {Record<string, string | number | boolean>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Node[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS(SVG, tag), attributes, children);
}

/**
 * @param {Attributes} attributes
 * @param {() => void} press
 * @param {(Node | string)[]} children
 */
export function button(attributes, press, ...children) {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", press);
  return element;
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** An input or a select. @param {string} id */
export function field(id) {
  return /** @type {HTMLInputElement | HTMLSelectElement} */ (byId(id));
}

/** Greys a button out. Unlike `disabled`, this leaves it the focus. @param {string} id @param {boolean} on */
export function enable(id, on) {
  byId(id).setAttribute("aria-disabled", String(!on));
}

/** Does something when a button is pressed, unless it is greyed out. @param {string} id @param {() => void} press */
export function onPress(id, press) {
  byId(id).addEventListener("click", () => byId(id).ariaDisabled === "true" || press());
}

/** Makes a double click count once, where the second click would meet something new. @param {HTMLElement} area */
export function ignoreSecondClicks(area) {
  const ignore = (/** @type {MouseEvent} */ click) => {
    if (click.detail < 2) return;
    click.preventDefault();
    click.stopImmediatePropagation();
  };
  area.addEventListener("click", ignore, { capture: true });
}

/** A message, with what stands between backticks set as code. @param {string} text */
export function prose(text) {
  return html("span", {}, ...text.split("`").map((part, place) => (place % 2 === 1 ? html("code", {}, part) : part)));
}

/** Fills an element with a message, or hides it if there is none. @param {string} id @param {string} text */
export function tell(id, text) {
  byId(id).hidden = !text;
  byId(id).replaceChildren(prose(text));
}
