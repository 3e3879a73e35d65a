// Keeps a page current without a reload. When a topic is announced, each element that lists it in
// data-refresh is replaced by its twin, of the same id, from a fresh copy of the page.

import { all } from "./dom.js";
import { enhance } from "./enhance.js";
import { keepConnected } from "./socket.js";
import { t } from "./text.js";
import { toast } from "./toast.js";

/** @type {Set<string>} The ids of the elements that wait for a fresh copy. */
const stale = new Set();
/** @type {WeakMap<Element, string>} What the server last sent for an element. */
const sent = new WeakMap();
let fetching = false;

/**
 * Refreshes what listens for a topic, and fires the event "notice" with it on the document.
 *
 * @param {string} topic
 */
export function announce(topic) {
  refresh(all(document, `[data-refresh~="${topic}"]`));
  for (const link of all(document, `[data-marked-by~="${topic}"]:not([aria-current])`))
    link.classList.add("marked");
  document.dispatchEvent(new CustomEvent("notice", { detail: topic }));
}

/** @param {HTMLElement[]} elements */
async function refresh(elements) {
  for (const element of elements) stale.add(element.id);
  if (fetching || stale.size === 0) return;
  fetching = true;
  const ids = [...stale];
  stale.clear();
  const response = await fetch(location.href).catch(() => null);
  const html = response?.ok && (await response.text().catch(() => ""));
  if (html) {
    const fresh = new DOMParser().parseFromString(html, "text/html");
    for (const id of ids) replace(document.getElementById(id), fresh.getElementById(id));
  } else if (!response || response.status >= 429) {
    for (const id of ids) stale.add(id);
    await new Promise((resolve) => setTimeout(resolve, 3000 * (1 + Math.random())));
  }
  fetching = false;
  refresh([]);
}

/**
 * @param {HTMLElement | null} old
 * @param {HTMLElement | null} fresh
 */
function replace(old, fresh) {
  if (!old || !fresh || sent.get(old) === fresh.outerHTML) return;
  // What someone is typing is never taken away; the refresh waits until they have moved on.
  if (old.querySelector("dialog[open], :is(input, textarea, select):focus, [aria-busy=true]")) {
    setTimeout(() => refresh([old]), 3000);
    return;
  }
  sent.set(fresh, fresh.outerHTML);
  const focused = all(old, ":focus")[0];
  const scrolled = all(old, ".scroll").map((box) => box.scrollLeft);
  old.replaceWith(fresh);
  enhance(fresh);
  for (const [index, box] of all(fresh, ".scroll").entries()) box.scrollLeft = scrolled[index] ?? 0;
  if (focused) {
    const twin = all(fresh, focused.localName).find((control) => purpose(control) === purpose(focused));
    // Without a twin, the next Tab goes on from this part and not from the top of the page.
    if (!twin) fresh.tabIndex = -1;
    (twin ?? fresh).focus({ preventScroll: true });
  }
}

/**
 * @param {Element} control
 * @returns {string} The same for a link or a button and for its twin in a fresh copy of the page.
 */
function purpose(control) {
  return control.getAttribute("href") ?? `${control.closest("form")?.dataset.api} ${control.outerHTML}`;
}

/** @type {Record<string, () => string>} */
const verdictNames = {
  AC: () => t("Accepted"),
  WA: () => t("Wrong answer"),
  TLE: () => t("Time limit"),
  MLE: () => t("Memory limit"),
  OLE: () => t("Output limit"),
  RE: () => t("Runtime error"),
  CE: () => t("Compile error"),
  SE: () => t("Judge error"),
};

/**
 * @param {string} verdict
 * @returns {string}
 */
export function verdictName(verdict) {
  return verdictNames[verdict]?.() ?? verdict;
}

/** @param {import("./board-state.js").Message} message Anything from a contest's socket. */
export function receive(message) {
  if (message.type === "verdict") {
    const name = verdictName(message.verdict);
    toast(
      `${message.task}: ${name}`,
      message.verdict === "AC" ? "good" : "bad",
      `/submissions/${message.submission}`,
    );
    announce("verdict");
  } else if (message.type === "notice" || message.type === "unfreeze") {
    announce(message.type === "notice" ? message.topic : "unfreeze");
  }
}

/** Refreshes everything, after a time in which notices may have been missed. */
export function catchUp() {
  refresh(all(document, "[data-refresh]"));
}

export function startLive() {
  const contest = document.body.dataset.contest;
  // A board has a socket of its own, which carries the notices too.
  if (contest && !document.querySelector("[data-module~=board], [data-watches]")) {
    keepConnected({
      path: () => `${contest}/notices`,
      message: receive,
      opened: (again) => again && catchUp(),
      closed: () => {},
      patience: () => 2000,
    });
  }
  pollWhileWaiting();
}

// Nothing announces that judging has begun, or the verdict of a submission that is on no board.
function pollWhileWaiting() {
  let second = 0;
  let waited = 0;
  setInterval(() => {
    if (document.hidden) return;
    second++;
    const waiting = all(document, "[data-refresh]:not([data-every]):has([data-waiting])");
    waited = waiting.length > 0 ? waited + 1 : 0;
    // The longer the queue, the less often each page asks.
    if (waited <= 3 || waited % (waited < 30 ? 3 : 15) === 0) refresh(waiting);
    refresh(all(document, "[data-every]").filter((element) => second % Number(element.dataset.every) === 0));
  }, 1000);
}
