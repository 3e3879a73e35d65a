// Draws a page of a board into a table, in the markup of the template "board". It touches only what
// changed, and rows slide to their new place.

import { prepareToArrange } from "./board-rows.js";
import { cellScore } from "./board-state.js";
import { all, make, one } from "./dom.js";
import { t } from "./text.js";

/** @typedef {import("./board-state.js").Page} Page */
/** @typedef {import("./board-state.js").Row} Row */
/** @typedef {import("./board-state.js").Task} Task */
/** @typedef {import("./board-state.js").Cell} Cell */

/** @typedef {{points: boolean, solves_only: boolean}} Traits What a set of rules says of its board. */

/** The columns before the tasks: rank, name and two totals, and on a board of solves first bloods and the last solve. */
const fixedColumns = (/** @type {Traits} */ traits) => (traits.solves_only ? 6 : 4);
/** From so many cells on, a board of solves is laid out row by row. See board-grid.css. */
const manyCells = 1000;

export class BoardTable {
  /** @type {Page | undefined} */
  #page;
  /** @type {Map<number, {element: HTMLTableRowElement, row: Row, shown?: Row}>} */
  #drawn = new Map();
  /** @type {Record<string, Traits>} */
  #ruleSets;
  /** @type {Traits} Those of the rules that the page has now. */
  #traits = { points: true, solves_only: false };
  #catchingUp = 0;
  #sight = new IntersectionObserver((entries) => this.#see(entries), { rootMargin: "84px" });

