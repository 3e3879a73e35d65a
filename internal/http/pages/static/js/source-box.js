// A field for a setter's code, which can be filled from a file.

import { library, one } from "./dom.js";

/** @type {Record<string, string>} The extensions that are not themselves the id of a language. */
const languages = { cc: "cpp", cxx: "cpp", py: "python3", rs: "rust", js: "javascript", kt: "kotlin" };

/** @param {HTMLElement} box */
export default async function sourceBox(box) {
  const text = /** @type {HTMLTextAreaElement} */ (one(box, "textarea"));
  const picker = /** @type {HTMLInputElement} */ (one(box, "[type=file]"));
  const name = /** @type {HTMLInputElement | null} */ (text.form?.elements.namedItem("name"));
  const language = () => {
    const extension = name?.value.split(".").at(-1) || "cpp";
    return box.dataset.language || (languages[extension] ?? extension);
  };
  /** @type {ReturnType<typeof import("../../bundled/editor.js").createEditor> | undefined} */
  let editor;

  name?.addEventListener("change", () => editor?.setLanguage(language()));
  picker.addEventListener("change", async () => {
    const file = picker.files?.[0];
    if (!file) return;
    text.value = await file.text();
    picker.value = "";
    if (name) name.value = file.name;
    editor?.setText(text.value);
    editor?.setLanguage(language());
  });

  editor = (await library("editor"))?.createEditor(one(box, ".code-box"), {
    text: text.value,
    language: language(),
    label: text.ariaLabel,
    placeholder: "",
    changed: (/** @type {string} */ value) => {
      text.value = value;
    },
  });
  if (editor) text.hidden = true;
}
