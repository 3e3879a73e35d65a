// Keeps the values and solve counts of the tasks in an element current, from the board's socket alone.

import { watchBoard } from "./board-watch.js";
import { all, one } from "./dom.js";
import { t } from "./text.js";

/** A page past the last has the tasks and no rows. */
const pageWithoutRows = 1_000_000;

/** @param {HTMLElement} element It gets the event "repriced" after each change. */
export default function taskValues(element) {
  watchBoard(element, `page=${pageWithoutRows}&view=${element.dataset.watches}`, ({ tasks }) => {
    for (const { label, value, solves } of tasks) {
      for (const place of all(element, `[data-task="${label}"]`)) {
        for (const slot of all(place, "[data-value]")) slot.textContent = String(value);
        one(place, "[data-solves]").textContent = t("%d solves", solves);
      }
    }
    element.dispatchEvent(new Event("repriced"));
  });
}
