// Puts a chosen file's name and text into a form's fields, where the sender sees them before sending.

/** @param {HTMLElement} form */
export default function readTextFile(form) {
  /** @param {string} selector */
  const field = (selector) => /** @type {HTMLInputElement} */ (form.querySelector(selector));
  const chooser = field("[type=file]");
  chooser.addEventListener("change", async () => {
    const file = chooser.files?.[0];
    if (!file) return;
    field("[name=name]").value = file.name;
    // Past this the server refuses the text anyway, and a larger one would stall the page.
    field("[name=text]").value = await file.slice(0, 1 << 19).text();
  });
}
