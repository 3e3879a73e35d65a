// The tiles of a CTF, and the dialog that opens a challenge in place.

import { all, on, one } from "./dom.js";
import { fetchPage } from "./live.js";
import { update } from "./update.js";

/** @param {HTMLElement} element */
export default function tiles(element) {
  const dialog = /** @type {HTMLDialogElement} */ (one(element, "dialog"));
  const addressed = () => new URLSearchParams(location.search).get("task");
  let task = addressed();
  if (one(dialog, "#open-challenge").children.length > 0) dialog.showModal();
  dialog.addEventListener("close", () => {
    // The tile that opened it may have been replaced by now, and then the browser has nowhere to return to.
    all(element, ".tile")
      .find((tile) => tile.dataset.task === task)
      ?.focus({ preventScroll: true });
    one(dialog, "#open-challenge").replaceChildren();
    if (history.state === overTiles) history.back();
    else history.replaceState(null, "", location.pathname);
  });
  // An open challenge is a step in the history, so that Back closes it.
  addEventListener("popstate", () => {
    if (!addressed()) return dialog.close();
    task = addressed();
    open(dialog, location.href);
  });
  on("click", "[data-opens]", (tile, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    task = tile.dataset.task ?? null;
    open(dialog, `${location.pathname}?task=${task}`);
  });
}

/** The state of a step in the history that has the tiles before it. */
const overTiles = "over the tiles";

/**
 * The address changes too, since the dialog's live parts are fetched again from it.
 *
 * @param {HTMLDialogElement} dialog
 * @param {string} address
 */
async function open(dialog, address) {
  const { page } = await fetchPage(address, ["open-challenge"]);
  if (!page) return location.assign(address);
  if (history.state === overTiles) history.replaceState(overTiles, "", address);
  else history.pushState(overTiles, "", address);
  one(dialog, "#open-challenge").replaceChildren();
  await update(one(dialog, "#open-challenge"), one(page, "#open-challenge"));
  dialog.showModal();
  // On a phone the keyboard would cover what is to be read.
  if (matchMedia("(pointer: fine)").matches) all(dialog, "[name=flag]")[0]?.focus({ preventScroll: true });
}
