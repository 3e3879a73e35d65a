// Puts the code editor in the place of a plain box, which goes on holding its text.

import { library, make } from "./dom.js";
import { t } from "./text.js";

/**
 * The box gets an "input" event for each edit, and the editor follows its "refill".
 *
 * @param {HTMLTextAreaElement} text
 * @param {() => string} language
 * @returns {Promise<() => void>} Has the language asked for again. A build without the editor keeps the box.
 */
export async function codeEditor(text, language) {
  /** @type {typeof import("../../bundled/editor.js") | null} */
  const loaded = await library("editor");
  const box = text.parentElement;
  if (!loaded || !box) return () => {};
  let shown = text.value;
  const editor = loaded.createEditor(box, {
    text: shown,
    language: language(),
    label: `${text.ariaLabel}. ${leavingKeys()}`,
    placeholder: text.placeholder,
    changed(value) {
      shown = value;
      if (text.value === value) return;
      text.value = value;
      text.dispatchEvent(new Event("input", { bubbles: true }));
    },
  });
  text.hidden = true;
  text.addEventListener("refill", () => text.value === shown || editor.setText(text.value));
  box.prepend(make("small", { class: "leaving-keys", "aria-hidden": "true" }, leavingKeys()));
  return () => editor.setLanguage(language());
}

function leavingKeys() {
  return t("Tab indents. Esc and then Tab leaves the editor.");
}
