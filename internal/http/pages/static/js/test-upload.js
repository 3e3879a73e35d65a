// Sends all the chosen tests in one request, so that they make one revision or none.

import { call } from "./api.js";
import { one } from "./dom.js";
import { attempt } from "./forms.js";
import { t } from "./text.js";
import { carryToast } from "./toast.js";

/** @param {HTMLFormElement} form */
export default function testUpload(form) {
  const picker = /** @type {HTMLInputElement} */ (one(form, "[type=file]"));
  const bar = /** @type {HTMLProgressElement} */ (one(form, "progress"));
  const subtask = /** @type {HTMLSelectElement | null} */ (form.querySelector("select"));

  const send = async () => {
    const body = new FormData();
    for (const file of picker.files ?? []) body.append("files", file);
    const path = `${form.dataset.path}?${new URLSearchParams({ subtask: subtask?.value ?? "" })}`;
    const { added, replaced, ignored } = await call("POST", path, body, {
      progress: (fraction) => {
        bar.value = fraction;
      },
    });
    const note = ignored
      ? ` ${t("Left out, as they are no tests: %s", ignored.slice(0, 10).join(", "))}`
      : "";
    carryToast(t("Tests added: %d. Replaced: %d.", added, replaced) + note);
    location.reload();
  };
  picker.addEventListener("change", async () => {
    if (!picker.files?.length || form.ariaBusy === "true") return;
    bar.value = 0;
    bar.hidden = false;
    await attempt(form, send);
    bar.hidden = true;
    picker.value = "";
  });
}
