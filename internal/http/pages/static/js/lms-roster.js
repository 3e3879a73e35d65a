// Fetches the roster of a learning platform, shows what it would change, and imports it on request.

import { send, withQuery } from "./acts.js";
import { one } from "./dom.js";
import { attempt } from "./forms.js";
import { rosterOutcome } from "./roster.js";

/** @param {HTMLFormElement} form It has the import's route in data-path. */
export default function platformRoster(form) {
  const removing = /** @type {HTMLInputElement} */ (one(form, "[name=remove_missing]"));
  const button = /** @type {HTMLButtonElement} */ (one(form, "button.primary"));
  const outcome = one(form, "[data-preview]");
  // An import does what its preview showed, even if the box has been ticked while that was being fetched.
  let previewed = "false";

  /** @param {string} preview */
  const run = (preview) =>
    send("POST", withQuery(form.dataset.path ?? "", { preview, remove_missing: previewed }), undefined);
  const showPreview = () =>
    attempt(form, async () => {
      button.disabled = true;
      previewed = String(removing.checked);
      const { nodes, changes } = rosterOutcome.preview(await run("true"));
      outcome.replaceChildren(...nodes);
      button.disabled = !changes;
    });

  one(form, "[data-fetch]").addEventListener("click", showPreview);
  removing.addEventListener("change", showPreview);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, async () => {
      const reply = await run("false");
      button.disabled = true;
      outcome.replaceChildren();
      await rosterOutcome.imported(reply);
    });
  });
}
