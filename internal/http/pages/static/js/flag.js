// The form that sends a flag, and says at once whether it was right.

import { call } from "./api.js";
import { one } from "./dom.js";
import { attempt } from "./forms.js";
import { announce } from "./live.js";
import { t } from "./text.js";

/** @param {HTMLFormElement} form */
export default function flag(form) {
  const field = /** @type {HTMLInputElement} */ (one(form, "[name=flag]"));
  const result = one(form, "output");
  // The key outlives a failure, so sending the same flag again can never cost a second attempt.
  let unanswered = { flag: "", key: "" };
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, async () => {
      result.textContent = "";
      if (unanswered.flag !== field.value) {
        unanswered = { flag: field.value, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
      }
      const body = { ...JSON.parse(form.dataset.fields ?? "{}"), flag: field.value };
      const headers = { "Idempotency-Key": unanswered.key };
      const { verdict } = await call("POST", `${document.body.dataset.contest}/submissions`, body, {
        headers,
      });
      unanswered.flag = "";
      result.className = `vanishing verdict ${verdict ?? ""}`;
      if (verdict === "WA") {
        result.textContent = t("That is not the flag.");
        field.select();
      } else {
        result.textContent = verdict ? t("That is the flag!") : t("Received");
        field.value = "";
      }
      announce("submitted");
    });
  });
}
