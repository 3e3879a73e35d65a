// Says what an import has brought, with all that it could not honour.

import { make } from "./dom.js";
import { t } from "./text.js";
import { carryToast } from "./toast.js";

/** @typedef {{slug: string, title: string, warnings?: string[]}} Imported */

/** @param {HTMLFormElement} form */
export default function imported(form) {
  form.addEventListener("reply", (event) => {
    event.preventDefault();
    /** @type {Imported[]} */
    const problems = /** @type {CustomEvent} */ (event).detail.problems;
    if (problems.length > 1) {
      form.append(
        make("p", { class: "notice good" }, t("Problems imported: %d.", problems.length)),
        make("ul", { class: "card rows" }, ...problems.map(describe)),
      );
      return;
    }
    carryToast(t("Imported."));
    location.assign(settingsOf(problems[0]));
  });
}

/** @param {Imported} problem */
function settingsOf(problem) {
  return `/problems/${encodeURIComponent(problem.slug)}/edit`;
}

/** @param {Imported} problem */
function describe(problem) {
  const warnings = problem.warnings?.map((warning) => make("p", {}, warning));
  return make(
    "li",
    { class: "padded stack tight" },
    make("a", { href: settingsOf(problem) }, make("bdi", {}, problem.title)),
    warnings && make("div", { class: "notice warn" }, ...warnings),
  );
}
