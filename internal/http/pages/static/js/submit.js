// The form that sends code: its editor, its files, and the draft that the browser keeps.

import { codeEditor } from "./code-editor.js";
import { one } from "./dom.js";
import { setState } from "./fields.js";
import { attempt } from "./forms.js";
import { languageOf, watchFolder } from "./hand-in.js";
import { submitOnce } from "./receipt.js";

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
  // A written answer has no language. Its text goes with its files, and the plain box wraps its lines.
  const written = !!language?.hidden;

  const isUntouched = keepDraft(`draft ${form.dataset.draft}`, text, language, form.dataset.stub ?? "");
  watchFolder(form, picker);
  watchFiles(form, picker, language);
  readers.set(form, async () => {
    const files = [...(picker.files ?? [])];
    if (written && files.length > 0 && text.value.trim()) files.unshift(typedFile(text.value, files));
    return { language: language?.value, ...(files.length > 0 ? { files } : { source: text.value }) };
  });
  // Starter code beneath a verdict would look like what was judged. A draft is never overwritten.
  let lastSent = "";
  sendOnSubmit(form, (source) => {
    if (!isUntouched() && text.value !== lastSent) return;
    setState(/** @type {any} */ (text), source);
    lastSent = text.value;
  });

  if (written) return;
  const recolour = await codeEditor(text, () => language?.value ?? languageOf(form.dataset.pasted ?? ""));
  language?.addEventListener("change", recolour);
}

/**
 * Restores the text and the language from the browser's store, and keeps them there. What was chosen or
 * typed before this script started comes first.
 *
 * @param {string} key
 * @param {HTMLTextAreaElement} text
 * @param {HTMLSelectElement | null} language
 * @param {string} stub What the text starts as where there is no language to choose.
 * @returns {() => boolean} Tells whether the text is still what it started as.
 */
function keepDraft(key, text, language, stub) {
  const store = (/** @type {string} */ name, /** @type {string} */ value) => {
    try {
      localStorage.setItem(name, value);
    } catch {
      // A full store costs the draft, not the submission.
    }
  };
  const storeLanguage = () => {
    for (const name of ["language", `language ${key}`]) store(name, language?.value ?? "");
  };
  const preferred = localStorage.getItem(`language ${key}`) ?? localStorage.getItem("language") ?? "cpp";
  if (language && language.selectedIndex > 0) storeLanguage();
  else if (language && [...language.options].some((option) => option.value === preferred))
    language.value = preferred;

  const starter = () => language?.selectedOptions[0]?.dataset.starter ?? stub;
  let shownStarter = starter();
  text.value ||= localStorage.getItem(key) || shownStarter;
  text.addEventListener("input", () => store(key, text.value));
  language?.addEventListener("change", () => {
    storeLanguage();
    if (text.value === shownStarter) setState(/** @type {any} */ (text), starter());
    shownStarter = starter();
  });
  return () => text.value === shownStarter;
}

/**
 * @param {string} text
 * @param {File[]} others
 */
function typedFile(text, others) {
  let name = "answer.txt";
  while (others.some((file) => file.name === name)) name = `typed-${name}`;
  // An act knows a file by its name, size and time, so the time must change with the text and only with it.
  return new File([text], name, { lastModified: digest(text) });
}

/**
 * Returns the text of the chosen file, if there is only one and the editor could stand in for it.
 *
 * @param {HTMLFormElement} form
 */
async function loneSource(form) {
  const [file, other] = /** @type {HTMLInputElement} */ (one(form, "[name=files]")).files ?? [];
  const fits = form.querySelector("[name=language]:not([hidden])") || form.dataset.pasted === file?.name;
  if (!file || other || !fits || file.size > 65536) return "";
  const text = await file.text();
  return text.includes("\ufffd") ? "" : text;
}

/**
 * @param {HTMLFormElement} form
 * @param {(source: string) => void} show Is given a file that has been sent.
 */
function sendOnSubmit(form, show) {
  /** @type {object | undefined} Sent files leave the form, but pressing again still means them. */
  let unchanged;
  let edits = 0;
  for (const type of ["input", "change"]) {
    form.addEventListener(type, () => {
      unchanged = undefined;
      edits++;
    });
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, async () => {
      const editsBefore = edits;
      const code = unchanged ?? (await codeOf(form)) ?? {};
      await submitOnce(form, code);
      const sent = await loneSource(form);
      if (edits !== editsBefore) return;
      one(form, "[name=clear]").click();
      if (sent) show(sent);
      unchanged = code;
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
 * Chosen files take a program's place, and their extension picks the language.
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
    one(form, ".code-box").hidden =
      (!language && !form.dataset.pasted) || (names.length > 0 && !language?.hidden);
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
  show();
}

/** @param {string} text */
function digest(text) {
  return [...text].reduce((sum, char) => (sum * 31 + (char.codePointAt(0) ?? 0)) % 2 ** 40, 0);
}
