// Holds one page of a board, keeps it current over a socket, and polls while that is down.

import { call } from "./api.js";
import { applyMessage } from "./board-state.js";
import { all } from "./dom.js";
import { catchUp, receive } from "./live.js";
import { keepConnected } from "./socket.js";

/** @typedef {import("./board-state.js").Page} Page */

/**
 * @param {HTMLElement} element What has data-when below it is shown while that state holds.
 * @param {string} source The query string of the page.
 * @param {(page: Page) => void} draw Called at most once a frame.
 */
export function watchBoard(element, source, draw) {
  const contest = document.body.dataset.contest;
  /** @type {Page | null} */
  let page = null;
  let frame = 0;
  let connected = false;

  const flag = (/** @type {string} */ name, /** @type {boolean} */ on) => {
    for (const shown of all(element, `[data-when=${name}]`)) shown.hidden = !on;
  };
  const show = (/** @type {Page} */ next) => {
    page = next;
    if (frame !== 0) return;
    frame = requestAnimationFrame(() => {
      frame = 0;
      if (!page) return;
      flag("frozen", page.frozen);
      flag("final", page.final);
      flag("empty", page.rows.length === 0);
      draw(page);
    });
  };
  const setConnected = (/** @type {boolean} */ now) => {
    connected = now;
    flag("live", now);
    flag("offline", !now);
  };
  const patience = () => (page?.next_pull_after ?? 3) * 1000;
  const reconnect = keepConnected({
    path: () => `${contest}/live?${source}&version=${page?.version ?? 0}`,
    patience,
    message(message) {
      receive(message);
      if (message.type !== "reset" && message.type !== "update") return;
      const next = applyMessage(page, message);
      if (next) show(next);
      else reconnect();
    },
    opened(again) {
      setConnected(true);
      if (again) catchUp();
    },
    closed: () => setConnected(false),
  });
  const poll = async () => {
    if (!connected && !document.hidden) {
      const fresh = await call("GET", `${contest}/board?${source}`).catch(() => null);
      if (fresh && !connected) show(fresh);
    }
    setTimeout(poll, patience() * (1 + Math.random() / 2));
  };
  setTimeout(poll, patience());
}

/**
 * Reads something that follows from the board around an element: now, and again after a drawing that
 * changes its fingerprint or a notice that the board was corrected. The pauses are uneven, so that a hall of browsers does not ask at once.
 *
 * @param {HTMLElement} element
 * @param {string} route Under the contest.
 * @param {(page: Page) => string} fingerprint
 * @param {(reply: any) => void} use
 */
export async function followBoard(element, route, fingerprint, use) {
  const board = /** @type {HTMLElement} */ (element.closest("[data-source]"));
  let wanted = "";
  board.addEventListener("board", (event) => {
    wanted = fingerprint(/** @type {CustomEvent<Page>} */ (event).detail);
  });
  /** @type {string | undefined} */
  let shown;
  let corrections = 0;
  document.addEventListener("notice", (event) => {
    if (["corrected", "tasks"].includes(/** @type {CustomEvent<string>} */ (event).detail)) corrections++;
  });
  for (; ; await new Promise((resolve) => setTimeout(resolve, 2000 + Math.random() * 4000))) {
    if (shown === `${corrections} ${wanted}` || document.hidden) continue;
    /** @type {string} */
    const asked = `${corrections} ${wanted}`;
    const path = `${document.body.dataset.contest}/${route}?${board.dataset.source}`;
    const reply = await call("GET", path).catch(() => null);
    if (!reply) continue;
    shown = asked;
    use(reply);
  }
}
