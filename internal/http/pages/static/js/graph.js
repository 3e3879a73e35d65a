// Score over time: of the series in data-series, or of the best ten of the board around it.

import { followBoard } from "./board-watch.js";
import { plotIn } from "./plot.js";

/** @typedef {{name: string, points: {at: string, score: number}[]}} Series */

/** @param {HTMLElement} element */
export default async function graph(element) {
  const draw = await plotIn(element, 220);
  if (element.dataset.series) return draw(linesOf(JSON.parse(element.dataset.series)));
  followBoard(
    element,
    "graph",
    (page) => String(page.version),
    (reply) => draw(linesOf(reply.series)),
  );
}

/**
 * Every line starts at zero a little before the first gain of any, and runs a little past the last.
 *
 * @param {Series[]} all
 * @returns {import("./plot.js").Lines}
 */
function linesOf(all) {
  const series = all.filter(({ points }) => points.length > 0);
  const seconds = (/** @type {{at: string}} */ point) => Date.parse(point.at) / 1000;
  const moments = [...new Set(series.flatMap(({ points }) => points.map(seconds)))].sort((a, b) => a - b);
  const first = moments[0] ?? Date.now() / 1000;
  const last = moments.at(-1) ?? first;
  const margin = Math.max(5, (last - first) / 40);
  const xs = [first - margin, ...moments, last + margin];
  const lines = series.map(({ name, points }) => {
    let passed = 0;
    const ys = xs.map((x) => {
      while (passed < points.length && seconds(points[passed]) <= x) passed++;
      return points[passed - 1]?.score ?? 0;
    });
    return { label: name, ys };
  });
  return { across: "", xs, lines };
}
