// The clock in a contest's header. It follows the server's time, whatever the reader's clock says.

import { one } from "./dom.js";
import { announceAmongOthers } from "./live.js";
import { t } from "./text.js";
import { formatSpan } from "./time.js";

const day = 24 * 3600_000;

/** @param {HTMLElement} element */
export default function countdown(element) {
  const [now, from, until] = ["now", "from", "until"].map((name) => Date.parse(element.dataset[name] ?? ""));
  const ahead = now - Date.now();
  const tick = () => {
    if (!element.isConnected) return;
    const left = until - Date.now() - ahead;
    one(element, "b").textContent = left > 3 * day ? t("%d days", Math.round(left / day)) : formatSpan(left);
    element.querySelector("progress")?.setAttribute("value", String(1 - left / (until - from)));
    // The socket usually tells first, and this element is replaced. An entrant's own times have no notice.
    if (left > 0) setTimeout(tick, left % 1000 || 1000);
    else setTimeout(() => element.isConnected && announceAmongOthers(element.dataset.topic ?? "", 0), 1000);
  };
  tick();
}
