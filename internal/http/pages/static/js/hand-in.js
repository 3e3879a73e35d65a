// What the form of a test suite has beyond that of a program.

/** @type {Record<string, string>} */
const languages = { py: "python3", cc: "cpp", h: "c", hpp: "cpp", rs: "rust", js: "javascript" };

/**
 * Returns the id of the language in which the editor colours a file.
 *
 * @param {string} name
 */
export function languageOf(name) {
  const extension = name.slice(name.lastIndexOf(".") + 1);
  return languages[extension] ?? extension;
}

/**
 * Makes the files of a chosen folder the form's own. A project holds much else, so only those that could be meant are taken.
 *
 * @param {HTMLFormElement} form
 * @param {HTMLInputElement} picker
 */
export function watchFolder(form, picker) {
  const folder = /** @type {HTMLInputElement | null} */ (form.querySelector("[name=folder]"));
  folder?.addEventListener("change", () => {
    /** @type {string[]} */
    const wanted = [folder.dataset.wanted, folder.dataset.optional].flatMap(
      (list) => JSON.parse(list ?? "[]") ?? [],
    );
    const endings = wanted.map((name) => name.replace(/.*[/*]/, "").toLowerCase());
    const chosen = new DataTransfer();
    for (const file of folder.files ?? []) {
      const path = file.webkitRelativePath;
      if (/\/(\.|(node_modules|venv|target|__pycache__)\/)/.test(path)) continue;
      if (endings.some((ending) => path.toLowerCase().endsWith(ending)))
        chosen.items.add(new File([file], path, { lastModified: file.lastModified }));
    }
    // With nothing that fits, the server's answer names what is missing.
    if (chosen.files.length === 0 && folder.files?.[0]) chosen.items.add(folder.files[0]);
    picker.files = chosen.files;
    folder.value = "";
    picker.dispatchEvent(new Event("change", { bubbles: true }));
  });
}
