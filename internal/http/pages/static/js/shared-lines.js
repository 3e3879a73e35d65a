// Marks the lines of a source whose numbers its data-lines holds.

import { all } from "./dom.js";

/** @param {HTMLElement} source */
export default function sharedLines(source) {
  const lines = all(source, ".line");
  for (const number of JSON.parse(source.dataset.lines ?? "[]")) lines[number - 1]?.classList.add("shared");
}
