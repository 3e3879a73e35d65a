// One of the ways in: its form names the dropped file, and gives way to the link to share.

import { make, one } from "./dom.js";
import { t } from "./text.js";

/**
 * @typedef {object} Made
 * @property {string} path
 * @property {string} summary
 * @property {string} [code] What must be typed to get in.
 * @property {string[]} [notices]
 * @property {string[]} [warnings]
 */

/** @param {HTMLElement} way */
export default function start(way) {
  showChosenFile(way);
  one(way, "form").addEventListener("reply", (event) => {
    event.preventDefault();
    const {
      slug,
      tasks,
      students,
      entry_code: code,
      notices,
      warnings,
    } = /** @type {CustomEvent} */ (event).detail;
    if (students === undefined) {
      const summary = t("Tasks imported: %d. Share this link:", tasks);
      showMade(way, { path: `/contests/${encodeURIComponent(slug)}`, summary, code, notices, warnings });
      return;
    }
    const path = `/courses/${encodeURIComponent(slug)}`;
    one(way, "[data-module=password-links]").dataset.api = `POST ${path}/password-links`;
    showMade(way, { path, summary: t("Students enrolled: %d. Share this link:", students) });
  });
}

/** @param {HTMLElement} way */
function showChosenFile(way) {
  /** @type {HTMLInputElement} */
  const input = one(way, "input[type=file]");
  const name = one(way, "[data-file-name]");
  const prompt = name.textContent;
  input.addEventListener("change", () => {
    name.textContent = input.files?.[0]?.name ?? prompt;
  });
}

/**
 * @param {HTMLElement} way
 * @param {Made} made
 */
function showMade(way, { path, summary, code, notices = [], warnings = [] }) {
  const done = one(way, "[data-done-panel]");
  one(done, "[data-summary]").textContent = summary;
  one(done, "[data-link]").textContent = location.origin + path;
  one(done, "[data-code]").hidden = !code;
  one(done, "[data-code] code").textContent = code ?? "";
  one(done, "[data-local]").hidden = !/^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  const list = one(done, "[data-warnings]");
  list.before(...notices.map((text) => make("p", { class: "notice warn" }, text)));
  list.hidden = warnings.length === 0;
  one(list, "summary").textContent = t("Warnings: %d", warnings.length);
  list.append(...warnings.map((text) => make("p", {}, text)));
  const next = one(done, "[data-next-page]");
  next.setAttribute("href", path + next.dataset.nextPage);
  one(way, "form").hidden = true;
  done.hidden = false;
  done.focus();
}
