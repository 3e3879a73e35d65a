// Says whether the counts of a recheck are a preview, or have been applied.

import { all, one } from "./dom.js";
import { refreshPage } from "./live.js";

/** @param {HTMLFormElement} form */
export default function recheck(form) {
  form.addEventListener("reply", (event) => {
    const { applied } = /** @type {CustomEvent<{applied: boolean}>} */ (event).detail;
    for (const line of all(form, "[data-applied]")) line.hidden = line.dataset.applied !== String(applied);
    form.closest("dialog")?.addEventListener(
      "close",
      () => {
        one(form, "[data-result]").hidden = true;
        if (applied) refreshPage();
      },
      { once: true },
    );
  });
}
