// Small behaviours that templates ask for with data attributes: dialogs, copying, dropping files.

import { all, make, on } from "./dom.js";
import { t } from "./text.js";
import { toast } from "./toast.js";

on("click", "[data-open]", (opener) => {
  const dialog = /** @type {HTMLDialogElement} */ (document.getElementById(opener.dataset.open ?? ""));
  for (const name of opener.getAttributeNames().filter((attribute) => attribute.startsWith("data-set-"))) {
    for (const field of /** @type {HTMLInputElement[]} */ (all(dialog, `[name="${name.slice(9)}"]`))) {
      field.value = opener.getAttribute(name) ?? "";
    }
  }
  for (const old of all(dialog, "[data-result], .form-error")) old.hidden = true;
  dialog.showModal();
});

on("click", "[data-close]", (button) => button.closest("dialog")?.close());

on("change", "[data-submits], input[data-upload]", (field) => {
  const form = /** @type {HTMLInputElement} */ (field).form;
  if ("submits" in field.dataset || !form?.querySelector("button:not([type=button])")) form?.requestSubmit();
});

on("click", "[data-copy]", (button) => {
  const source = button.parentElement
    ?.closest(":has([data-copied], .secret)")
    ?.querySelector("[data-copied], .secret");
  if (!source) return;
  // The clipboard API is missing over plain HTTP, which is how a hall's server is often reached.
  getSelection()?.selectAllChildren(source);
  if (document.execCommand("copy")) toast(t("Copied."), "good");
  getSelection()?.removeAllRanges();
});

on("input", "input[name]", (source) => {
  const { form, name, value } = /** @type {HTMLInputElement} */ (source);
  delete source.dataset.slugOf;
  for (const slug of /** @type {HTMLInputElement[]} */ (form ? all(form, `[data-slug-of="${name}"]`) : [])) {
    if (slug.defaultValue === "")
      slug.value = (value.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-").slice(0, 64);
  }
});

const dropZones = ".drop, .editor";
on("dragover", dropZones, (zone, event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  zone.classList.add("dropping");
});
on("dragleave", dropZones, (zone) => zone.classList.remove("dropping"));
on("drop", dropZones, (zone, event) => {
  zone.classList.remove("dropping");
  const input = /** @type {HTMLInputElement | null} */ (zone.querySelector("input[type=file]"));
  if (!input || !event.dataTransfer?.files.length) return;
  event.preventDefault();
  input.files = event.dataTransfer.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
});

on("click", "body", (_body, event) => {
  for (const open of all(document, ".dropdown[open]")) {
    if (!event.composedPath().includes(open)) open.removeAttribute("open");
  }
});

on("keydown", ".dropdown[open]", (open, event) => {
  if (event.key !== "Escape") return;
  open.removeAttribute("open");
  open.querySelector("summary")?.focus();
});

/** Scrolls each menu that is wider than a phone to the link of this page. */
export function showCurrentLinks() {
  for (const link of all(document, "nav > [aria-current=page]")) {
    const menu = /** @type {HTMLElement} */ (link.parentElement);
    const [room, place] = [menu.getBoundingClientRect(), link.getBoundingClientRect()];
    if (place.right > room.right - place.width / 2) {
      menu.scrollLeft += place.left - room.left - (room.width - place.width) / 2;
    }
  }
}

/**
 * Asks before something that cannot be taken back.
 *
 * @param {string} consequence What will happen.
 * @param {string} action The label of the button that does it.
 * @param {boolean} [destroys] Makes that button red.
 * @returns {Promise<boolean>}
 */
export function confirmAction(consequence, action, destroys) {
  const buttons = make(
    "div",
    { class: "row end" },
    make("button", { value: "" }, t("Cancel")),
    make("button", { value: "yes", class: destroys ? "primary danger" : "primary" }, action),
  );
  const form = make("form", { method: "dialog", class: "stack" }, make("p", {}, consequence), buttons);
  const dialog = document.body.appendChild(make("dialog", { class: "confirm", "aria-label": action }, form));
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}
