// The preview of a list of teams, and the slips that follow its import.

import { make } from "./dom.js";
import { listForm, previewTable } from "./list-form.js";
import { presentSlips } from "./slips.js";
import { t } from "./text.js";

/**
 * @typedef {object} Listed
 * @property {"add" | "change" | "keep"} action
 * @property {string} name
 * @property {string} [organization]
 * @property {string[]} [groups]
 * @property {string} [location]
 * @property {string[]} [members]
 */

/** @typedef {import("./slips.js").Reply & {entrants: Listed[]}} Outcome */

/** @param {HTMLFormElement} form */
export default function teamList(form) {
  listForm(form, {
    preview(/** @type {Outcome} */ { added = 0, changed = 0, slips, entrants }) {
      const summary = t("New entrants: %d. Changed: %d. New accounts: %d.", added, changed, slips.length);
      // A list of judges changes something and yet names no entrant, so importing stays open.
      return {
        nodes: [make("p", { class: "notice" }, summary), ...previewTable(entrants.map(lineOf))],
        changes: true,
      };
    },
    imported: (outcome) => presentSlips(form, outcome),
  });
}

/** @param {Listed} entrant */
function lineOf({ action, name, members, organization, groups, location }) {
  const [tone, text] = {
    add: ["good", t("New entrant")],
    change: ["warn", t("Changed")],
    keep: ["", t("Unchanged")],
  }[action];
  return { cells: [name, members?.join(", "), organization, groups?.join(", "), location], tone, text };
}
