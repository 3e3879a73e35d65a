// The tiles of a CTF: live values and solve counts, and a dialog that opens a challenge in place.

import { watchBoard } from "./board-watch.js";
import { all, on, one } from "./dom.js";
import { enhance } from "./enhance.js";
import { announce } from "./live.js";
import { t } from "./text.js";

/** A page past the last has the tasks and no rows. */
const pageWithoutRows = 1_000_000;

/** @param {HTMLElement} element */
export default function tiles(element) {
  let repriced = false;
  watchBoard(element, `page=${pageWithoutRows}&view=${element.dataset.watches}`, ({ tasks }) => {
    repriced = true;
    for (const { label, value, solves } of tasks) {
      for (const place of all(element, `[data-task="${label}"]`)) {
        for (const slot of all(place, "[data-value]")) slot.textContent = String(value);
        one(place, "[data-solves]").textContent = t("%d solves", solves);
      }
    }
  });
  // One's own score and rank come with a whole page, so they follow at a distance.
  setInterval(() => {
    if (repriced && !document.hidden) announce("standing");
    repriced = false;
  }, 30_000);

  const dialog = /** @type {HTMLDialogElement} */ (one(element, "dialog"));
  if (one(dialog, "#open-challenge").children.length > 0) dialog.showModal();
  dialog.addEventListener("close", () => {
    // The tile that opened it may have been replaced by now, and then the browser has nowhere to return to.
    const task = new URLSearchParams(location.search).get("task");
    all(element, ".tile")
      .find((tile) => tile.dataset.task === task)
      ?.focus({ preventScroll: true });
    history.replaceState(null, "", location.pathname);
    one(dialog, "#open-challenge").replaceChildren();
  });
  on("click", "[data-opens]", (tile, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    open(dialog, `${location.pathname}?task=${tile.dataset.task}`);
  });
}

/**
 * The address changes too, since the dialog's live parts are fetched again from it.
 *
 * @param {HTMLDialogElement} dialog
 * @param {string} address
 */
async function open(dialog, address) {
  const response = await fetch(address).catch(() => null);
  if (!response?.ok) return location.assign(address);
  const fresh = one(new DOMParser().parseFromString(await response.text(), "text/html"), "#open-challenge");
  history.replaceState(null, "", address);
  one(dialog, "#open-challenge").replaceWith(fresh);
  await enhance(fresh);
  dialog.showModal();
  // On a phone the keyboard would cover what is to be read.
  if (matchMedia("(pointer: fine)").matches) all(fresh, "[name=flag]")[0]?.focus({ preventScroll: true });
}
