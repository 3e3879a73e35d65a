// Grading without the mouse. The score has the focus and takes no letters, so letters are commands.
// Where there is a rubric, its first item has the focus instead, and digits apply items.

import { all, on, one } from "./dom.js";

/** @param {HTMLFormElement} form */
export default function gradeKeys(form) {
  // The first is the part by hand, if the form has one.
  const score = () => /** @type {HTMLInputElement} */ (one(form, "[name=hand_score], [name=score]"));
  const items = () => all(form, "[name=items]");
  const focusScore = () => {
    score().focus({ preventScroll: true });
    score().select();
  };
  const rest = () => (items().length > 0 ? items()[0].focus({ preventScroll: true }) : focusScore());
  const dialog = /** @type {HTMLDialogElement} */ (one(document, "#comment"));
  const field = (/** @type {string} */ name) =>
    /** @type {HTMLInputElement} */ (one(dialog, `[name=${name}]`));

  /** @type {Record<string, () => void>} */
  const commands = {
    n: () => one(document, "[data-key=n]").click(),
    r: () => one(form, "[name=remark]").focus(),
    c: () => dialog.showModal(),
    f: () => {
      score().value = score().max;
    },
    p: focusScore,
  };
  on("keydown", "body", (_body, event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (event.key === "Enter" && modified) return (target.closest("form") ?? form).requestSubmit();
    const item = target.matches("[type=number]") ? undefined : items()[Number(event.key) - 1];
    const command = item ? () => item.click() : commands[event.key.toLowerCase()];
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
  dialog.addEventListener("close", rest);
  rest();
}
