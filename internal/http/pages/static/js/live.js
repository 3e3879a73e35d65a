// Keeps a page current without a reload. When a topic is announced, each element that lists it in
// data-refresh is brought up to date with its twin, of the same id, which the server cuts from the page.

import { all, make } from "./dom.js";
import { keepConnected } from "./socket.js";
import { t } from "./text.js";
import { toast } from "./toast.js";
import { update } from "./update.js";

/** Stands for the whole page among the ids of its parts. */
const wholePage = "";
/** @type {Set<string>} The ids of the elements that wait for a fresh copy. */
const stale = new Set();
/** The fetches take turns, so that an older copy never follows a newer one. */
let turns = Promise.resolve();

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

/** @type {Set<string>} The topics that wait for this page's turn among all the others. */
const gathered = new Set();

/**
 * Announces what every page hears at the same moment. It waits for a random part of the spread, so that they
 * do not all fetch at once. What comes meanwhile goes with it.
 *
 * @param {string} topic
 * @param {number} spread In milliseconds.
 */
export function announceAmongOthers(topic, spread) {
  if (gathered.size === 0) {
    setTimeout(() => {
      const topics = [...gathered];
      gathered.clear();
      for (const one of topics) announce(one);
    }, Math.random() * spread);
  }
  gathered.add(topic);
}

/** @returns {Promise<void>} Settles once the whole page has been fetched again, or that has failed once. */
export function refreshPage() {
  return enqueue([wholePage]);
}

/** @param {HTMLElement[]} elements */
function refresh(elements) {
  for (const { id } of elements) stale.add(id);
  if (!document.hidden) enqueue([]);
}

// A hidden tab fetches nothing until it is seen.
document.addEventListener("visibilitychange", () => refresh([]));

/** @param {string[]} ids */
function enqueue(ids) {
  for (const id of ids) stale.add(id);
  turns = turns.then(fetchStale).catch(reportError);
  return turns;
}

/**
 * @param {string} address
 * @param {string[]} [parts] The ids of the elements that are wanted; none for the whole page.
 * @returns {Promise<{page?: Document, refusal?: string, failed?: boolean}>} None is set if the reader is
 *   sent elsewhere, such as to sign in.
 */
export async function fetchPage(address, parts = []) {
  const url = new URL(address, location.href);
  for (const id of parts.toSorted()) url.searchParams.append("part", id);
  const response = await fetch(url).catch(() => null);
  const html = await response?.text().catch(() => "");
  if (!response || !html || response.status >= 429) return { failed: true };
  if (response.redirected) return {};
  const page = new DOMParser().parseFromString(html, "text/html");
  return response.ok ? { page } : { refusal: page.querySelector("#error p")?.textContent ?? undefined };
}

/** Fires the event "updated" on the document when it has changed the page. */
async function fetchStale() {
  const [ids, address] = [[...stale], location.href];
  if (ids.length === 0) return;
  stale.clear();
  const { page, refusal, failed } = await fetchPage(address, ids.includes(wholePage) ? [] : ids);
  if (failed || address !== location.href) {
    setTimeout(() => enqueue(ids), failed ? 3000 * (1 + Math.random()) : 0);
    return;
  }
  showRefusal(refusal);
  if (!page) return;
  if (ids.includes(wholePage)) {
    document.title = page.title;
    await update(document.body, page.body);
  } else {
    for (const id of ids) {
      const [element, fresh] = [document.getElementById(id), page.getElementById(id)];
      if (element && fresh) update(element, fresh);
    }
  }
  document.dispatchEvent(new Event("updated"));
}

/**
 * Says that the page is no longer open to its reader, as when its task is withdrawn. What it holds stays,
 * so that nothing typed is lost, and it comes back to life if it opens again.
 *
 * @param {string} [refusal]
 */
function showRefusal(refusal) {
  const shown = document.getElementById("refusal");
  if (shown?.textContent === refusal) return;
  shown?.remove();
  if (refusal)
    document
      .querySelector("main")
      ?.before(make("p", { id: "refusal", class: "banner bad", role: "alert" }, refusal));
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
    const topic = message.type === "notice" ? message.topic : "unfreeze";
    if (message.spread_ms) announceAmongOthers(topic, message.spread_ms);
    else announce(topic);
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
