// The board on the screen: it draws a diagram, and reports what pointer and keyboard do on it.

import { squareName } from "./diagram.js";
import { html, pieceImage, svg } from "./dom.js";
import { drag } from "./drag.js";
import { pieceName } from "./words.js";

/** @import { Diagram } from "./diagram.js" */
/**
 * @typedef {object} Scene
 * @property {Diagram} diagram
 * @property {string[] | "any"} moves the moves on offer, in UCI
 * @property {(from: string, to: string | null) => void} move `to` is null off the board
 * @property {(square: string) => boolean} [press] takes a click before the board does
 * @property {(square: string, key: string) => boolean} [type] takes a key before the board does
 * @property {string} [last] the move that led here
 * @property {boolean} [check]
 */

/** @type {Record<string, [number, number]>} */
const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Board {
  flipped = false;
  #root;
  /** @type {Scene | undefined} */
  #scene;
  /** The names of the squares as they lie on the screen. @type {string[][]} */
  #rows = [];
  /** @type {Map<string, HTMLElement>} */
  #cells = new Map();
  #arrows = svg("svg", { class: "arrows", "aria-hidden": true });
  /** @type {string | null} */
  #selected = null;
  #dropped = false;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
  }

  /** @param {Scene} scene */
  show(scene) {
    const before = this.#scene;
    this.#scene = scene;
    this.#selected = null;
    this.#layOut(scene.diagram);
    for (const [square, cell] of this.#cells) {
      const letter = scene.diagram.pieces.get(square);
      cell.querySelector(".piece")?.remove();
      if (letter) cell.append(pieceImage(letter));
      cell.ariaLabel = letter ? `${square}, ${pieceName(letter)}` : square;
      cell.classList.toggle("movable", this.#canLeave(square));
      cell.classList.toggle("last", Boolean(scene.last?.includes(square)));
      cell.classList.toggle("check", Boolean(scene.check) && letter === (scene.diagram.turn === "w" ? "K" : "k"));
    }
    this.select(null);
    this.point(undefined);
    const [from, to] = [scene.last?.slice(0, 2) ?? "", scene.last?.slice(2, 4) ?? ""];
    if (before?.diagram.pieces.has(from) && !this.#dropped) this.#slide(from, to);
    this.#dropped = false;
  }

  /** Marks a piece and where it can go. @param {string | null} from */
  select(from) {
    this.#selected = from;
    for (const [square, cell] of this.#cells) {
      cell.ariaSelected = String(square === from);
      cell.classList.toggle("target", from !== null && this.#scene?.moves !== "any" && this.#offers(from + square));
    }
  }

  /** Draws an arrow for a move, or none. @param {string | undefined} uci */
  point(uci) {
    this.#arrows.replaceChildren();
    if (!uci) return;
    const [[x, y], [toX, toY]] = [this.#place(uci.slice(0, 2)), this.#place(uci.slice(2, 4))];
    const tip = Math.hypot(toX - x, toY - y) - 0.1;
    const neck = tip - 0.26;
    const points = `0.3,-0.05 ${neck},-0.05 ${neck},-0.16 ${tip},0 ${neck},0.16 ${neck},0.05 0.3,0.05`;
    const degrees = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
    this.#arrows.append(svg("polygon", { points, transform: `translate(${x + 0.5} ${y + 0.5}) rotate(${degrees})` }));
  }

  /** Makes new cells only for another size or view, so that the focus stays. @param {Diagram} diagram */
  #layOut({ files, ranks }) {
    const rows = Array.from({ length: ranks }, (_, y) =>
      Array.from({ length: files }, (_, x) =>
        this.flipped ? squareName(files - 1 - x, y) : squareName(x, ranks - 1 - y),
      ),
    );
    if (String(rows) === String(this.#rows)) return;
    const focused = [...this.#cells].find(([, cell]) => cell === document.activeElement)?.[0];
    this.#rows = rows;
    this.#cells.clear();
    this.#root.style.setProperty("--files", String(files));
    this.#root.style.setProperty("--ranks", String(ranks));
    this.#arrows.setAttribute("viewBox", `0 0 ${files} ${ranks}`);
    const lines = rows.map((row, y) =>
      html("div", { role: "row" }, ...row.map((square, x) => this.#cell(square, x === 0, y === ranks - 1))),
    );
    this.#root.replaceChildren(...lines, this.#arrows);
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
      if (this.#scene?.type) return;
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
    const moves = this.#scene?.moves ?? [];
    return moves === "any" || moves.some((uci) => uci.startsWith(start));
  }

  /** @param {string} square */
  #canLeave(square) {
    return Boolean(this.#scene?.diagram.pieces.has(square)) && this.#offers(square);
  }

  /** @param {string} square */
  #press(square) {
    if (this.#scene?.press?.(square)) return;
    const from = this.#selected;
    const moves = from !== null && from !== square && this.#offers(from + square);
    this.select(!moves && from !== square && this.#canLeave(square) ? square : null);
    if (moves) this.#scene?.move(from, square);
  }

  /** @param {PointerEvent} event @param {string} from @param {HTMLElement} cell */
  #grab(event, from, cell) {
    const letter = this.#scene?.diagram.pieces.get(from);
    if (!letter || !this.#canLeave(from)) return;
    drag(event, letter, {
      lift: () => {
        this.select(from);
        cell.classList.add("lifted");
      },
      drop: (to) => {
        cell.classList.remove("lifted");
        if (to === from) return;
        this.select(null);
        if (to === undefined || !this.#offers(from + (to ?? "-"))) return;
        this.#dropped = true;
        this.#scene?.move(from, to);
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
      return this.#scene?.type?.(square, key) ?? false;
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
