// The live board: it draws the page that it watches, and finds and pins the reader's row.

import { BoardTable } from "./board-table.js";
import { watchBoard } from "./board-watch.js";
import { all, one } from "./dom.js";
import { announce } from "./live.js";
import { t } from "./text.js";

/**
 * The element's data-source is the query string of its page. Each drawing fires the event "board"
 * on it, with the page.
 *
 * @param {HTMLElement} element
 */
export default function board(element) {
  const table = new BoardTable(/** @type {HTMLTableElement} */ (one(element, "[data-table] table")));
  let total = -1;
  watchBoard(element, element.dataset.source ?? "", (page) => {
    table.draw(page);
    if (total < 0) findOwnRow();
    else if (Math.ceil(total / 100) !== Math.ceil(page.total / 100)) announce("entrants");
    total = page.total;
    for (const count of all(element, "[data-entrants]")) {
      count.textContent = t("%d entrants", total);
    }
    element.dispatchEvent(new CustomEvent("board", { detail: page, bubbles: true }));
  });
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
