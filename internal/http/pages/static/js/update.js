// Brings a part of the page up to date with its twin from a fresh copy. Only what the server now sends
// differently is touched, so edits, focus, scrolling, open dialogs and what modules have drawn all stay.

import { all } from "./dom.js";
import { enhance } from "./enhance.js";
import {
  endSave,
  fieldKey,
  fieldSelector,
  give,
  givenState,
  isEdited,
  setState,
  stateOf,
  unsavedForms,
} from "./fields.js";
import { fillTime } from "./time.js";

/** @typedef {import("./fields.js").Field} Field */

/** What has a state of its own is updated in place, with all that is around it. Anything else is replaced. */
const stateful = `${fieldSelector}, form, dialog, details, iframe, .scroll, [data-module], [data-refresh]`;
/** These may be behind although the server sends what it sent before. */
const changeable = `${fieldSelector}, [data-refresh]`;

/** @type {WeakMap<Element, {html: string, attributes: Map<string, string>}>} What the server last sent. */
const sent = new WeakMap();

/**
 * @param {Element} element
 * @param {string} selector
 */
const holds = (element, selector) => element.matches(selector) || element.querySelector(selector) !== null;

/**
 * @param {Element} element
 * @param {Element} original
 */
function note(element, original) {
  const attributes = new Map([...original.attributes].map(({ name, value }) => [name, value]));
  sent.set(element, { html: original.outerHTML, attributes });
}

/** @param {Element} element Notes it as the server has sent it, before any script has changed it. */
export function remember(element) {
  note(element, element);
  if (isOpened(element)) for (const child of element.children) remember(child);
}

/** @param {Element} element Whether an update goes into it. A module outside a form is started afresh instead. */
function isOpened(element) {
  const restarts = element.matches("[data-module]:not(form, form *, :has([data-refresh]))");
  return !restarts && holds(element, stateful);
}

/**
 * @param {HTMLElement} element
 * @param {HTMLElement} fresh
 * @returns {Promise<unknown>} Settles once the modules of what is new have started.
 */
export function update(element, fresh) {
  const focused = all(element, ":focus")[0];
  /** @type {HTMLElement[]} */
  const added = [];
  const updated = merge(element, fresh, added);
  if (focused && !focused.isConnected) {
    const twin = all(updated, focused.localName).find((control) => purpose(control) === purpose(focused));
    const near = added.find((part) => part.isConnected) ?? updated;
    // Without a twin, the next Tab goes on from here and not from the top of the page.
    if (!twin) near.tabIndex = -1;
    (twin ?? near).focus({ preventScroll: true });
  }
  return Promise.all(added.map(enhance));
}

/**
 * @param {Element} control
 * @returns {string} The same for a link or a button and for its twin.
 */
function purpose(control) {
  return control.getAttribute("href") ?? `${control.closest("form")?.dataset.api} ${control.outerHTML}`;
}

/**
 * @param {HTMLElement} element
 * @param {HTMLElement} fresh
 * @param {HTMLElement[]} added Gets what is put into the page.
 * @returns {HTMLElement} What stands in the element's place now.
 */
function merge(element, fresh, added) {
  const same = sent.get(element)?.html === fresh.outerHTML;
  if (element.matches(fieldSelector)) {
    mergeField(/** @type {Field} */ (element), /** @type {Field} */ (fresh), same);
  } else if (isOpened(element) && isOpened(fresh)) {
    if (same && !holds(fresh, changeable)) return element;
    mergeAttributes(element, fresh);
    mergeChildren(element, fresh, added);
  } else if (!same) {
    const copy = adopt(fresh, added);
    element.replaceWith(copy);
    return copy;
  }
  return element;
}

/**
 * @param {HTMLElement} fresh
 * @param {HTMLElement[]} added
 */
function adopt(fresh, added) {
  const copy = document.importNode(fresh, true);
  remember(copy);
  added.push(copy);
  return copy;
}

