// The language and the theme. They are cookies, so that the server sends pages that already fit.

import { all, one } from "./dom.js";

/**
 * @param {string} name
 * @param {string} value
 */
function remember(name, value) {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing over plain HTTP.
  document.cookie = `podium_${name}=${value}; path=/; max-age=31536000; samesite=lax`;
}

/** @param {HTMLElement} tools */
export default function preferences(tools) {
  for (const other of all(tools, "[data-language]")) {
    other.addEventListener("click", () => {
      remember("language", other.dataset.language ?? "");
      location.reload();
    });
  }
  one(tools, "[data-theme-toggle]").addEventListener("click", () => {
    const root = document.documentElement.dataset;
    const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.theme = dark ? "light" : "dark";
    remember("theme", root.theme);
  });
}
