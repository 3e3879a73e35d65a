// Shows a toast for a new clarification, and marks its tab until the reader has opened that.

import { call } from "./api.js";
import { t } from "./text.js";
import { toast } from "./toast.js";

const topics = ["clarifications", "tasks", "start"];
const longestToast = 140;

/** @param {HTMLElement} element */
export default function watchClarifications(element) {
  const page = `${document.body.dataset.contest}/clarifications`;
  const readKey = `read ${page} ${element.dataset.reader}`;
  const tab = document.querySelector(`.tabs a[href="${page}"]`);
  /** @type {number | undefined} The newest message that this page knows of. */
  let known;
  let knownCount = 0;

  async function look() {
    const reply = await call("GET", `${page}/latest`).catch(() => null);
    if (!reply) return;
    const { id = 0, kind = "", text = "" } = reply.message ?? {};
    const { count = 0 } = reply;
    if (known !== undefined && id > known) {
      const start = text.length > longestToast ? `${text.slice(0, longestToast)}…` : text;
      toast(kind === "question" ? t("New question: %s", start) : t("From the jury: %s", start), "info", page);
    } else if (known !== undefined && count > knownCount && kind !== "question") {
      toast(t("The jury has a message about a task that has just opened."), "info", page);
    }
    knownCount = count;
    known = Math.max(known ?? 0, id);
    if (location.pathname === page) localStorage.setItem(readKey, `${id} ${count}`);
    const [readId = 0, readCount = 0] = (localStorage.getItem(readKey) ?? "").split(" ").map(Number);
    // The jury's mark stays for as long as a question waits.
    tab?.classList.toggle("marked", kind === "question" || id > readId || count > readCount);
  }

  document.addEventListener("notice", (event) => {
    if (topics.includes(/** @type {CustomEvent<string>} */ (event).detail)) look();
  });
  // A notice can be lost, and an announcement must not be.
  setInterval(() => document.hidden || look(), 60_000);
  look();
}
