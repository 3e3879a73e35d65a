// Shows what an import from CTFd or of challenge.yml files took, left out and assumed.

import { make, one } from "./dom.js";
import { refreshPage } from "./live.js";
import { t } from "./text.js";

/** @typedef {{path: string, updated: boolean, warnings?: string[]}} Synced */

/** @param {HTMLFormElement} form */
export default function importReport(form) {
  form.addEventListener("reply", (event) => {
    event.preventDefault();
    const reply = /** @type {CustomEvent} */ (event).detail;
    /** @type {Synced[]} */
    const challenges = reply.challenges ?? [];
    const updated = challenges.filter((challenge) => challenge.updated).length;
    const summary = reply.slug
      ? make(
          "a",
          { href: `/contests/${reply.slug}/board` },
          t(
            "Imported %d tasks, %d entrants and %d submissions.",
            reply.tasks,
            reply.entrants,
            reply.submissions,
          ),
        )
      : t("Challenges added: %d. Updated: %d.", challenges.length - updated, updated);
    /** @type {string[]} */
    const warnings =
      reply.warnings ??
      challenges.flatMap(({ path, warnings = [] }) => warnings.map((text) => `${path}: ${text}`));
    const notes = warnings.map((text) => make("p", {}, text));
    one(form, "[data-report]").replaceChildren(
      make("p", { class: "notice good" }, summary),
      ...(reply.refused ?? []).map((/** @type {string} */ text) => make("p", { class: "notice bad" }, text)),
      notes.length > 0
        ? make(
            "details",
            { class: "notice warn" },
            make("summary", {}, t("Warnings: %d", notes.length)),
            ...notes,
          )
        : "",
    );
    refreshPage();
  });
}
