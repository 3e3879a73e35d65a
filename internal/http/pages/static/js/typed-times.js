// Times that are typed into another form of the page are meant for this one too.

import { all, on } from "./dom.js";

/** @param {HTMLFormElement} form */
export default function typedTimes(form) {
  on("input", "input[type=datetime-local]", (source) => {
    const { name, value } = /** @type {HTMLInputElement} */ (source);
    if (form.contains(source)) return;
    for (const own of /** @type {HTMLInputElement[]} */ (all(form, `[name="${name}"]`))) own.value = value;
  });
}
