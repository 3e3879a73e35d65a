// Scrolls a live board by itself: it rests at the top, moves down, rests, and goes on to the next page.

import { one } from "./dom.js";

const restAtTop = 12_000;
const restAtBottom = 4000;
const secondsPerRow = 0.8;
const pageSize = 100;

const sleep = (/** @type {number} */ length) => new Promise((resolve) => setTimeout(resolve, length));

/** @param {HTMLElement} element */
export default async function projector(element) {
  const view = one(element, "[data-table]");
  const page = Number(element.dataset.page);
  let total = Number(element.dataset.total);
  element.addEventListener("board", (event) => {
    total = /** @type {CustomEvent<{total: number}>} */ (event).detail.total;
  });
  for (;;) {
    await sleep(page === 1 ? restAtTop : restAtBottom);
    await scrollDown(view);
    await sleep(restAtBottom);
    const next = page * pageSize < total ? page + 1 : 1;
    if (next !== page) await turnTo(next);
    view.scrollTo({ top: 0, behavior: "smooth" });
  }
}

/** @param {HTMLElement} view */
async function scrollDown(view) {
  const rowHeight = view.querySelector("tbody tr")?.getBoundingClientRect().height ?? 0;
  // The position is kept here, since scrollTop drops the fractions that one frame adds.
  let position = view.scrollTop;
  let last = performance.now();
  while (rowHeight > 0 && position < view.scrollHeight - view.clientHeight) {
    const now = await new Promise(requestAnimationFrame);
    position += (Math.min(100, now - last) / 1000) * (rowHeight / secondsPerRow);
    last = now;
    view.scrollTop = position;
  }
}

/**
 * While the server is away the screen keeps the page that it has, not the browser's error.
 *
 * @param {number} page
 */
async function turnTo(page) {
  const address = new URL(location.href);
  address.searchParams.set("page", String(page));
  const reply = await fetch(address, { method: "HEAD" }).catch(() => null);
  if (reply?.ok) location.replace(address);
}
