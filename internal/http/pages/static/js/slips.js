// Shows the reply to an import as password slips. They exist only in this page: the server keeps no
// password that it could show again.

import { csv } from "./csv.js";
import { make } from "./dom.js";
import { t } from "./text.js";

/**
 * @typedef {object} Slip
 * @property {string} username
 * @property {string} password
 * @property {string} [display_name]
 * @property {string} [entrant]
 * @property {string} [organization]
 * @property {string} [location]
 */

/** @typedef {{slips: Slip[], added?: number, changed?: number, existing?: string[], skipped?: string[]}} Reply */

/** @param {HTMLElement} form */
export default function showSlips(form) {
  form.addEventListener("reply", (event) => {
    event.preventDefault();
    presentSlips(form, /** @type {CustomEvent<Reply>} */ (event).detail);
  });
}

/**
 * @param {HTMLElement} form
 * @param {Reply} reply
 */
export function presentSlips(form, reply) {
  const page = /** @type {HTMLElement} */ (form.closest("main"));
  const slips = reply.slips.map((slip) => slipOf(slip, form.dataset.title ?? ""));
  page.replaceChildren(summary(reply), make("div", { class: "slips" }, ...slips));
  scrollTo(0, 0);
}

/** @param {Reply} reply */
function summary({ slips, added, changed, existing = [], skipped = [] }) {
  /** @param {string[]} names */
  const some = (names) => names.slice(0, 50).join(", ") + (names.length > 50 ? ", …" : "");
  const lines = [
    added !== undefined &&
      t("New entrants: %d. Changed: %d. New accounts: %d.", added, changed ?? 0, slips.length),
    existing.length > 0 &&
      t("These accounts were there before, and keep their passwords: %s", some(existing)),
    skipped.length > 0 &&
      t("These accounts have no place in a contest, and were left out: %s", some(skipped)),
    slips.length > 0 && t("Print or save the slips now. The passwords cannot be shown again."),
  ].flatMap((line) => (line ? make("p", {}, line) : []));
  const entrants = `${document.body.dataset.contest}/jury/entrants`;
  const actions = make(
    "div",
    { class: "row" },
    make("a", { class: "button", href: entrants }, t("Entrants")),
  );
  if (slips.length > 0) {
    const printer = make("button", { class: "primary" }, t("Print the slips"));
    printer.addEventListener("click", () => print());
    const href = URL.createObjectURL(table(slips));
    actions.prepend(
      printer,
      make("a", { class: "button", href, download: "passwords.csv" }, t("Save as CSV")),
    );
  }
  return make("div", { class: "card padded stack no-print", role: "status" }, ...lines, actions);
}

/** @param {Slip[]} slips */
function table(slips) {
  const rows = slips.map((s) => [
    s.username,
    s.password,
    s.display_name,
    s.entrant,
    s.organization,
    s.location,
  ]);
  return csv([["username", "password", "name", "team", "organization", "seat"], ...rows]);
}

/**
 * @param {Slip} slip
 * @param {string} contest
 */
function slipOf(slip, contest) {
  const who = slip.entrant ?? slip.display_name ?? slip.username;
  const details = [slip.display_name !== who && slip.display_name, slip.organization].filter(Boolean);
  const facts = [
    [t("Site"), location.origin],
    [t("User name"), slip.username],
    [t("Password"), slip.password],
  ].flatMap(([term, value]) => [make("dt", {}, term), make("dd", {}, value)]);
  facts[1].style.setProperty("--letters", String(location.origin.length));
  return make(
    "article",
    { class: "slip" },
    make("header", {}, make("small", {}, contest), make("b", {}, slip.location ?? "")),
    make("h2", { dir: "auto" }, who),
    make("p", { dir: "auto" }, details.join(" · ")),
    make("dl", {}, ...facts),
  );
}
