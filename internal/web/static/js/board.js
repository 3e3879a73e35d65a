// The live board: it holds one page, keeps it current over a socket, and polls while that is down.

import { call } from "./api.js";
import { applyMessage } from "./board-state.js";
import { BoardTable } from "./board-table.js";
import { all, one } from "./dom.js";
import { announce, catchUp, receive } from "./live.js";
import { keepConnected } from "./socket.js";

/** @typedef {import("./board-state.js").Page} Page */

/**
 * The element's data-source is the query string of its page. Each drawing fires the event "board"
 * on it, with the page.
 *
 * @param {HTMLElement} element
 */
export default function board(element) {
  const contest = document.body.dataset.contest;
  const table = new BoardTable(/** @type {HTMLTableElement} */ (one(element, "[data-table] table")));
  /** @type {Page | null} */
  let page = null;
  let total = -1;
  let frame = 0;

  const flag = (/** @type {string} */ name, /** @type {boolean} */ on) => {
    for (const shown of all(element, `[data-when=${name}]`)) shown.hidden = !on;
  };
  const draw = () => {
    frame = 0;
    if (!page) return;
    table.draw(page);
    flag("frozen", page.frozen);
    flag("final", page.final);
    flag("empty", page.rows.length === 0);
    if (total < 0) findOwnRow();
    else if (Math.ceil(total / 100) !== Math.ceil(page.total / 100)) announce("entrants");
    total = page.total;
    element.dispatchEvent(new CustomEvent("board", { detail: page, bubbles: true }));
  };
  const show = (/** @type {Page} */ next) => {
    page = next;
    if (frame === 0) frame = requestAnimationFrame(draw);
  };

  let connected = false;
  const patience = () => (page?.next_pull_after ?? 3) * 1000;
  const reconnect = keepConnected({
    path: () => `${contest}/live?${element.dataset.source}&version=${page?.version ?? 0}`,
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
  const setConnected = (/** @type {boolean} */ now) => {
    connected = now;
    flag("live", now);
    flag("offline", !now);
  };
  const poll = async () => {
    if (!connected && !document.hidden) {
      const fresh = await call("GET", `${contest}/board?${element.dataset.source}`).catch(() => null);
      if (fresh && !connected) show(fresh);
    }
    setTimeout(poll, patience() * (1 + Math.random() / 2));
  };
  setTimeout(poll, patience());

  window.addEventListener("hashchange", findOwnRow);
  offerPin(element);
}

function findOwnRow() {
  if (location.hash !== "#me") return;
  document.querySelector("[data-table] tr.own")?.scrollIntoView({ block: "center" });
  history.replaceState(null, "", location.pathname + location.search);
}

/**
 * The pinned row comes from the server, since it has the entrant's own frozen results and may be on
 * another page.
 *
 * @param {HTMLElement} element
 */
function offerPin(element) {
  const button = element.querySelector("[data-pin]");
  if (!button) return;
  const pinned = one(element, "[data-pinned]");
  const pin = (/** @type {boolean} */ on) => {
    pinned.hidden = !on;
    button.ariaPressed = String(on);
    localStorage.setItem("pin", String(on));
  };
  pin(localStorage.getItem("pin") === "true");
  let moved = false;
  button.addEventListener("click", () => {
    pin(button.ariaPressed !== "true");
    announce("own-row");
  });
  element.addEventListener("board", () => {
    moved = true;
  });
  setInterval(() => {
    if (moved && !pinned.hidden && !document.hidden) announce("own-row");
    moved = false;
  }, 15_000);
}
