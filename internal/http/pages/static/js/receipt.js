// Sends a submission once, and shows at its button that it has arrived and what becomes of it.

import { endAct, retryHeader, send } from "./acts.js";
import { all, make, one } from "./dom.js";
import { announce } from "./live.js";
import { t } from "./text.js";

/** @typedef {{id: number, verdict: string | null, part?: boolean}} Receipt */

/**
 * @param {HTMLFormElement} form It has data-path, data-fields and an output.
 * @param {object} content
 * @param {(receipt: Receipt) => Node} [describe] Says the result of what is decided at once. Without it,
 *   the result follows the submission's line in the page's list.
 * @returns {Promise<Receipt>}
 */
export async function submitOnce(form, content, describe) {
  const output = one(form, "output");
  const body = { ...JSON.parse(form.dataset.fields ?? "{}"), ...content };
  const sending = make("span", { class: "verdict waiting" }, t("Sending"));
  output.replaceChildren(sending);
  output.scrollIntoView({ block: "nearest" });
  /** @type {Receipt} */
  const receipt = await send("POST", form.dataset.path ?? "", body, {
    headers: retryHeader(form, body),
    progress(fraction) {
      if (fraction < 1) sending.textContent = `${t("Sending")} ${Math.floor(100 * fraction)}%`;
    },
  }).catch((error) => {
    output.replaceChildren();
    throw error;
  });

  const id = String(receipt.id);
  const link = make("a", { href: `/submissions/${id}` }, t("Sent as #%s", id));
  output.replaceChildren(
    ...(describe ? [describe(receipt)] : [link, make("span", { class: "row", "data-shows": id })]),
  );
  if (output.dataset.sent === id) output.append(offerAgain(form));
  output.dataset.sent = id;
  follow();
  announce("submitted");
  return receipt;
}

/** @param {HTMLFormElement} form */
function offerAgain(form) {
  const button = make("button", { class: "small" }, t("Send it again"));
  button.addEventListener("click", (event) => event.detail > 1 || endAct(form));
  return make("small", { class: "row push" }, t("You have already sent this."), button);
}

/** The list is fetched anyway, so this costs no request. */
function follow() {
  for (const place of all(document, "[data-shows]")) {
    const line = document.querySelector(`[data-submission="${place.dataset.shows}"]`);
    const outcome = line?.querySelector("[data-outcome]");
    const score = line?.querySelector("[data-score]")?.textContent;
    // A screen reader says an output again whenever it is written.
    if (!outcome || place.dataset.shown === outcome.innerHTML + score) continue;
    place.dataset.shown = outcome.innerHTML + score;
    place.replaceChildren(
      ...outcome.cloneNode(true).childNodes,
      score ? make("b", {}, t("Score: %s", score)) : "",
    );
  }
}

document.addEventListener("updated", follow);
