// The form that sends a flag, and says at once whether it was right.

import { make, one } from "./dom.js";
import { attempt } from "./forms.js";
import { submitOnce } from "./receipt.js";
import { t } from "./text.js";

/** @param {HTMLFormElement} form */
export default function flag(form) {
  const field = /** @type {HTMLInputElement} */ (one(form, "[name=flag]"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, async () => {
      const { verdict, part } = await submitOnce(form, { flag: field.value }, describe);
      if (verdict === "WA" && !part) field.select();
      else field.value = "";
    });
  });
}

/** @param {import("./receipt.js").Receipt} receipt */
function describe({ verdict, part }) {
  if (part) return make("span", { class: "verdict TLE" }, t("That is one of the flags. More are needed."));
  const text =
    verdict === "WA" ? t("That is not the flag.") : verdict ? t("That is the flag!") : t("Received");
  return make("span", { class: `verdict ${verdict ?? ""}` }, text);
}
