// Short messages in a corner, which screen readers announce too.

import { make, one } from "./dom.js";

/**
 * @param {string} message
 * @param {"good" | "bad" | "info"} tone
 * @param {string} [address] Makes the message a link.
 */
export function toast(message, tone, address) {
  const shown = make(address ? "a" : "p", { class: tone, href: address }, message);
  one(document, "#toasts").append(shown);
  setTimeout(() => shown.remove(), tone === "good" && !address ? 3000 : 8000);
}

/** @param {string} message Shown on the page that loads next. */
export function carryToast(message) {
  sessionStorage.setItem("toast", message);
}

export function showCarriedToast() {
  const message = sessionStorage.getItem("toast");
  sessionStorage.removeItem("toast");
  if (message) toast(message, "good");
}
