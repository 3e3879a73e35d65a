// Goes on after a teacher's choice: to a page of this site, or back to the platform with the chosen links.

import { make } from "./dom.js";

/** @param {HTMLElement} form */
export default function choice(form) {
  form.addEventListener("reply", (event) => {
    event.preventDefault();
    const { path, url, jwt } = /** @type {CustomEvent<{path?: string, url: string, jwt: string}>} */ (event)
      .detail;
    if (path) return location.assign(path);
    const frame = waitingFrame();
    const answer = make(
      "form",
      { method: "post", action: url },
      make("input", { type: "hidden", name: "JWT", value: jwt }),
    );
    (frame ?? document).body.append(answer);
    /** @type {HTMLFormElement} */ (answer).submit();
    if (frame) window.close();
  });
}

/** A platform that began the launch in a frame expects the links there. This returns that frame's page, if it is still ours. */
function waitingFrame() {
  try {
    return /** @type {Window | null} */ (window.opener)?.document.getElementById("open-window")
      ?.ownerDocument;
  } catch {
    // The window was opened by a page of another site.
    return undefined;
  }
}
