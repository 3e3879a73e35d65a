// The form that sends code: its editor, its files, and the draft that the browser keeps.

import { call } from "./api.js";
import { library, one } from "./dom.js";
import { attempt } from "./forms.js";
import { announce } from "./live.js";
import { t } from "./text.js";
import { toast } from "./toast.js";

/** @type {WeakMap<HTMLElement, () => Promise<object>>} */
const readers = new WeakMap();

/**
 * Returns what a form holds, as the API takes it: the language, and the source or the files.
 *
 * @param {HTMLElement} form
 * @returns {Promise<object> | undefined}
 */
export function codeOf(form) {
  return readers.get(form)?.();
}

/** @param {HTMLFormElement} form */
export default async function submit(form) {
  const text = /** @type {HTMLTextAreaElement} */ (one(form, "[name=source]"));
  const picker = /** @type {HTMLInputElement} */ (one(form, "[name=files]"));
  const language = /** @type {HTMLSelectElement | null} */ (form.querySelector("[name=language]"));
  const draftKey = `draft ${form.dataset.draft}`;
  /** @type {ReturnType<typeof import("../../bundled/editor.js").createEditor> | undefined} */
  let editor;

  const starter = () => language?.selectedOptions[0]?.dataset.starter ?? "";
  const saveDraft = () => {
    try {
      localStorage.setItem(draftKey, text.value);
    } catch {
      // A full store costs the draft, not the submission.
    }
  };
  const preferred = localStorage.getItem(`language ${draftKey}`) ?? localStorage.getItem("language") ?? "cpp";
  if (language && [...language.options].some((option) => option.value === preferred))
    language.value = preferred;
  let shownStarter = starter();
  text.value = localStorage.getItem(draftKey) || shownStarter;
  text.addEventListener("input", saveDraft);

  language?.addEventListener("change", () => {
    localStorage.setItem("language", language.value);
    localStorage.setItem(`language ${draftKey}`, language.value);
    if (text.value === shownStarter) {
      text.value = starter();
      editor?.setText(text.value);
    }
    shownStarter = starter();
    editor?.setLanguage(language.value);
  });
  watchFiles(form, picker, language);

  readers.set(form, async () => {
    const files = [...(picker.files ?? [])];
    const code =
      files.length > 0 ? { files: await Promise.all(files.map(encodeFile)) } : { source: text.value };
    return { language: language?.value, ...code };
  });
  sendOnSubmit(form);

  // A written answer has no language, and the plain box wraps its lines.
  if (language?.hidden) return;
  const box = one(form, ".code-box");
  editor = (await library("editor"))?.createEditor(box, {
    text: text.value,
    language: language?.value ?? "",
    label: text.ariaLabel,
    placeholder: text.placeholder,
    changed: (/** @type {string} */ value) => {
      text.value = value;
      saveDraft();
    },
  });
  if (editor) text.hidden = true;
}

/** @param {HTMLFormElement} form */
function sendOnSubmit(form) {
  // The key outlives a failure, so sending the same code again can never make two submissions.
  let unanswered = { body: "", key: "" };
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, async () => {
      const body = { ...JSON.parse(form.dataset.fields ?? "{}"), ...(await codeOf(form)) };
      if (unanswered.body !== JSON.stringify(body)) {
        unanswered = {
          body: JSON.stringify(body),
          key: crypto.getRandomValues(new Uint32Array(4)).join("-"),
        };
      }
      await call("POST", form.dataset.path ?? "", body, { headers: { "Idempotency-Key": unanswered.key } });
      unanswered.body = "";
      one(form, "[name=clear]").click();
      announce("submitted");
      if (document.querySelector("[data-hides-submissions]")) toast(t("Handed in."), "good");
    });
  });
  const sendOnControlEnter = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.stopPropagation();
    form.requestSubmit();
  };
  form.addEventListener("keydown", sendOnControlEnter, { capture: true });
}

/**
 * Chosen files take the editor's place, and their extension picks the language.
 *
 * @param {HTMLFormElement} form
 * @param {HTMLInputElement} picker
 * @param {HTMLSelectElement | null} language
 */
function watchFiles(form, picker, language) {
  const show = () => {
    const names = [...(picker.files ?? [])].map((file) => file.name);
    one(form, ".chosen-files").hidden = names.length === 0;
    one(form, ".chosen-files span").textContent = names.join(", ");
    one(form, ".code-box").hidden = names.length > 0 || !language;
    const fits = (/** @type {HTMLOptionElement} */ option) =>
      option.dataset.extensions
        ?.split(" ")
        .some((extension) => names.some((name) => name.endsWith(extension)));
    const fitting = language && [...language.selectedOptions, ...language.options].find(fits);
    if (fitting && !fitting.selected) {
      fitting.selected = true;
      language.dispatchEvent(new Event("change"));
    }
  };
  picker.addEventListener("change", show);
  one(form, "[name=clear]").addEventListener("click", () => {
    picker.value = "";
    show();
  });
}

/**
 * Files go as bytes, so that what is judged is exactly what was saved.
 *
 * @param {File} file
 * @returns {Promise<{name: string, base64: string}>}
 */
function encodeFile(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () =>
      resolve({ name: file.name, base64: String(reader.result).split("base64,").at(-1) ?? "" });
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
