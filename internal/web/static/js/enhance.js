// Brings markup from the server to life: on load, and again for each part that is replaced.

import { all, library } from "./dom.js";
import { localizeTimes } from "./time.js";

/**
 * @param {HTMLElement} root
 * @returns {Promise<unknown>} Settles once each module has been started.
 */
export function enhance(root) {
  localizeTimes(root);
  // Code that scrolls sideways must be within reach of the keyboard.
  for (const code of all(root, ".prose pre")) code.tabIndex = 0;
  typeset(all(root, ".math"));
  const started = all(root, "[data-module]").flatMap((element) =>
    element.dataset.module?.split(" ").map(async (name) => {
      (await import(`./${name}.js`)).default(element);
    }),
  );
  return Promise.all(started);
}

/** @param {HTMLElement[]} formulas */
async function typeset(formulas) {
  /** @type {typeof import("../../bundled/katex.js") | null} */
  const loaded = formulas.length > 0 ? await library("katex") : null;
  for (const formula of formulas) {
    loaded?.katex.render(formula.textContent ?? "", formula, {
      displayMode: formula.classList.contains("display"),
      throwOnError: false,
      strict: false,
      maxSize: 30,
    });
  }
}
