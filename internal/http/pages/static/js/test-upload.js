// Sends all the chosen tests in one request, so that they make one revision or none.

import { send, withQuery } from "./acts.js";
import { all, make, one } from "./dom.js";
import { attempt, showSaved } from "./forms.js";
import { t } from "./text.js";

/** @param {HTMLFormElement} form */
export default function testUpload(form) {
  const picker = /** @type {HTMLInputElement} */ (one(form, "[type=file]"));
  const bar = /** @type {HTMLProgressElement} */ (one(form, "progress"));

  const upload = async () => {
    const body = new FormData();
    for (const file of picker.files ?? []) body.append("files", file);
    const path = withQuery(form.dataset.path ?? "", {
      subtask: form.querySelector("select")?.value ?? "",
      keep_bytes: String(form.querySelector("[name=keep_bytes]:checked") !== null),
    });
    const {
      added,
      replaced,
      ignored,
      warnings = [],
    } = await send("POST", path, body, {
      progress: (fraction) => {
        bar.value = fraction;
      },
    });
    const note = ignored
      ? ` ${t("Left out, as they are no tests: %s", ignored.slice(0, 10).join(", "))}`
      : "";
    await showSaved(t("Tests added: %d. Replaced: %d.", added, replaced) + note);
    const notices = warnings.map((/** @type {string} */ text) =>
      make("p", { class: "notice warn", "data-report": "" }, text),
    );
    for (const old of all(document, "[data-module=test-upload] [data-report]")) old.remove();
    one(document, "[data-module=test-upload]").append(...notices);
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
