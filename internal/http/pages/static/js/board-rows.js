// Puts the rows of a table in a new order, and has them slide there. It knows nothing of what they show.

const still = matchMedia("(prefers-reduced-motion)");

/**
 * Measures a table's body before it is changed, when that costs no layout.
 *
 * @param {HTMLTableSectionElement} body
 * @returns {(rows: HTMLTableRowElement[]) => void} Makes those its rows.
 */
export function prepareToArrange(body) {
  const places = new Map([...body.rows].map((row, index) => [row, index]));
  const { top, height } = body.getBoundingClientRect();
  const rowHeight = height / places.size;
  return (rows) => {
    const wanted = new Set(rows);
    for (const row of places.keys()) if (!wanted.has(row)) row.remove();
    // A row that is put in anew is styled and laid out anew, so as many as can stay where they are.
    const staying = longestInOrder(
      rows.filter((row) => places.has(row)),
      (row) => places.get(row) ?? 0,
    );
    for (let index = rows.length - 1; index >= 0; index--) {
      const row = rows[index];
      if (!staying.has(row)) body.insertBefore(row, rows[index + 1] ?? null);
      const [from, to] = [places.get(row) ?? index, index].map((place) => top + place * rowHeight);
      const inSight = Math.max(from, to) + rowHeight > 0 && Math.min(from, to) < innerHeight;
      if (from !== to && inSight && !still.matches) slide(row, from - to);
    }
  };
}

/**
 * Returns the most items that are already in the order of their places.
 *
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} placeOf
 */
function longestInOrder(items, placeOf) {
  /** @typedef {{item: Item, before?: Run}} Run */
  /** @type {Run[]} Of the runs of each length, that which ends at the lowest place. */
  const best = [];
  for (const item of items) {
    const length = best.findLastIndex((run) => placeOf(run.item) < placeOf(item)) + 1;
    best[length] = { item, before: best[length - 1] };
  }
  /** @type {Set<Item>} */
  const longest = new Set();
  for (let run = best.at(-1); run; run = run.before) longest.add(run.item);
  return longest;
}

/** @type {WeakMap<HTMLElement, {animation: Animation, pixels: number}>} */
const slides = new WeakMap();

/**
 * The browser slides a row without painting only if that is all that moves it. So a slide takes over
 * what is left of the last, and has nothing else among its keyframes.
 *
 * @param {HTMLElement} row
 * @param {number} below How many pixels below its new place the row was.
 */
function slide(row, below) {
  const last = slides.get(row);
  const pixels =
    below + (last ? last.pixels * (1 - (last.animation.effect?.getComputedTiming().progress ?? 1)) : 0);
  last?.animation.cancel();
  row.style.zIndex = pixels > 0 ? "3" : "2";
  const animation = row.animate(
    { translate: [`0 ${pixels}px`, "0 0"] },
    { duration: 700, easing: "cubic-bezier(0.3, 0, 0.2, 1)" },
  );
  slides.set(row, { animation, pixels });
}
