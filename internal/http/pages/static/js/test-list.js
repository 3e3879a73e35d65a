// Choosing tests in their list: all at once, or a range with Shift.

import { all, one } from "./dom.js";

/** @param {HTMLFormElement} form */
export default function testList(form) {
  const allBoxes = () => /** @type {HTMLInputElement[]} */ (all(form, "[name=names]"));
  const offerTools = () =>
    one(form, "fieldset").toggleAttribute("disabled", !form.querySelector("[name=names]:checked"));
  let last = 0;
  form.addEventListener("click", (event) => {
    const [box, boxes] = [event.target, allBoxes()];
    if (!(box instanceof HTMLInputElement)) return;
    const at = boxes.indexOf(box);
    const range = event.shiftKey ? boxes.slice(Math.min(at, last), Math.max(at, last) + 1) : [];
    for (const other of at < 0 ? boxes : range) other.checked = box.checked;
    last = Math.max(at, 0);
    offerTools();
  });
  document.addEventListener("updated", offerTools);
}
