// Moves each comment of a file beneath its line.

import { all } from "./dom.js";

/** @param {HTMLElement} source */
export default function lineComments(source) {
  const lines = all(source, ".line");
  for (const comment of all(source, ".line-comment").reverse()) {
    lines[Number(comment.dataset.line) - 1]?.after(comment);
  }
}
