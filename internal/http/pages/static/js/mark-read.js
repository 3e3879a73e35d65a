// Tells the server how far a followed thread has been shown, since a page itself changes nothing.

import { call } from "./api.js";
import { one } from "./dom.js";

/** @param {HTMLElement} thread */
export default async function markRead(thread) {
  await call("POST", `/posts/${thread.dataset.post}/read`, {});
  const { notifications, judge_errors: errors = [] } = await call("GET", "/notifications");
  const bell = document.getElementById("bell");
  if (!bell) return;
  const count = notifications.length + errors.length;
  bell.hidden = count === 0;
  one(bell, "b").textContent = count;
}
