// Keeps the tasks' values and solve counts in an element current, and the reader's own rank and score, from
// the socket alone.

import { call } from "./api.js";
import { all, one } from "./dom.js";
import { catchUp, receive } from "./live.js";
import { keepConnected } from "./socket.js";
import { t } from "./text.js";

/** A page past the last has the tasks and no rows. */
const pageWithoutRows = 1_000_000;
const pollInterval = 10_000;

/** @param {HTMLElement} element */
export default function taskValues(element) {
  const [contest, view] = [document.body.dataset.contest, `view=${element.dataset.watches}`];
  let connected = false;
  const setConnected = (/** @type {boolean} */ now) => {
    connected = now;
    for (const pill of all(element, "[data-when=offline]")) pill.hidden = now;
  };
  keepConnected({
    path: () => `${contest}/standing?${view}`,
    patience: () => 3000,
    message: (message) => (message.type === "standing" ? show(element, message) : receive(message)),
    opened(again) {
      setConnected(true);
      if (again) catchUp();
    },
    closed: () => setConnected(false),
  });
  setInterval(async () => {
    if (connected || document.hidden) return;
    const page = await call("GET", `${contest}/board?page=${pageWithoutRows}&${view}`).catch(() => null);
    if (page && !connected) show(element, page);
  }, pollInterval);
}

/**
 * @param {HTMLElement} element
 * @param {import("./board-state.js").Values} standing
 */
function show(element, { frozen, tasks = [], own }) {
  for (const pill of all(element, "[data-when=frozen]")) pill.hidden = !frozen;
  for (const { label, value = 0, solves = 0 } of tasks) {
    for (const place of all(element, `[data-task="${label}"]`)) {
      for (const slot of all(place, "[data-value]")) slot.textContent = String(value);
      one(place, "[data-solves]").textContent = t("%d solves", solves);
    }
  }
  for (const [name, figure] of Object.entries(own ?? {})) {
    for (const slot of all(element, `[data-own-${name}]`))
      slot.textContent = name === "rank" && !figure ? "–" : String(figure);
  }
}
