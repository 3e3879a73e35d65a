// Finding and making elements. Text is always set as text, never parsed as HTML.

/**
 * @template {Element} [T=HTMLElement]
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {T[]} What matches below the root, and the root itself if it does.
 */
export function all(root, selector) {
  const below = [...root.querySelectorAll(selector)];
  return /** @type {T[]} */ (root instanceof Element && root.matches(selector) ? [root, ...below] : below);
}

/**
 * @template {Element} [T=HTMLElement]
 * @param {ParentNode} root
 * @param {string} selector Something that the template always has.
 * @returns {T}
 */
export function one(root, selector) {
  const found = root.querySelector(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return /** @type {T} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string | undefined>} attributes Those that are undefined are left out.
 * @param {...(Node | string | number | false | undefined)} children Those that are false or undefined are too.
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, value);
  }
  for (const child of children) {
    if (child !== false && child !== undefined) element.append(child instanceof Node ? child : String(child));
  }
  return element;
}

/**
 * Listens on the document, so that it keeps working when parts of the page are replaced.
 *
 * @template {keyof DocumentEventMap} K
 * @param {K} type
 * @param {string} selector
 * @param {(element: HTMLElement, event: DocumentEventMap[K]) => void} listener
 */
export function on(type, selector, listener) {
  document.addEventListener(type, (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (element instanceof HTMLElement) listener(element, event);
  });
}

/**
 * Loads one of the libraries that the build bundles, or gives null in a build without them.
 *
 * @param {"editor" | "katex" | "uplot"} name
 * @returns {Promise<any>}
 */
export async function library(name) {
  if (!("libraries" in document.documentElement.dataset)) return null;
  const address = new URL(`../vendor/${name}`, import.meta.url);
  if (name !== "editor" && !document.querySelector(`link[href="${address}.css"]`)) {
    document.head.append(make("link", { rel: "stylesheet", href: `${address}.css` }));
  }
  return import(`${address}.js`);
}
