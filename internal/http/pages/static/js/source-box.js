// A field for a setter's code, which can be filled from a file.

import { codeEditor } from "./code-editor.js";
import { one } from "./dom.js";
import { setState } from "./fields.js";

/** @type {Record<string, string>} The extensions that are not themselves the id of a language. */
const languages = {
  cc: "cpp",
  cxx: "cpp",
  py: "python3",
  rs: "rust",
  js: "javascript",
  kt: "kotlin",
  cs: "csharp",
  hs: "haskell",
  ml: "ocaml",
  pas: "pascal",
  rb: "ruby",
};

/** @param {HTMLElement} box */
export default async function sourceBox(box) {
  const text = /** @type {HTMLTextAreaElement & HTMLInputElement} */ (one(box, "textarea"));
  const picker = /** @type {HTMLInputElement} */ (one(box, "[type=file]"));
  const name = /** @type {HTMLInputElement | null} */ (text.form?.elements.namedItem("name"));

  picker.addEventListener("change", async () => {
    const file = picker.files?.[0];
    if (!file) return;
    setState(text, await file.text());
    picker.value = "";
    if (name) setState(name, file.name);
  });
  const recolour = await codeEditor(text, () => {
    const extension = name?.value.split(".").at(-1) || "cpp";
    return box.dataset.language || (languages[extension] ?? extension);
  });
  for (const type of ["change", "refill"]) name?.addEventListener(type, recolour);
}
