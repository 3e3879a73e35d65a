// Shows a statement as the server renders it while it is typed.

import { call } from "./api.js";
import { make, one } from "./dom.js";
import { enhance } from "./enhance.js";

/** @param {HTMLFormElement} form */
export default function statementPreview(form) {
  const text = /** @type {HTMLTextAreaElement} */ (one(form, "textarea"));
  const preview = one(form, ".prose");
  let latest = 0;
  let timer = 0;

  const render = async () => {
    const mine = ++latest;
    const nodes = await call("POST", form.dataset.preview ?? "", { markdown: text.value }).then(
      // The server has sanitised it, as it does for the page that entrants read.
      (reply) => new DOMParser().parseFromString(reply.html, "text/html").body.childNodes,
      (error) => [make("p", { class: "notice bad" }, error.message)],
    );
    if (mine !== latest) return;
    preview.replaceChildren(...nodes);
    enhance(preview);
  };
  text.addEventListener("input", () => {
    clearTimeout(timer);
    timer = window.setTimeout(render, 250);
  });
  // A picture may have been uploaded.
  document.addEventListener("notice", render);
  text.addEventListener("refill", render);
  render();
}
