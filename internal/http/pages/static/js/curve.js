// Plots the curve that a task's form describes. The server computes it, so it is the board's own.

import { call } from "./api.js";
import { all, one } from "./dom.js";
import { plotIn } from "./plot.js";
import { t } from "./text.js";

/** A decay means something else to each curve. */
const usualDecay = { reciprocal: 0.1, static: 0, linear: 10, parabolic: 30, exponential: 10 };

/** @param {HTMLElement} element */
export default function curve(element) {
  const [kind, initial, minimum, decay] = /** @type {HTMLInputElement[]} */ (all(element, "[name]"));
  const summary = one(element, "output");
  /** @type {ReturnType<typeof plotIn> | undefined} */
  let plot;
  let latest = 0;
  const redraw = async () => {
    minimum.disabled = decay.disabled = kind.value === "static";
    const query = new URLSearchParams({ curve: kind.value });
    for (const field of [initial, minimum, decay]) query.set(field.name.split(".")[1], field.value || "0");
    const turn = ++latest;
    plot ??= plotIn(one(element, "[data-plot]"), 140);
    const [draw, reply] = await Promise.all([plot, call("GET", `/curve?${query}`).catch((error) => error)]);
    if (turn !== latest) return;
    const { values, message } = reply;
    summary.textContent =
      message ?? t("Worth %s at one solve, %s at 10 and %s at 100.", values[1], values[10], values[100]);
    if (values)
      draw({ across: t("Solves"), xs: [...values.keys()], lines: [{ label: t("Points"), ys: values }] });
  };
  kind.addEventListener("input", () => {
    decay.value = String(usualDecay[/** @type {keyof typeof usualDecay} */ (kind.value)]);
  });
  element.addEventListener("input", redraw);
  kind.addEventListener("refill", () => plot && queueMicrotask(redraw));
  // A page may hold the form of every task, each in a closed dialog.
  const appears = new ResizeObserver(() => {
    if (element.offsetWidth === 0) return;
    appears.disconnect();
    redraw();
  });
  appears.observe(element);
}
