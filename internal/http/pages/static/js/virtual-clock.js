// Takes the banner of a virtual run away when its time is up.

/** @param {HTMLElement} element */
export default function virtualClock(element) {
  document.addEventListener("notice", (event) => {
    if (event instanceof CustomEvent && event.detail === "run-end") element.remove();
  });
}
