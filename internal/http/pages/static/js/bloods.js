// The feed of bloods beside a board, newest first.

import { followBoard } from "./board-watch.js";
import { make } from "./dom.js";
import { t } from "./text.js";
import { formatTime } from "./time.js";

/** @typedef {{at: string, entrant: number, name: string, task: string, title: string, blood: number}} Blood */

const shown = 50;
const names = [t("First blood"), t("Second blood"), t("Third blood")];

/** @param {HTMLElement} list */
export default function bloods(list) {
  const base = list.dataset.base;
  const item = (/** @type {Blood} */ { at, entrant, name, task, title, blood }) =>
    make(
      "li",
      {},
      make("span", { class: `pill blood-${blood}`, title: names[blood - 1] }, blood),
      make(
        "span",
        {},
        make(
          "a",
          { class: "plain", href: `${base}/entrants/${entrant}` },
          make("b", {}, make("bdi", {}, name)),
        ),
        " ",
        make("a", { href: `${base}/tasks/${task}` }, make("bdi", {}, title)),
        make("small", {}, formatTime(new Date(at), "exact")),
      ),
    );
  followBoard(
    list,
    "bloods",
    (page) => [page.frozen, ...page.tasks.map((task) => Math.min(3, task.solves))].join(),
    (reply) => {
      const items = reply.bloods.slice(-shown).reverse().map(item);
      if (items.length === 0) items.push(make("li", { class: "muted" }, t("Nothing is solved yet.")));
      list.replaceChildren(...items);
    },
  );
}
