// Draws lines with uPlot, in the page's colours and as wide as their element.

import { library } from "./dom.js";

/** The colours of the lines, which tell apart on a light and on a dark ground. */
const colours = [
  "#545ee0",
  "#e5484d",
  "#30a46c",
  "#f76b15",
  "#00a2c7",
  "#e93d82",
  "#8e4ec6",
  "#c2a000",
  "#ad7f58",
  "#8b8d98",
];

/**
 * @typedef {object} Lines
 * @property {string} across What the x axis counts. It is empty for time, in Unix seconds.
 * @property {number[]} xs
 * @property {{label: string, ys: number[]}[]} lines
 */

/** @type {(plot: unknown, labels: string[] | null) => number} Room for the longest label, and for the ticks. */
const widthOfLabels = (_plot, labels) =>
  20 + 7.5 * Math.max(3, ...(labels ?? []).map((label) => label.length));

/**
 * @param {HTMLElement} element
 * @param {number} height
 * @returns {Promise<(lines: Lines) => void>} Draws in place of what was there. A build without uPlot draws nothing.
 */
export async function plotIn(element, height) {
  /** @type {typeof import("../../bundled/uplot.js") | null} */
  const loaded = await library("uplot");
  if (!loaded) {
    element.hidden = true;
    return () => {};
  }
  const { uPlot } = loaded;
  /** @type {InstanceType<typeof uPlot> | undefined} */
  let plot;
  let labels = "";
  let width = 300;
  new ResizeObserver(([{ contentRect }]) => {
    width = contentRect.width || width;
    plot?.setSize({ width, height });
  }).observe(element);
  const faint = { stroke: "#8b8d9826", width: 1 };
  const axis = { stroke: () => getComputedStyle(element).color, grid: faint, ticks: faint };
  const clock = new Intl.DateTimeFormat(undefined, { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
  const day = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });
  /** @type {(plot: unknown, ticks: number[], axis: number, space: number, step: number) => string[]} */
  const times = (_plot, ticks, _axis, _space, step) =>
    ticks.map((tick) => {
      if (step < 60) return new Date(tick * 1000).toTimeString().slice(0, 8);
      return (step < 86_400 ? clock : day).format(tick * 1000);
    });

  return ({ across, xs, lines }) => {
    const data = /** @type {[number[], ...number[][]]} */ ([xs, ...lines.map((line) => line.ys)]);
    const drawn = labels;
    labels = JSON.stringify(lines.map((line) => line.label));
    if (plot && drawn === labels) return plot.setData(data);
    plot?.destroy();
    const paths = across ? undefined : uPlot.paths.stepped?.({ align: 1 });
    const series = lines.map(({ label }, index) => ({
      label,
      paths,
      stroke: colours[index],
      width: 2,
      points: { show: false },
    }));
    plot = new uPlot(
      {
        width,
        height,
        scales: {
          x: { time: !across },
          y: { range: (_plot, low, high) => [Math.min(0, low), Math.max(1, high * 1.05)] },
        },
        axes: [
          { ...axis, size: 28, space: 70, ...(across ? {} : { values: times }) },
          { ...axis, size: widthOfLabels },
        ],
        series: [{ label: across }, ...series],
        legend: { live: !!across, show: !!across || lines.length > 1 },
        cursor: { y: false, drag: { x: false } },
      },
      data,
      element,
    );
  };
}
