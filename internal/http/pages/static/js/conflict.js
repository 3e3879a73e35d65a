// Settles a save that the server has refused because the stored values are not those the form was given.
// A fresh copy of the page says what they are now, in the form's own terms.

import { Cancelled } from "./acts.js";
import { ask, fillDialog } from "./dialogs.js";
import { all, make } from "./dom.js";
import { fieldKey, fieldsOf, give, givenState, setState, stateOf } from "./fields.js";
import { fetchPage } from "./live.js";
import { t } from "./text.js";
import { fillTime, formatTime } from "./time.js";

/** @typedef {import("./fields.js").Field} Field */

/**
 * Gives some fields of a form what is stored now, and keeps their edits. Where both have changed the very
 * same field, it shows the two values and asks. Often none has: a form shows a default for what is not
 * set, and the API takes several fields as one value.
 *
 * @param {HTMLFormElement} form
 * @param {string[]} names The values in the API that the server has named.
 * @returns {Promise<boolean>} False if the page no longer has the form.
 */
export async function reconcile(form, names) {
  const twin = await twinOf(form);
  if (!twin) return false;
  const twins = new Map(fieldsOf(twin).map((field) => [fieldKey(field), field]));
  const pairs = fieldsOf(form).flatMap((mine) => {
    const theirs = names.includes(mine.name.split(".")[0]) && twins.get(fieldKey(mine));
    if (!theirs) return [];
    fillTime(theirs);
    const edited = stateOf(mine) !== storedState(mine);
    return {
      mine,
      theirs,
      edited,
      clashes: edited && ![storedState(mine), stateOf(mine)].includes(storedState(theirs)),
    };
  });
  const clashes = pairs.filter((pair) => pair.clashes);
  const keepsMine = clashes.length === 0 || (await choose(clashes));
  for (const { mine, theirs, edited, clashes } of pairs) {
    give(mine, givenState(theirs));
    mine.toggleAttribute("data-suggested", "suggested" in theirs.dataset);
    if ("time" in theirs.dataset) mine.dataset.time = theirs.dataset.time;
    if (!edited || (clashes && !keepsMine)) setState(mine, givenState(mine));
  }
  return true;
}

/** @param {Field} field */
function storedState(field) {
  return "suggested" in field.dataset ? "" : givenState(field);
}

/**
 * @param {HTMLFormElement} form
 * @returns {Promise<HTMLElement | undefined>}
 */
async function twinOf(form) {
  const { page } = await fetchPage(location.href);
  const dialog = form.closest("dialog")?.id;
  const place = dialog ? page?.getElementById(dialog) : page;
  if (!page || !place) return undefined;
  const api = form.dataset.api ?? "";
  const twin = all(place, "form").find((other) => other.dataset.api === api && fieldsOf(other).length > 0);
  // A dialog that serves a whole list is filled by the opener that names the same subject.
  const subject = [...api.matchAll(/\{(\w+)\}/g)].map(([, name]) => name);
  if (!twin || subject.length === 0) return twin;
  const values = new FormData(form);
  const opener = all(page, `[data-open="${dialog}"]`).find((button) =>
    subject.every((name) => button.getAttribute(`data-set-${name}`) === values.get(name)),
  );
  if (!opener) return undefined;
  fillDialog(twin, opener);
  return twin;
}

/**
 * @param {{mine: Field, theirs: Field}[]} clashes
 * @returns {Promise<boolean>} Whether the person's own values are to be saved.
 */
async function choose(clashes) {
  const side = (/** @type {string} */ caption, /** @type {Field} */ field) =>
    make(
      "figure",
      {},
      make("figcaption", {}, caption),
      make("pre", { tabindex: "0", dir: "auto" }, shown(field) || t("(nothing)")),
    );
  const title = t("Someone else has changed this meanwhile");
  const answer = await ask(
    title,
    [
      make("h2", {}, title),
      make(
        "p",
        { class: "muted" },
        t("Nothing has been saved yet. Your other changes are saved with either choice."),
      ),
      ...clashes.map(({ mine, theirs }) =>
        make(
          "div",
          { class: "stack tight clash" },
          make("b", {}, labelOf(mine)),
          make("div", { class: "sample" }, side(t("Stored now"), theirs), side(t("Yours"), mine)),
        ),
      ),
    ],
    make("button", { value: "theirs" }, t("Keep what is stored")),
    make("button", { value: "mine", class: "primary" }, t("Save mine instead")),
  );
  if (!answer) throw new Cancelled();
  return answer === "mine";
}

/** @param {Field} field */
function labelOf(field) {
  const words = [...(field.closest("label")?.childNodes ?? [])].filter((node) => node instanceof Text);
  return (
    field.ariaLabel ??
    (words
      .map((node) => node.data)
      .join("")
      .trim() ||
      field.name)
  );
}

/** @param {Field} field */
function shown(field) {
  if (field.type === "checkbox") return field.checked ? t("Yes") : t("No");
  if (field instanceof HTMLSelectElement) return field.selectedOptions[0]?.text;
  if (field.type === "datetime-local") return field.value && formatTime(new Date(field.value));
  if (!("json" in field.dataset)) return field.value;
  const line = (/** @type {object} */ row) =>
    Object.entries(row)
      .flatMap(([key, value]) => (value === true ? key : value || []))
      .join(" · ");
  return JSON.parse(field.value)?.map(line).join("\n");
}
