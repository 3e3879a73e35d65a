// Sends all the chosen tests in one request, so that they make one revision or none.

import { send } from "./acts.js";
import { one } from "./dom.js";
import { attempt, showSaved } from "./forms.js";
import { t } from "./text.js";

/** @param {HTMLFormElement} form */
export default function testUpload(form) {
  const picker = /** @type {HTMLInputElement} */ (one(form, "[type=file]"));
  const bar = /** @type {HTMLProgressElement} */ (one(form, "progress"));

  const upload = async () => {
    const body = new FormData();
    for (const file of picker.files ?? []) body.append("files", file);
    const path = `${form.dataset.path}?${new URLSearchParams({ subtask: form.querySelector("select")?.value ?? "" })}`;
    const { added, replaced, ignored } = await send("POST", path, body, {
      progress: (fraction) => {
        bar.value = fraction;
      },
    });
    const note = ignored
      ? ` ${t("Left out, as they are no tests: %s", ignored.slice(0, 10).join(", "))}`
      : "";
    await showSaved(t("Tests added: %d. Replaced: %d.", added, replaced) + note);
  };
  picker.addEventListener("change", async () => {
    if (!picker.files?.length || form.ariaBusy === "true") return;
    bar.value = 0;
    bar.hidden = false;
    await attempt(form, upload);
    bar.hidden = true;
    picker.value = "";
  });
}
