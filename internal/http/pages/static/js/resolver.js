// The award ceremony. The server wrote its script; this plays it by keyboard, and computes no score.

import { call, Refusal } from "./api.js";
import { BoardTable, flag } from "./board-table.js";
import { all, make, one } from "./dom.js";
import { t } from "./text.js";

/** @typedef {import("./board-state.js").Page} Page */
/** @typedef {import("./board-state.js").Row} Row */
/** @typedef {{entrant: number, task?: string, from: number, to: number, settled?: boolean, row: Row}} Step */
/** @typedef {{start: Page, steps: Step[], medals: Record<number, "gold" | "silver" | "bronze">, provisional?: boolean}} Ceremony */

const autoplayPause = 700;
const medalNames = {
  gold: () => t("Gold medal"),
  silver: () => t("Silver medal"),
  bronze: () => t("Bronze medal"),
};

/** @param {HTMLElement} element */
export default async function resolver(element) {
  const query = new URLSearchParams(location.search);
  /** @type {Ceremony} */
  let ceremony;
  try {
    ceremony = await call("GET", `${document.body.dataset.contest}/ceremony?${query}`);
  } catch (error) {
    one(element, "[data-table]").replaceChildren(
      make("p", { class: "notice bad" }, error instanceof Error ? error.message : ""),
      error instanceof Refusal && error.problem.go_on_with
        ? make("a", { class: "button", href: `?${query}&force=true` }, t("Rehearse it without awards"))
        : "",
    );
    return;
  }
  const { steps } = ceremony;
  const table = new BoardTable(one(element, "table"));
  // A medallist's photo must be there when the room is told.
  for (const { settled, row } of steps)
    if (settled && row.photo && (ceremony.medals[row.entrant] || row.rank === 1)) new Image().src = row.photo;
  let taken = 0;
  let playing = 0;

  const go = (/** @type {number} */ wanted) => {
    taken = Math.max(0, Math.min(steps.length, wanted));
    history.replaceState(null, "", `#${taken}`);
    draw(element, table, ceremony, taken);
  };
  const stop = () => {
    clearInterval(playing);
    playing = 0;
  };
  const play = () => {
    playing = setInterval(() => {
      go(taken + 1);
      if (taken === steps.length || awarded(ceremony, taken)) stop();
    }, autoplayPause);
  };
  const forward = () => go(taken + 1);
  const back = () => go(taken - 1);
  /** @type {Record<string, (wasPlaying: boolean) => unknown>} */
  const keys = {
    " ": forward,
    enter: forward,
    arrowright: forward,
    pagedown: forward,
    arrowleft: back,
    backspace: back,
    pageup: back,
    home: () => go(0),
    end: () => go(steps.length),
    n: () => go(steps.findIndex((step, index) => index >= taken && step.settled) + 1 || steps.length),
    a: (wasPlaying) => wasPlaying || play(),
    f: () =>
      document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen(),
  };
  document.addEventListener("keydown", (event) => {
    const action = keys[event.key.toLowerCase()];
    if (
      !action ||
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      event.target instanceof HTMLAnchorElement
    )
      return;
    event.preventDefault();
    const wasPlaying = playing !== 0;
    stop();
    action(wasPlaying);
  });
  // A tap is a step too, for a ceremony that is run from a tablet.
  element.addEventListener("click", (event) => {
    if (event.target instanceof Element && event.target.closest("[data-table]")) {
      event.preventDefault();
      stop();
      forward();
    }
  });
  go(Number(location.hash.slice(1)) || 0);
}

/**
 * @param {Ceremony} ceremony
 * @param {number} taken
 * @returns {Step | undefined} The last step taken, if it settled a medallist or a winner.
 */
function awarded({ steps, medals, provisional }, taken) {
  const step = steps[taken - 1];
  return !provisional && step?.settled && (medals[step.entrant] || step.row.rank === 1) ? step : undefined;
}

/**
 * @param {Ceremony} ceremony
 * @param {number} taken
 * @returns {{page: Page, settled: Set<number>}} The table after so many steps.
 */
function tableAfter({ start, steps }, taken) {
  const rows = [...start.rows];
  const settled = new Set();
  for (const step of steps.slice(0, taken)) {
    rows.splice(step.from, 1);
    rows.splice(step.to, 0, step.row);
    if (step.settled) settled.add(step.entrant);
  }
  // The script's solve counts are the true ones, and would give the end away.
  const tasks = start.tasks.map((task) => {
    return {
      ...task,
      solves: rows.filter(
        (row) => !row.unofficial && row.cells.some((cell) => cell.solved && cell.task === task.label),
      ).length,
    };
  });
  let place = 0;
  const ranked = rows.map((row) => {
    if (row.unofficial) return row;
    place++;
    return settled.has(row.entrant) ? row : { ...row, rank: place };
  });
  return { page: { ...start, tasks, rows: ranked }, settled };
}

/**
 * @param {HTMLElement} element
 * @param {BoardTable} table
 * @param {Ceremony} ceremony
 * @param {number} taken
 */
function draw(element, table, ceremony, taken) {
  const { page, settled } = tableAfter(ceremony, taken);
  table.draw(page);
  const award = awarded(ceremony, taken);
  const next = award ?? ceremony.steps[taken];
  const position = award ? award.to : (next?.from ?? 0);
  for (const cell of all(element, "td.next")) cell.classList.remove("next");
  const rows = [...table.table.tBodies[0].rows];
  for (const [index, row] of rows.entries()) {
    const entrant = page.rows[index].entrant;
    row.classList.toggle("current", next !== undefined && index === position);
    row.classList.toggle("settled", settled.has(entrant));
    row.cells[0].className =
      settled.has(entrant) && ceremony.medals[entrant] ? `rank medal ${ceremony.medals[entrant]}` : "rank";
  }
  const column = page.tasks.findIndex((task) => task.label === next?.task);
  const current = rows[position];
  if (column >= 0) current.cells[current.cells.length - page.tasks.length + column].classList.add("next");

  const view = one(element, "[data-table]");
  if (current)
    view.scrollTo({
      top: current.offsetTop + 3.5 * current.offsetHeight - view.clientHeight,
      behavior: "smooth",
    });
  element.classList.toggle("begun", taken > 0);
  const card = one(element, "[data-award]");
  card.replaceChildren(...(award ? citation(award.row, ceremony.medals[award.entrant]) : []));
}

/**
 * @param {Row} row
 * @param {keyof typeof medalNames} [medal]
 */
function citation(row, medal) {
  const honours = [row.rank === 1 && t("Champion"), medal && medalNames[medal]()].filter(Boolean).join(" · ");
  return [
    row.photo ? make("img", { class: "photo", src: row.photo, alt: "" }) : "",
    make("span", { class: `medal ${medal ?? "gold"}` }, row.rank),
    make(
      "div",
      {},
      make("small", {}, honours),
      make("b", {}, make("bdi", {}, row.name)),
      make("small", {}, make("bdi", {}, row.organization), " ", flag(row)),
    ),
    row.logo ? make("img", { class: "emblem", src: row.logo, alt: "" }) : "",
  ];
}
