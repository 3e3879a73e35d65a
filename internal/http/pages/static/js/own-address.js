// Puts before a path the address at which the reader has reached the site, which a server behind a proxy may not know.

/** @param {HTMLElement} element */
export default function ownAddress(element) {
  element.textContent = new URL(element.textContent ?? "", location.origin).href;
}
