// The preview of a roster, and what follows its import.

import { make } from "./dom.js";
import { showSaved } from "./forms.js";
import { listForm, previewTable } from "./list-form.js";
import { t } from "./text.js";

/**
 * @typedef {object} Change
 * @property {number} [line]
 * @property {string} name
 * @property {string} display_name
 * @property {string} [section]
 * @property {string} [email]
 * @property {string} [was]
 * @property {boolean} [shared]
 * @property {boolean} [tied]
 * @property {"create" | "add" | "change" | "missing" | "remove"} action
 */

/** @typedef {{added: number, changed: number, unchanged: number, removed: number, changes: Change[]}} Outcome */

/** What is shown before and after an import, whether of a file or of a learning platform's roster. */
export const rosterOutcome = {
  preview: (/** @type {Outcome} */ outcome) => ({
    nodes: [
      make("p", { class: "notice" }, summary(outcome)),
      ...sharingWarning(outcome),
      ...previewTable(outcome.changes.map(lineOf)),
    ],
    changes: outcome.added + outcome.changed + outcome.removed > 0,
  }),
  imported: (/** @type {Outcome} */ outcome) => showSaved(summary(outcome)),
};

/** @param {HTMLFormElement} form */
export default function roster(form) {
  listForm(form, rosterOutcome);
}

/** @param {Outcome} outcome */
function summary({ added, changed, removed, unchanged }) {
  return t("New: %d. Changed: %d. Taken out: %d. Unchanged: %d.", added, changed, removed, unchanged);
}

/** @param {Outcome} outcome */
function sharingWarning({ changes }) {
  const count = changes.filter((change) => change.shared).length;
  const warning = t(
    "Accounts that somebody else's list made: %d. That person may know their passwords, until an administrator's password link replaces them.",
    count,
  );
  return count > 0 ? [make("p", { class: "notice warn" }, warning)] : [];
}

/** @param {Change} change */
function lineOf(change) {
  const [tone, text] = {
    create: ["good", t("New account")],
    add: change.shared
      ? ["warn", t("Password may be known")]
      : ["info", t("Has an account, as %s", change.was ?? "")],
    change: [
      "warn",
      change.tied ? t("Takes the account of %s", change.was ?? "") : t("Was %s", change.was ?? ""),
    ],
    missing: ["", t("Not on the roster; stays")],
    remove: ["bad", t("Will be taken out")],
  }[change.action];
  return { cells: [change.line, change.name, change.display_name, change.section, change.email], tone, text };
}
