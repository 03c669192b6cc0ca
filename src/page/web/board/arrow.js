// The arrow that shows a move on the board.

import { svg } from "../frame/dom.js";

export class Arrow {
  /** Lies over the board, with a square as its unit. */
  element = svg("svg", { class: "arrow", "aria-hidden": true });

  /** @param {number} files @param {number} ranks */
  fit(files, ranks) {
    this.element.setAttribute("viewBox", `0 0 ${files} ${ranks}`);
  }

  /** @param {number[]} from @param {number[]} to each a column and a row on the screen */
  show([x, y], [toX, toY]) {
    const tip = Math.hypot(toX - x, toY - y) - 0.1;
    const neck = tip - 0.26;
    const points = `0.3,-0.05 ${neck},-0.05 ${neck},-0.16 ${tip},0 ${neck},0.16 ${neck},0.05 0.3,0.05`;
    const degrees = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
    const transform = `translate(${x + 0.5} ${y + 0.5}) rotate(${degrees})`;
    this.element.replaceChildren(svg("polygon", { points, transform }));
  }

  hide() {
    this.element.replaceChildren();
  }
}
