// Says when a chosen source file is not Unicode, and converts it from the encoding that its author picks.

import { one } from "./dom.js";

/** @param {HTMLElement} notice */
export default function sourceEncoding(notice) {
  const form = /** @type {HTMLFormElement} */ (notice.closest("form"));
  const picker = /** @type {HTMLInputElement} */ (one(form, "[name=files]"));
  const encoding = /** @type {HTMLSelectElement} */ (one(notice, "select"));
  const preview = one(notice, "pre");
  /** @type {{file: File, foreign: ArrayBuffer | null}[]} */
  let chosen = [];

  picker.addEventListener("change", async () => {
    chosen = await Promise.all(
      [...(picker.files ?? [])].map(async (file) => ({ file, foreign: await foreignText(file) })),
    );
    notice.hidden = !chosen.some(({ foreign }) => foreign);
    encoding.value = "";
    preview.hidden = true;
  });
  one(form, "[name=clear]").addEventListener("click", () => {
    notice.hidden = true;
  });
  encoding.addEventListener("change", () => {
    const converted = new DataTransfer();
    const texts = [];
    for (const { file, foreign } of chosen) {
      const text = foreign && encoding.value && new TextDecoder(encoding.value).decode(foreign);
      converted.items.add(text ? new File([text], file.name) : file);
      if (text) texts.push(text.slice(0, 20_000));
    }
    picker.files = converted.files;
    preview.textContent = texts.join("\n");
    preview.hidden = texts.length === 0;
  });
}

/**
 * @param {File} file
 * @returns {Promise<ArrayBuffer | null>} The bytes of a text that is not UTF-8.
 */
async function foreignText(file) {
  if (file.size > 1 << 20 || file.name.toLowerCase().endsWith(".pdf")) return null;
  const bytes = await file.arrayBuffer();
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return null;
  } catch {
    return new Uint8Array(bytes).includes(0) ? null : bytes;
  }
}
