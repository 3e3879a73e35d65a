// Solves the site's puzzle before a sign-up is sent. It is for the value of the field that data-proves names.

import { send } from "./acts.js";
import { make, one } from "./dom.js";
import { attempt } from "./forms.js";
import { solve } from "./puzzle.js";
import { t } from "./text.js";

/** @param {HTMLFormElement} form */
export default function proof(form) {
  const subject = /** @type {HTMLInputElement} */ (one(form, `[name=${form.dataset.proves}]`));
  const answer = make("input", { type: "hidden", name: "proof" });
  form.prepend(answer);
  let solved = false;
  form.addEventListener("submit", async (event) => {
    if (solved) return;
    event.preventDefault();
    event.stopPropagation();
    await attempt(form, async () => {
      const note = make(
        "p",
        { class: "notice info", role: "status" },
        t("Your browser is proving that it is no robot…"),
      );
      form.lastElementChild?.before(note);
      try {
        const { prefix, bits } = await send("POST", "/sign-up/puzzle", { for: subject.value });
        answer.value = await solve(prefix, bits);
        solved = true;
      } finally {
        note.remove();
      }
    });
    if (solved) form.requestSubmit();
    solved = false;
  });
}
