// What a field was given, and whether it has been edited since. The given value is the field's default
// in the DOM, so what is typed before the scripts start counts as an edit too.

import { all } from "./dom.js";

/** @typedef {HTMLInputElement} Field It may as well be a select or a textarea. */

export const fieldSelector = "input:not([type=hidden]), select, textarea";

/** @type {WeakMap<Field, string>} What a field held when it was saved, until the page shows that. */
const saved = new WeakMap();

/**
 * @param {ParentNode} root
 * @returns {Field[]}
 */
export function fieldsOf(root) {
  return all(root, fieldSelector);
}

/** @param {Field} field */
export function stateOf(field) {
  return field.type === "checkbox" ? String(field.checked) : field.value;
}

/** @param {Field} field */
export function givenState(field) {
  if (field.type === "checkbox") return String(field.defaultChecked);
  if (field.type === "file") return "";
  if (field instanceof HTMLSelectElement) {
    const options = [...field.options];
    return (options.find((option) => option.defaultSelected) ?? options[0])?.value ?? "";
  }
  // The browser tidies a value, such as its line breaks, but not a default.
  const copy = /** @type {Field} */ (field.cloneNode(true));
  copy.value = field.defaultValue;
  return copy.value;
}

/** @param {Field} field */
export function isEdited(field) {
  return stateOf(field) !== (saved.get(field) ?? givenState(field));
}

/**
 * Sets a field, and tells a module that shows it in another way with the event "refill".
 *
 * @param {Field} field
 * @param {string} state
 */
export function setState(field, state) {
  if (field.type === "checkbox") field.checked = state === "true";
  else if (field.value !== state) field.value = state;
  field.dispatchEvent(new Event("refill", { bubbles: true }));
}

/**
 * Changes what a field was given, and leaves what it holds.
 *
 * @param {Field} field
 * @param {string} state
 */
export function give(field, state) {
  const held = stateOf(field);
  if (field.type === "checkbox") field.defaultChecked = state === "true";
  else if (field instanceof HTMLSelectElement) {
    for (const option of field.options) option.defaultSelected = option.value === state;
  } else if (field.type !== "file") field.defaultValue = state;
  if (stateOf(field) !== held) setState(field, held);
}

/** @param {HTMLFormElement} form Drops its edits. */
export function revert(form) {
  for (const field of fieldsOf(form)) {
    saved.delete(field);
    setState(field, givenState(field));
  }
}

/**
 * @param {HTMLFormElement} form
 * @returns {() => void} Notes that what the form held at this call has been saved. What has been typed
 *   since is still an edit.
 */
export function beginSave(form) {
  const sent = fieldsOf(form).map((field) => /** @type {const} */ ([field, stateOf(field)]));
  return () => {
    for (const [field, state] of sent) saved.set(field, state);
  };
}

/**
 * @param {Field} field
 * @returns {boolean} Whether the field waited for the page to show its save, which it no longer does.
 */
export function endSave(field) {
  return saved.delete(field);
}

/**
 * @param {ParentNode} root
 * @returns {HTMLFormElement[]} Those that hold edits which someone would miss.
 */
export function unsavedForms(root) {
  /** @type {HTMLFormElement[]} */
  const forms = all(
    root,
    "form[data-api]:not([data-transient], :has([type=password]), dialog:not([open]) *)",
  );
  return forms.filter((form) => fieldsOf(form).some((field) => field.name && isEdited(field)));
}

/**
 * @param {Element} field
 * @returns {string} The same for a field and for its twin in a fresh copy of the page.
 */
export function fieldKey(field) {
  return `${field.getAttribute("name")} ${field.matches("[type=checkbox]") ? field.getAttribute("value") : ""}`;
}
