// Grading without the mouse. The score has the focus and takes no letters, so letters are commands.

import { all, on, one } from "./dom.js";

/** @param {HTMLFormElement} form */
export default function gradeKeys(form) {
  const score = /** @type {HTMLInputElement} */ (one(form, "[name=score]"));
  const dialog = /** @type {HTMLDialogElement} */ (one(document, "#comment"));
  const field = (/** @type {string} */ name) =>
    /** @type {HTMLInputElement} */ (one(dialog, `[name=${name}]`));

  /** @type {Record<string, () => void>} */
  const commands = {
    n: () => one(document, "[data-key=n]").click(),
    r: () => one(form, "[name=remark]").focus(),
    c: () => dialog.showModal(),
    f: () => {
      score.value = score.max;
    },
  };
  on("keydown", "body", (_body, event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (event.key === "Enter" && modified) return (target.closest("form") ?? form).requestSubmit();
    const command = commands[event.key.toLowerCase()];
    if (!command || modified || target.closest("textarea, select, dialog[open]")) return;
    event.preventDefault();
    command();
  });
  on("click", ".commentable .ln", (number) => {
    const source = /** @type {HTMLElement} */ (number.closest(".source"));
    field("file").value = source.dataset.file ?? "0";
    field("line").value = String(all(source, ".ln").indexOf(number) + 1);
    dialog.showModal();
    field("text").focus();
  });
  dialog.addEventListener("close", () => score.focus({ preventScroll: true }));
  score.focus({ preventScroll: true });
  score.select();
}
