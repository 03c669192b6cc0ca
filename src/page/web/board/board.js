// The board on the screen: it draws a diagram, and reports what pointer and keyboard do on it.

import { Arrow } from "./arrow.js";
import { squareName, write } from "./diagram.js";
import { html } from "../frame/dom.js";
import { drag } from "./drag.js";
import { pieceImage } from "./pieces.js";
import { pieceName } from "../frame/words.js";

/** @import { Diagram } from "./diagram.js" */
/**
 * @typedef {object} Display
 * @property {Diagram} diagram
 * @property {boolean} flipped whether Black is at the bottom
 * @property {string[] | "any"} moves the moves on offer, in UCI
 * @property {(from: string, to: string | null) => void} move `to` is null off the board
 * @property {(square: string) => boolean} [press] takes a click before the board does
 * @property {(square: string, key: string) => boolean} [type] takes a key before the board does
 * @property {string} [last] the move that led here
 * @property {string[]} [alarms] the squares of a king in check, or of men that break a rule
 */

/** @type {Record<string, [number, number]>} */
const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Board {
  #root;
  /** @type {Display | undefined} */
  #display;
  /** The names of the squares as they lie on the screen. @type {string[][]} */
  #rows = [];
  /** @type {Map<string, HTMLElement>} */
  #cells = new Map();
  #arrow = new Arrow();
  /** @type {string | null} */
  #selected = null;
  #dropped = false;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
  }

  /** @param {Display} display */
  show(display) {
    const before = this.#display;
    this.#display = display;
    this.#layOut(display);
    for (const [square, cell] of this.#cells) {
      const letter = display.diagram.pieces.get(square);
      const label = letter ? `${square}, ${pieceName(letter)}` : square;
      if (cell.ariaLabel !== label) {
        cell.ariaLabel = label;
        cell.querySelector(".piece")?.remove();
        if (letter) cell.append(pieceImage(letter));
      }
      cell.classList.toggle("movable", this.#canLeave(square));
      cell.classList.toggle("last", Boolean(display.last?.includes(square)));
      cell.classList.toggle("alarm", Boolean(display.alarms?.includes(square)));
    }
    // A late answer about the same diagram must not take a piece out of the user's hand.
    const isSame = before !== undefined && write(before.diagram) === write(display.diagram);
    this.select(isSame && this.#selected && this.#canLeave(this.#selected) ? this.#selected : null);
    this.point(undefined);
    const [from, to] = [display.last?.slice(0, 2) ?? "", display.last?.slice(2, 4) ?? ""];
    if (before?.diagram.pieces.has(from) && !this.#dropped) this.#slide(from, to);
    this.#dropped = false;
  }

  /** Marks a piece and where it can go. @param {string | null} from */
  select(from) {
    this.#selected = from;
    for (const [square, cell] of this.#cells) {
      cell.ariaSelected = String(square === from);
      cell.classList.toggle("target", from !== null && this.#display?.moves !== "any" && this.#offers(from + square));
    }
  }

  /** Draws an arrow for a move, or none. @param {string | undefined} uci */
  point(uci) {
    if (uci) this.#arrow.show(this.#place(uci.slice(0, 2)), this.#place(uci.slice(2, 4)));
    else this.#arrow.hide();
  }

  /** Makes new cells only for another size or view, so that the focus stays. @param {Display} display */
  #layOut({ diagram: { files, ranks }, flipped }) {
    const rows = Array.from({ length: ranks }, (_, y) =>
      Array.from({ length: files }, (_, x) => (flipped ? squareName(files - 1 - x, y) : squareName(x, ranks - 1 - y))),
    );
    if (String(rows) === String(this.#rows)) return;
    const focused = [...this.#cells].find(([, cell]) => cell === document.activeElement)?.[0];
    this.#rows = rows;
    this.#cells.clear();
    this.#root.style.setProperty("--files", String(files));
    this.#root.style.setProperty("--ranks", String(ranks));
    this.#arrow.fit(files, ranks);
    const lines = rows.map((row, y) =>
      html("div", { role: "row" }, ...row.map((square, x) => this.#cell(square, x === 0, y === ranks - 1))),
    );
    this.#root.replaceChildren(...lines, this.#arrow.element);
    if (focused) this.#cells.get(focused)?.focus();
  }

  /** @param {string} square @param {boolean} leftmost @param {boolean} lowest */
  #cell(square, leftmost, lowest) {
    const dark = (square.charCodeAt(0) + square.charCodeAt(1)) % 2 === 0;
    const cell = html("div", { class: dark ? "square dark" : "square", role: "gridcell", "data-square": square });
    cell.tabIndex = leftmost && lowest ? 0 : -1;
    if (leftmost) cell.append(html("span", { class: "rank" }, square[1]));
    if (lowest) cell.append(html("span", { class: "file" }, square[0]));
    cell.addEventListener("focus", () => this.#cells.forEach((any) => (any.tabIndex = any === cell ? 0 : -1)));
    // Without the focus, the arrow keys go on stepping through the line after a move by mouse.
    cell.addEventListener("mousedown", (event) => {
      if (this.#display?.type) return;
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    });
    cell.addEventListener("pointerdown", (event) => this.#grab(event, square, cell));
    cell.addEventListener("click", () => this.#press(square));
    cell.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || !this.#key(square, event.key)) return;
      event.preventDefault();
      event.stopPropagation();
    });
    this.#cells.set(square, cell);
    return cell;
  }

  /** The column and row of a square on the screen. @param {string} square */
  #place(square) {
    const y = this.#rows.findIndex((row) => row.includes(square));
    return [this.#rows[y].indexOf(square), y];
  }

  /** @param {string} start the first squares of a move */
  #offers(start) {
    const moves = this.#display?.moves ?? [];
    return moves === "any" || moves.some((uci) => uci.startsWith(start));
  }

  /** @param {string} square */
  #canLeave(square) {
    return Boolean(this.#display?.diagram.pieces.has(square)) && this.#offers(square);
  }

  /** @param {string} square */
  #press(square) {
    if (this.#display?.press?.(square)) return;
    const from = this.#selected;
    const moves = from !== null && from !== square && this.#offers(from + square);
    this.select(!moves && from !== square && this.#canLeave(square) ? square : null);
    if (moves) this.#display?.move(from, square);
  }

  /** @param {PointerEvent} event @param {string} from @param {HTMLElement} cell */
  #grab(event, from, cell) {
    const letter = this.#canLeave(from) ? this.#display?.diagram.pieces.get(from) : undefined;
    const selected = this.#selected;
    drag(event, cell, letter, {
      tap: () => {
        this.select(selected);
        this.#press(from);
      },
      lift: () => this.select(from),
      drop: (to) => {
        this.select(null);
        if (to === undefined || !this.#offers(from + (to ?? "-"))) return;
        this.#dropped = true;
        this.#display?.move(from, to);
      },
    });
  }

  /** @param {string} square @param {string} key @returns {boolean} whether the key meant anything */
  #key(square, key) {
    if (key in ARROW_KEYS) {
      const [[x, y], [right, down]] = [this.#place(square), ARROW_KEYS[key]];
      this.#cells.get(this.#rows[y + down]?.[x + right])?.focus();
    } else if (key === "Enter" || key === " ") {
      this.#press(square);
    } else if (key === "Escape") {
      this.select(null);
    } else {
      return this.#display?.type?.(square, key) ?? false;
    }
    return true;
  }

  /** @param {string} from @param {string} to */
  #slide(from, to) {
    const cell = this.#cells.get(to);
    if (!cell || matchMedia("(prefers-reduced-motion)").matches) return;
    const [[x, y], [toX, toY]] = [this.#place(from), this.#place(to)];
    const translate = [`${(x - toX) * cell.clientWidth}px ${(y - toY) * cell.clientHeight}px`, "0 0"];
    cell.querySelector(".piece")?.animate({ translate }, { duration: 160, easing: "ease-out" });
  }
}
