// Shows a form's fieldset, and sends its fields, only while the field named by its data-for has one
// of the values in its data-choices.

import { all } from "./dom.js";

/** @param {HTMLFormElement} form */
export default function choices(form) {
  const show = () => {
    for (const part of /** @type {HTMLFieldSetElement[]} */ (all(form, "fieldset[data-for]"))) {
      const field = /** @type {HTMLSelectElement} */ (form.elements.namedItem(part.dataset.for ?? ""));
      part.disabled = !part.dataset.choices?.split(" ").includes(field.value);
      part.hidden = part.disabled;
    }
  };
  for (const type of ["change", "refill"]) form.addEventListener(type, show);
  show();
}
