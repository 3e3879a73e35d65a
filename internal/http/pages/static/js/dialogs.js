// The dialogs that templates have, and those in which a script asks something.

import { all, make, on } from "./dom.js";
import { give, revert } from "./fields.js";
import { t } from "./text.js";

/** @type {WeakMap<Element, string>} What each dialog was last filled with. */
const subjects = new WeakMap();

on("click", "[data-open]", (opener) => {
  const dialog = /** @type {HTMLDialogElement} */ (document.getElementById(opener.dataset.open ?? ""));
  // What was typed outlasts a slip of the Escape key, but must not be sent for another subject.
  const subject = JSON.stringify(valuesOf(opener));
  if (subjects.get(dialog) !== subject) fillDialog(dialog, opener);
  subjects.set(dialog, subject);
  for (const old of all(dialog, "[data-result], .form-error")) old.hidden = true;
  dialog.showModal();
});

on("click", "[data-close]", (button) => {
  const form = button.closest("form");
  if (form) revert(form);
  button.closest("dialog")?.close();
});

/** @param {Element} opener */
function valuesOf(opener) {
  const prefix = "data-set-";
  return [...opener.attributes]
    .filter(({ name }) => name.startsWith(prefix))
    .map(({ name, value }) => [name.slice(prefix.length), value]);
}

/**
 * Gives a dialog's fields the values that its opener has. Checkboxes of one name get a JSON list.
 *
 * @param {Element} dialog
 * @param {Element} opener
 */
export function fillDialog(dialog, opener) {
  for (const [name, value] of valuesOf(opener)) {
    for (const field of /** @type {HTMLInputElement[]} */ (all(dialog, `[name="${name}"]`))) {
      if (field.type === "hidden") field.value = value;
      else
        give(field, field.type === "checkbox" ? String(!!JSON.parse(value)?.includes(field.value)) : value);
    }
  }
  for (const form of dialog.querySelectorAll("form")) revert(form);
}

/**
 * @param {string} label
 * @param {Node[]} content
 * @param {...HTMLButtonElement} answers
 * @returns {Promise<string>} The value of the button that was pressed, or "" for Cancel.
 */
export function ask(label, content, ...answers) {
  // It submits nothing, so that Enter in a field chooses the first answer.
  const cancel = make("button", { type: "button", "data-close": "" }, t("Cancel"));
  const form = make(
    "form",
    { method: "dialog", class: "stack" },
    ...content,
    make("div", { class: "row end" }, cancel, ...answers),
  );
  const dialog = document.body.appendChild(make("dialog", { class: "confirm", "aria-label": label }, form));
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    });
  });
}

/**
 * Asks before something that cannot be taken back.
 *
 * @param {string} consequence What will happen.
 * @param {string} action The label of the button that does it.
 * @param {boolean} [destroys] Makes that button red.
 * @returns {Promise<boolean>}
 */
export async function confirmAction(consequence, action, destroys) {
  const button = make("button", { value: "yes", class: destroys ? "primary danger" : "primary" }, action);
  return (await ask(action, [make("p", { class: "consequence" }, consequence)], button)) === "yes";
}