  /** @param {HTMLTableElement} table */
  constructor(table) {
    this.table = table;
    this.#ruleSets = JSON.parse(table.dataset.rules ?? "{}");
    table.addEventListener("pointerover", (event) => this.#tellScore(event.target));
  }

  /** @param {Page} page */
  draw(page) {
    const before = this.#page;
    this.#page = page;
    this.#traits = this.#ruleSets[page.rules] ?? this.#traits;
    const solvesOnly = this.#traits.solves_only;
    const arrange = prepareToArrange(this.table.tBodies[0]);
    const large = solvesOnly && page.rows.length * page.tasks.length >= manyCells;
    this.table.classList.toggle("gridded", large);
    const layout = (/** @type {Page} */ { rules, tasks }) =>
      JSON.stringify([rules, tasks.map((task) => [task.label, task.title, task.color, task.category])]);
    if (!before || layout(before) !== layout(page)) {
      this.#drawHead(page);
      this.#drawn.clear();
      this.#sight.disconnect();
    }
    const heads = all(this.table, "th.task");
    for (const [index, task] of page.tasks.entries()) {
      setText(heads[index].lastChild, task.solves);
      if (solvesOnly) heads[index].title = `${task.title} · ${task.value}`;
    }

    // A cell of a board of solves shows no score, so repricing leaves it alone.
    const repriced = page.tasks.flatMap((task, index) =>
      solvesOnly || task.value === before?.tasks[index]?.value ? [] : index,
    );
    const old = this.#drawn;
    this.#drawn = new Map();
    for (const row of page.rows) {
      const drawn = { ...(old.get(row.entrant) ?? { element: this.#newRow(row, page) }), row };
      old.delete(row.entrant);
      this.#drawn.set(row.entrant, drawn);
      if (large && drawn.element.classList.contains("far")) this.#catchUpSoon();
      else this.#fill(drawn, repriced);
    }
    for (const { element } of old.values()) this.#sight.unobserve(element);
    arrange([...this.#drawn.values()].map(({ element }) => element));
  }

  /** Rows that are far from sight are filled once a second. */
  #catchUpSoon() {
    this.#catchingUp ||= window.setTimeout(() => {
      this.#catchingUp = 0;
      for (const drawn of this.#drawn.values()) this.#fill(drawn);
    }, 1000);
  }

  /** @param {IntersectionObserverEntry[]} entries */
  #see(entries) {
    for (const { target, isIntersecting } of entries) {
      target.classList.toggle("far", !isIntersecting);
      const drawn = this.#drawn.get(Number(target.getAttribute("data-entrant")));
      if (drawn && isIntersecting) this.#fill(drawn);
    }
  }

  /**
   * On a board of solves a cell is too narrow for its score, which it shows when pointed at.
   *
   * @param {EventTarget | null} target
   */
  #tellScore(target) {
    if (!this.#page || !this.#traits.solves_only || !(target instanceof HTMLTableCellElement)) return;
    const task = this.#page.tasks[target.cellIndex - fixedColumns(this.#traits)];
    const row = this.#drawn.get(Number(target.parentElement?.dataset.entrant))?.row;
    const cell = row?.cells.find((cell) => cell.task === task?.label);
    if (cell) target.title = `${task.title} · ${cellScore(cell, task)}`;
  }

  /** @param {Page} page */
  #drawHead(page) {
    const { tasks } = page;
    const { points, solves_only: solvesOnly } = this.#traits;
    const head = (/** @type {string} */ name, /** @type {string} */ text) =>
      make("th", { class: name, scope: "col" }, text);
    const [total, minor] = points ? [t("Score"), t("Solved")] : [t("Solved"), t("Penalty")];
    const columns = tasks.map((task) => {
      const link = make(
        "a",
        { href: `${this.table.dataset.base}/tasks/${task.label}` },
        ...(solvesOnly ? [task.title] : [dot(task.color), task.label]),
      );
      return make("th", { class: "task", scope: "col", title: task.title }, link, make("small"));
    });
    const labels = make(
      "tr",
      {},
      head("rank", "#"),
      head("who", t("Entrant")),
      head("total", total),
      head("minor", minor),
      ...(solvesOnly ? [head("minor", t("First bloods")), head("minor", t("Last solve"))] : []),
      ...columns,
    );
    this.table.classList.toggle("solves", solvesOnly);
    this.table.classList.toggle("broad", tasks.length > 12);
    one(this.table, "thead").replaceChildren(
      ...(solvesOnly ? [categoryRow(page, fixedColumns(this.#traits))] : []),
      labels,
    );
  }

  /**
   * @param {Row} row
   * @param {Page} page
   */
  #newRow(row, page) {
    const entrant = String(row.entrant);
    const element = make(
      "tr",
      { "data-entrant": entrant, class: entrant === this.table.dataset.own ? "own" : undefined },
      make("td", { class: "rank" }),
      make("th", { class: "who", scope: "row" }),
      make("td", { class: "total" }),
      ...Array.from({ length: fixedColumns(this.#traits) - 3 }, () => make("td", { class: "minor" })),
      ...page.tasks.map(() => make("td")),
    );
    this.#sight.observe(element);
    return element;
  }

  /**
   * @param {{element: HTMLTableRowElement, row: Row, shown?: Row}} drawn
   * @param {number[]} repriced The columns whose value has changed.
   */
  #fill(drawn, repriced = []) {
    const { row, shown: old } = drawn;
    const { cells } = drawn.element;
    const page = /** @type {Page} */ (this.#page);
    drawn.shown = row;
    const { points, solves_only: solvesOnly } = this.#traits;
    if (row !== old) {
      setText(cells[0], row.rank || "–");
      if (!old || profileKey(old) !== profileKey(row)) {
        const view = new URLSearchParams(location.search).get("view") === "jury" ? "?view=jury" : "";
        cells[1].replaceChildren(
          profile(row, solvesOnly ? `${this.table.dataset.base}/entrants/${row.entrant}${view}` : undefined),
        );
      }
      setText(cells[2], points ? row.score : row.solved);
      setText(cells[3], points ? row.solved : row.penalty);
      if (solvesOnly) {
        setText(cells[4], row.first_bloods || "");
        setText(
          cells[5],
          row.last_solve_at ? contestTime(Math.max(...row.cells.map((cell) => cell.minute ?? 0))) : "",
        );
      }
    }
    const columns = row.cells === old?.cells ? repriced : [...page.tasks.keys()];
    for (const index of columns) {
      const task = page.tasks[index];
      const ofTask = (/** @type {Cell} */ cell) => cell.task === task.label;
      const cell = row.cells.find(ofTask);
      if (cell !== old?.cells.find(ofTask) || (cell && repriced.includes(index))) {
        const element = cells[fixedColumns(this.#traits) + index];
        if (solvesOnly && cell) fillSolve(element, cell);
        else fillCell(element, cell, task, points);
      }
    }
  }
}

/**
 * @param {Node | null} node
 * @param {string | number} value
 */
function setText(node, value) {
  if (!node || node.textContent === String(value)) return;
  // Changing a text costs the browser much less than replacing it.
  if (node.firstChild && value !== "") node.firstChild.nodeValue = String(value);
  else node.textContent = String(value);
}

/** @param {string} [color] */
function dot(color) {
  if (!color) return undefined;
  const shape = (/** @type {string} */ tag, /** @type {Record<string, string>} */ attributes) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  };
  const picture = shape("svg", { class: "dot", viewBox: "0 0 10 10", "aria-hidden": "true" });
  picture.append(shape("circle", { cx: "5", cy: "5", r: "4.5", fill: color }));
  return picture;
}

/**
 * A flag's emoji is the country's letters as regional indicators.
 *
 * @param {Row} row
 */
export function flag({ country }) {
  if (!country) return "";
  const indicators = [...country].map((letter) => letter.charCodeAt(0) - 0x41 + 0x1f1e6);
  return make("abbr", { class: "country", title: country }, String.fromCodePoint(...indicators));
}

/** @param {Row} row */
function profileKey({ name, organization, avatar, country, logo, photo, cheated, unofficial }) {
  return [name, organization, avatar, country, logo, photo, cheated, unofficial].join("\n");
}

/**
 * @param {Row} row
 * @param {string} [address] Of the entrant's own page.
 */
function profile(row, address) {
  const avatar = make("img", {
    class: "avatar",
    src: row.avatar,
    alt: row.photo ? t("Photo") : "",
    loading: "lazy",
  });
  return make(
    "div",
    {},
    !!row.logo && make("img", { class: "emblem", src: row.logo, alt: "", loading: "lazy" }),
    row.photo ? make("a", { class: "photo", href: row.photo }, avatar) : !!row.avatar && avatar,
    make(
      address ? "a" : "span",
      { href: address },
      make("bdi", {}, row.name),
      !!row.organization &&
        row.organization !== row.name &&
        make("small", {}, make("bdi", {}, row.organization)),
    ),
    flag(row),
    row.cheated && make("span", { class: "pill bad" }, t("Cheating")),
    row.unofficial && make("span", { class: "pill" }, t("Unofficial")),
  );
}

/**
 * @param {HTMLElement} element
 * @param {Cell | undefined} cell
 * @param {Task} task
 * @param {boolean} points Whether the rules count points, not minutes.
 */
function fillCell(element, cell, task, points) {
  if (!cell) {
    element.className = element.title = "";
    element.replaceChildren();
    return;
  }
  const { solved, attempts = 0, pending = 0, minute = 0, blood } = cell;
  const score = cellScore(cell, task);
  let state = score ? "partial" : "failed";
  if (solved) state = blood === 1 ? "first" : "solved";
  let figure = String(pending ? "?" : "✕");
  if (points) figure = String(score || solved || attempts ? score : "?");
  else if (solved) figure = String(minute);
  let tries = t("%d tries", attempts);
  if (pending || !attempts) tries = pending ? `${attempts} + ${pending}` : "";
  element.className = `cell ${pending ? "pending" : state}`;
  element.replaceChildren(make("b", {}, figure), make("small", {}, tries));
}

/**
 * @param {HTMLElement} element
 * @param {Cell} cell
 */
function fillSolve(element, cell) {
  element.className = `cell ${cell.solved ? "solved" : "pending"}${cell.blood ? ` blood-${cell.blood}` : ""}`;
  setText(element, cell.blood || (cell.solved ? "✓" : "?"));
}

/**
 * @param {Page} page Its tasks of one category stand together.
 * @param {number} before The number of columns before the tasks.
 */
function categoryRow(page, before) {
  const heads = [...new Set(page.tasks.map((task) => task.category))].map((category) => {
    const colspan = String(page.tasks.filter((task) => task.category === category).length);
    const head = make("th", { colspan, scope: "colgroup", title: category }, category ?? t("Other"));
    head.style.gridColumn = `span ${colspan}`;
    return head;
  });
  return make("tr", { class: "categories" }, make("td", { colspan: String(before) }), ...heads);
}

/** @param {number} minutes */
function contestTime(minutes) {
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}`;
}
