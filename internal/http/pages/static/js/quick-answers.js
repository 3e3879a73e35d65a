// Puts one of the usual answers into the form.

import { all, one } from "./dom.js";

/** @param {HTMLElement} form */
export default function quickAnswers(form) {
  const text = /** @type {HTMLTextAreaElement} */ (one(form, "[name=text]"));
  for (const button of all(form, "[data-answer]")) {
    button.addEventListener("click", () => {
      text.value = button.textContent ?? "";
      text.focus();
    });
  }
}
