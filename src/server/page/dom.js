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

/**
 * Replaces an element's children. If one of its buttons had the focus, the button that is now in
 * that place gets it, or the first one with `restart`.
 * @param {HTMLElement} parent
 * @param {Node[]} children
 */
export function refill(parent, children, restart = false) {
  const place = [...parent.querySelectorAll("button")].findIndex((old) => old === document.activeElement);
  parent.replaceChildren(...children);
  if (place >= 0) parent.querySelectorAll("button")[restart ? 0 : place]?.focus();
}

/** A message, with what stands between backticks set as code. @param {string} text */
export function prose(text) {
  return html("span", {}, ...text.split("`").map((part, place) => (place % 2 === 1 ? html("code", {}, part) : part)));
}

/** The picture of a piece. @param {string} letter as in FEN */
export function pieceImage(letter) {
  const role = letter.toLowerCase();
  const attributes = { class: `piece ${role === letter ? "black" : "white"}`, "aria-hidden": true };
  return svg("svg", { viewBox: "0 0 100 100", ...attributes }, svg("use", { href: `page/pieces.svg#${role}` }));
}
