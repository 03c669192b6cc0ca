// A bar for each distance to mate, on a logarithmic scale.

import { button, byId, html } from "./dom.js";
import { count, movesIn, pliesIn } from "./words.js";

const NOTE = "Positions by moves to mate, on a logarithmic scale. Choose a bar to see one of them.";
const compact = new Intl.NumberFormat("en", { notation: "compact" });
const root = byId("histogram");

root.addEventListener("keydown", (event) => {
  const bars = [...root.querySelectorAll("button")].filter((bar) => !bar.disabled);
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step) bars[bars.findIndex((bar) => bar === event.target) + step]?.focus();
});
root.addEventListener("pointerleave", () => (byId("histogram-note").textContent = NOTE));

/**
 * @param {number[]} histogram positions by plies: losses at even places, wins at odd ones
 * @param {(plies: number) => void} choose
 */
export function drawHistogram(histogram, choose) {
  const decades = Math.ceil(Math.log10(Math.max(10, ...histogram)));
  // The scale starts below 1, so that a single position still has a bar.
  const height = (/** @type {number} */ positions) => `${(100 * (Math.log10(positions) + 0.3)) / (decades + 0.3)}%`;
  const levels = Array.from({ length: decades + 1 }, (_, power) => {
    const level = html("div", { class: "level" }, html("span", {}, compact.format(10 ** power)));
    level.style.bottom = height(10 ** power);
    return level;
  });
  const movesPerTick = [1, 2, 5, 10].find((moves) => histogram.length <= 24 * moves) ?? 20;
  const bars = histogram.map((positions, plies) => {
    const wins = plies % 2 === 1;
    const distance = `in ${movesIn(plies)} (${pliesIn(plies)})`;
    const fate = plies === 0 ? "is checkmated" : `${wins ? "mates" : "is mated"} ${distance}`;
    const label = `Side to move ${fate}: ${count(positions, "position")}`;
    const fill = html("i", { class: wins ? "win" : "loss" });
    fill.style.height = positions > 0 ? height(positions) : "0";
    const bar = button({ "aria-label": label, tabindex: -1 }, () => choose(plies), fill);
    bar.disabled = positions === 0;
    const moves = Math.ceil(plies / 2);
    if (wins && moves % movesPerTick === 0) bar.append(html("span", { class: "tick" }, String(moves)));
    for (const type of ["pointerenter", "focus"]) {
      bar.addEventListener(type, () => (byId("histogram-note").textContent = label));
    }
    return bar;
  });
  bars.find((bar) => !bar.disabled)?.setAttribute("tabindex", "0");
  root.replaceChildren(...levels, ...bars);
  byId("histogram-note").textContent = bars.length > 0 ? NOTE : "There are no mates here.";
}
