// A bar for each distance and result, on a logarithmic scale. The style stands them up or lays them down.

import { button, byId, html } from "../frame/dom.js";
import { refill, rove } from "../frame/focus.js";
import { count, METRICS, movesIn, pliesIn } from "../frame/words.js";

/** @import { Bar } from "../state/api.js" */

const compact = new Intl.NumberFormat("en", { notation: "compact" });
const root = byId("histogram");
/** What stands below it while no bar is pointed at. */
let note = "";

rove(root, "all arrows");
root.addEventListener("pointerleave", () => (byId("histogram-note").textContent = note));

/** A bar's fate in full and in short. Only DTM counts in moves. @param {Bar} bar @param {string} metric */
function fateOf({ plies, wins }, metric) {
  if (plies === 0) return ["is checkmated", "Checkmated"];
  if (metric !== "dtm") {
    const full = `${wins ? "wins" : "loses"}, with ${METRICS[metric].end} in ${pliesIn(plies)}`;
    return [full, `${wins ? "Won" : "Lost"} in ${plies}`];
  }
  const full = `${wins ? "mates" : "is mated"} in ${movesIn(plies)} (${pliesIn(plies)})`;
  return [full, `${wins ? "Mates" : "Mated"} in ${Math.ceil(plies / 2)}`];
}

/** @param {Bar} bar @param {string} metric @param {() => void} choose */
function barButton(bar, metric, choose) {
  const { wins, positions } = bar;
  const [fate, caption] = fateOf(bar, metric);
  const label = `Side to move ${fate}: ${count(positions, "position")}`;
  const element = button(
    { "aria-label": label },
    choose,
    html("span", { class: "fate" }, caption),
    html("span", { class: "track" }, html("i", { class: wins ? "win" : "loss" })),
    html("span", { class: "amount" }, positions.toLocaleString("en")),
  );
  element.disabled = positions === 0;
  for (const type of ["pointerenter", "focus"]) {
    element.addEventListener(type, () => (byId("histogram-note").textContent = label));
  }
  return element;
}

/** @param {Bar[]} histogram @param {string} metric @param {(bar: Bar) => void} choose */
export function drawHistogram(histogram, metric, choose) {
  const decades = Math.ceil(Math.log10(Math.max(10, ...histogram.map(({ positions }) => positions))));
  // The scale starts below 1, so that a single position still has a bar.
  const size = (/** @type {number} */ positions) => `${(100 * (Math.log10(positions) + 0.3)) / (decades + 0.3)}%`;
  const levels = Array.from({ length: decades + 1 }, (_, power) => {
    const level = html("div", { class: "level" }, html("span", {}, compact.format(10 ** power)));
    level.style.bottom = size(10 ** power);
    return level;
  });
  const length = (histogram.at(-1)?.plies ?? -1) + 1;
  const step = [1, 2, 5, 10].find((units) => length <= 24 * units) ?? 20;
  const bars = Array.from({ length }, (_, plies) => {
    const found = histogram.filter((bar) => bar.plies === plies);
    const elements = (found.length > 0 ? found : [{ plies, wins: false, positions: 0 }]).map((bar) => {
      const element = barButton(bar, metric, () => choose(bar));
      element.style.setProperty("--size", bar.positions > 0 ? size(bar.positions) : "0");
      return element;
    });
    const tick = metric === "dtm" ? (plies + 1) / 2 : plies;
    if (tick % step === 0) elements[0].append(html("span", { class: "tick" }, String(tick)));
    return elements;
  });
  refill(root, [...levels, ...bars.flat()]);
  root.hidden = byId("legend").hidden = length === 0;
  const unit = `${metric === "dtm" ? "moves" : "plies"} to ${METRICS[metric].end}`;
  const none = metric === "wdl" ? "WDL tables have results only. Distances need tables of another metric." : "";
  const usual = `Positions by ${unit}, on a logarithmic scale. Choose a bar to see one of them.`;
  note = length > 0 ? usual : none || "There are no mates here.";
  byId("histogram-note").textContent = note;
}
