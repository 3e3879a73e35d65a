// The preview of a list of teams, and the slips that follow its import.

import { call } from "./api.js";
import { make, one } from "./dom.js";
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
  follow(form);
  form.addEventListener("submit", () => setTimeout(() => follow(form), pause));
}

const pause = 1000;

/**
 * Shows how far a long import has come, and its outcome if the request for it was broken off.
 *
 * @param {HTMLFormElement} form
 */
async function follow(form) {
  const { state, done, total, outcome, failure } = await call("GET", form.dataset.path ?? "").catch(() => ({
    state: "running",
  }));
  if (!form.isConnected) return;
  const place = one(form, "[data-progress]");
  if (state === "running") setTimeout(() => follow(form), pause);
  if (total) {
    const text = t(
      "Passwords stored: %d of %d. The import goes on if you leave this page.",
      done ?? 0,
      total,
    );
    place.replaceChildren(make("progress", { value: done ?? 0, max: total, "aria-label": text }), text);
  } else if (outcome) {
    const show = make("button", { type: "button", class: "primary" }, t("Show the slips"));
    show.addEventListener("click", () => presentSlips(form, outcome));
    place.replaceChildren(make("span", { class: "grow" }, t("Your last import has ended.")), show);
  } else {
    place.replaceChildren(failure ?? "");
  }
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
