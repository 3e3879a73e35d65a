// Times are shown and typed in the reader's zone, with the zone named.

import { all, make } from "./dom.js";
import { language } from "./text.js";

// The browser's own variant of the page's language decides the order of day and month.
const locale = navigator.languages.find((tag) => tag.slice(0, 2) === language.slice(0, 2)) ?? language;

/** @type {Intl.DateTimeFormatOptions} */
const clock = { hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZoneName: "short" };
const usual = new Intl.DateTimeFormat(locale, { ...clock, year: "numeric", month: "short", day: "numeric" });
const exact = new Intl.DateTimeFormat(locale, {
  ...clock,
  month: "short",
  day: "numeric",
  second: "2-digit",
});
const exactToday = new Intl.DateTimeFormat(locale, { ...clock, second: "2-digit" });

/**
 * @param {Date} date
 * @param {string} [style] "exact" adds the seconds, and leaves out today's date.
 * @returns {string}
 */
export function formatTime(date, style) {
  const now = new Date();
  if (style !== "exact" || date.getFullYear() !== now.getFullYear()) return usual.format(date);
  return (date.toDateString() === now.toDateString() ? exactToday : exact).format(date);
}

/** @param {HTMLElement} root */
export function localizeTimes(root) {
  for (const time of /** @type {HTMLTimeElement[]} */ (all(root, "time[datetime]"))) {
    time.textContent = formatTime(new Date(time.dateTime), time.dataset.style);
  }
  for (const input of /** @type {HTMLInputElement[]} */ (all(root, "input[type=datetime-local]"))) {
    fillTime(input);
    input.after(make("small", {}, usual.resolvedOptions().timeZone));
  }
}

/** @param {HTMLInputElement} input Gets the time that the server has sent for it, if any. */
export function fillTime(input) {
  if (input.dataset.time) input.defaultValue = wallClock(new Date(input.dataset.time));
}

/**
 * @param {HTMLInputElement} input
 * @returns {string} RFC 3339, or "". A time that was not touched keeps its seconds.
 */
export function typedTime(input) {
  if (input.value === input.defaultValue) return input.dataset.time ?? "";
  return input.value && new Date(input.value).toISOString();
}

/** @param {Date} date */
function wallClock(date) {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/**
 * @param {number} milliseconds
 * @returns {string} As h:mm:ss.
 */
export function formatSpan(milliseconds) {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  const two = (/** @type {number} */ part) => String(Math.floor(part) % 60).padStart(2, "0");
  return `${Math.floor(seconds / 3600)}:${two(seconds / 60)}:${two(seconds)}`;
}
