// A quiz as it is answered: each answer is saved as it is given, and tried again until the server has it.

import { send } from "./acts.js";
import { Refusal } from "./api.js";
import { ask } from "./dialogs.js";
import { all, make, one } from "./dom.js";
import { attempt } from "./forms.js";
import { submitOnce } from "./receipt.js";
import { t } from "./text.js";

const typingPause = 400;
const retryPause = 3000;

/**
 * @param {HTMLElement} question
 * @returns {string[]}
 */
function answerTo(question) {
  return /** @type {HTMLInputElement[]} */ (all(question, "input, select"))
    .filter((field) => field.checked || !["radio", "checkbox"].includes(field.type))
    .map((field) => field.value);
}

/**
 * @param {HTMLElement} question
 * @param {string} text
 * @param {boolean} [failed]
 */
function say(question, text, failed = false) {
  const state = one(question, "[data-state]");
  state.textContent = text;
  state.classList.toggle("unsaved", failed);
}

/** @param {HTMLFormElement} form */
export default function quiz(form) {
  const questions = all(form, "[data-question]");
  /** @type {Set<HTMLElement>} */
  const unsaved = new Set();
  // One request at a time, so that an older answer cannot overtake a newer one.
  let saving = Promise.resolve();
  let underWay = false;
  let timer = 0;

  const saveAll = async () => {
    underWay = true;
    for (const question of [...unsaved]) {
      unsaved.delete(question);
      try {
        await send("PUT", `${form.dataset.saves}${question.dataset.question}`, { given: answerTo(question) });
        if (!unsaved.has(question)) say(question, t("Saved."));
      } catch (error) {
        const final = error instanceof Refusal && error.status >= 400 && error.status < 429;
        say(question, final ? error.message : t("Not saved yet. Trying again."), true);
        if (final) continue;
        unsaved.add(question);
        saveAfter(retryPause);
      }
    }
    underWay = false;
  };
  const save = () => {
    clearTimeout(timer);
    timer = 0;
    saving = saving.then(saveAll);
    return saving;
  };
  /** @param {number} pause */
  const saveAfter = (pause) => {
    timer ||= window.setTimeout(save, pause);
  };

  for (const question of form.dataset.saves ? questions : []) {
    question.addEventListener("input", (event) => {
      unsaved.add(question);
      say(question, "");
      if (event instanceof InputEvent) saveAfter(typingPause);
      else save();
    });
  }
  window.addEventListener("beforeunload", (event) => {
    if (unsaved.size > 0 || underWay) event.preventDefault();
  });
  // Enter in a blank must not spend an attempt.
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, async () => {
      const answers = Object.fromEntries(questions.map((each) => [each.dataset.question, answerTo(each)]));
      const open = Object.values(answers).filter((given) => !given.join("").trim()).length;
      const warning = make("p", {}, t("Questions without an answer: %d", open));
      const button = make("button", { value: "yes", class: "primary" }, t("Hand in"));
      if (open > 0 && !(await ask(t("Hand in"), [warning], button))) return;
      await save();
      await submitOnce(form, { answers });
    });
  });
}
