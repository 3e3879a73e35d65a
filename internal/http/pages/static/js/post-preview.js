// Shows a post as the server will render it, below the box in which it is typed.

import { call } from "./api.js";
import { make, one } from "./dom.js";
import { enhance } from "./enhance.js";

/** @param {HTMLElement} field */
export default function postPreview(field) {
  const text = /** @type {HTMLTextAreaElement} */ (one(field, "textarea"));
  const [preview, button] = [one(field, ".prose"), one(field, "[name=preview]")];
  let latest = 0;
  let timer = 0;

  const render = async () => {
    const mine = ++latest;
    const nodes = await call("POST", "/forum/preview", { text: text.value }).then(
      // The server has sanitised it, as it does for the thread.
      (reply) => new DOMParser().parseFromString(reply.html, "text/html").body.childNodes,
      (error) => [make("p", { class: "muted" }, error.message)],
    );
    if (mine !== latest) return;
    preview.replaceChildren(...nodes);
    enhance(preview);
  };
  const show = (/** @type {boolean} */ shown) => {
    preview.hidden = !shown;
    button.ariaPressed = String(shown);
    if (shown) render();
  };
  button.addEventListener("click", () => show(button.ariaPressed !== "true"));
  field.closest("dialog")?.addEventListener("close", () => show(false));
  text.addEventListener("input", () => {
    clearTimeout(timer);
    if (!preview.hidden) timer = window.setTimeout(render, 300);
  });
  text.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) text.form?.requestSubmit();
  });
}
