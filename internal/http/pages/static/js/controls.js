// Small behaviours that templates ask for with data attributes: sending on a change, copying, dropping files.

import { all, on } from "./dom.js";
import { t } from "./text.js";
import { toast } from "./toast.js";

on("change", "input[data-upload]", (field) => {
  const form = field.closest("form");
  if (!form?.querySelector("button:not([type=button])")) form?.requestSubmit();
});

// Each arrow key changes a closed list, so a choice by keyboard waits for Enter or for the focus to leave.
let keyIsDown = false;
/** @type {HTMLElement | undefined} */
let browsed;
const sendBrowsed = () => {
  const form = browsed?.closest("form");
  browsed = undefined;
  form?.requestSubmit();
};
on("change", "[data-submits]", (field) => {
  browsed = field;
  if (!keyIsDown) sendBrowsed();
});
on("keydown", "[data-submits]", (_field, event) => {
  if (event.key === "Enter" && browsed) {
    event.preventDefault();
    return sendBrowsed();
  }
  keyIsDown = true;
  setTimeout(() => {
    keyIsDown = false;
  });
});
on("focusout", "[data-submits]", sendBrowsed);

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

// A box that would overrule a field is unticked when that is filled in.
on("input", "input[name]", (source) => {
  const { form, name, value } = /** @type {HTMLInputElement} */ (source);
  for (const box of /** @type {HTMLInputElement[]} */ (
    form && value ? all(form, `[data-unticked-by="${name}"]`) : []
  ))
    box.checked = false;
});

// A field that makes sense only with another asks for that one. The browser checks before the form is sent.
on("click", "form:has([data-needs]) button", (button) => {
  const form = /** @type {HTMLFormElement} */ (button.closest("form"));
  for (const field of /** @type {HTMLInputElement[]} */ (all(form, "[data-needs]"))) {
    const needed = /** @type {HTMLInputElement | null} */ (
      form.elements.namedItem(field.dataset.needs ?? "")
    );
    if (needed?.dataset.follows) needed.required = field.value.trim() !== "";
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