/**
 * An edited field keeps what it was given too, so that saving it finds out what has changed meanwhile.
 *
 * @param {Field} field
 * @param {Field} fresh
 * @param {boolean} same
 */
function mergeField(field, fresh, same) {
  const [edited, wasSaved, held] = [isEdited(field), endSave(field), stateOf(field)];
  if (!wasSaved && (edited || same)) return;
  if (!same) {
    mergeAttributes(field, fresh);
    if (field instanceof HTMLSelectElement)
      field.replaceChildren(...document.importNode(fresh, true).childNodes);
    fillTime(fresh);
    give(field, givenState(fresh));
  }
  setState(field, edited ? held : givenState(field));
}

/**
 * @param {Element} element
 * @param {Element} fresh
 */
function mergeAttributes(element, fresh) {
  const before = sent.get(element)?.attributes ?? new Map();
  for (const name of before.keys()) if (!fresh.hasAttribute(name)) element.removeAttribute(name);
  for (const { name, value } of fresh.attributes)
    if (before.get(name) !== value) element.setAttribute(name, value);
  note(element, fresh);
}

/**
 * @param {HTMLElement} element
 * @param {HTMLElement} fresh
 * @param {HTMLElement[]} added
 */
function mergeChildren(element, fresh, added) {
  // The parent does the moving, since a form's field called "after" or "remove" hides that method of it.
  // What scripts have added is none of the server's business.
  const children = /** @type {HTMLElement[]} */ ([...element.children].filter((child) => sent.has(child)));
  const twins = pair(children, /** @type {HTMLElement[]} */ ([...fresh.children]));
  const kept = new Set(twins.values());
  for (const child of children)
    if (!kept.has(child) && unsavedForms(child).length === 0) element.removeChild(child);
  for (const node of [...element.childNodes]) if (node instanceof Text) node.remove();

  /** @type {ChildNode | undefined} */
  let last;
  for (const node of fresh.childNodes) {
    const [part, twin] = [/** @type {HTMLElement} */ (node), twins.get(node)];
    const placed = twin
      ? merge(twin, part, added)
      : node instanceof Element
        ? adopt(part, added)
        : document.importNode(node);
    const inOrder =
      twin && !(last && last.compareDocumentPosition(placed) & Node.DOCUMENT_POSITION_PRECEDING);
    if (!inOrder) element.insertBefore(placed, last ? last.nextSibling : element.firstChild);
    last = placed;
  }
}

/**
 * Finds the twin of each fresh child: first by a form that is in use, then by kind and order.
 *
 * @param {HTMLElement[]} children
 * @param {HTMLElement[]} fresh
 * @returns {Map<Node, HTMLElement>}
 */
function pair(children, fresh) {
  /** @type {Map<Node, HTMLElement>} */
  const twins = new Map();
  /** @type {Map<string, HTMLElement[]>} */
  const waiting = new Map();
  for (const child of children) {
    const key = keyOf(child);
    const [used] = [...unsavedForms(child), ...all(child, "dialog[open] form")];
    const selector = `form[data-api="${CSS.escape(used?.dataset.api ?? "")}"]`;
    const twin =
      used && fresh.find((other) => !twins.has(other) && keyOf(other) === key && holds(other, selector));
    if (twin) twins.set(twin, child);
    else if (waiting.has(key)) waiting.get(key)?.push(child);
    else waiting.set(key, [child]);
  }
  for (const other of fresh) {
    const child = !twins.has(other) && waiting.get(keyOf(other))?.shift();
    if (child) twins.set(other, child);
  }
  return twins;
}

/** @param {Element} element */
function keyOf(element) {
  if (element.matches(fieldSelector)) return `${element.localName} ${fieldKey(element)}`;
  const traits = ["id", "data-api", "data-module"].map((name) => element.getAttribute(name));
  return [element.localName, element.classList[0], ...traits].join();
}
