// Shows what a rebuild of the board found.

import { make, one } from "./dom.js";
import { t } from "./text.js";

/**
 * @typedef {object} Report
 * @property {number} submissions
 * @property {number} found
 * @property {number} unrepaired
 * @property {{subject: string, id?: number, ledger: unknown, stored: unknown, repaired: boolean}[]} differences
 * @property {{name: string, served?: {rank: number}, rebuilt?: {rank: number}}[]} rows
 */

/** @param {HTMLElement} form */
export default function rebuild(form) {
  form.addEventListener("reply", (event) => {
    event.preventDefault();
    one(form, "[data-report]").replaceChildren(
      ...describe(/** @type {CustomEvent<Report>} */ (event).detail),
    );
  });
}

/** @param {Report} report */
function describe({ submissions, found, unrepaired, differences, rows }) {
  if (found + rows.length === 0)
    return [make("p", { class: "notice good" }, t("No differences. Submissions scored: %d.", submissions))];
  const lines = [
    ...differences.map(({ subject, id, ledger, stored, repaired }) => {
      return `${repaired ? "✓" : "✕"} ${subject} ${id ?? ""}: ${JSON.stringify(ledger)} → ${JSON.stringify(stored)}`;
    }),
    ...rows.map(({ name, served, rebuilt }) => `${name}: #${served?.rank ?? "–"} → #${rebuilt?.rank ?? "–"}`),
  ];
  const summary = t("Differences: %d. Not repaired: %d. Rows changed: %d.", found, unrepaired, rows.length);
  return [
    make("p", { class: `notice ${unrepaired ? "bad" : "warn"}` }, summary),
    make("pre", { class: "output" }, lines.join("\n")),
  ];
}
