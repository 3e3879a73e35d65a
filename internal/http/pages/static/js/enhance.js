// Brings markup from the server to life: on load, and again for each part that is replaced.

import { all, library } from "./dom.js";
import { localizeTimes } from "./time.js";

/**
 * @param {HTMLElement} root
 * @returns {Promise<unknown>} Settles once each module has been started.
 */
export function enhance(root) {
  localizeTimes(root);
  // What may scroll must be within reach of the keyboard. Links and fields inside do that already.
  for (const box of all(
    root,
    ".prose :is(pre, table), .math.display, .source > pre, .scroll, .stage-table",
  )) {
    if (!box.querySelector("a, button, input, select")) box.tabIndex = 0;
  }
  for (const dialog of all(root, "dialog:not([aria-label], [aria-labelledby])")) {
    dialog.ariaLabel = dialog.querySelector("h2")?.textContent ?? null;
  }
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
