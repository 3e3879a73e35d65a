// A box with data-all ticks or unticks every box of its form's list.

import { all, one } from "./dom.js";

/** @param {HTMLFormElement} form */
export default function tickAll(form) {
  const master = /** @type {HTMLInputElement} */ (one(form, "[data-all]"));
  master.addEventListener("change", () => {
    for (const box of /** @type {HTMLInputElement[]} */ (all(form, "[data-list]")))
      box.checked = master.checked;
  });
}
