// Sends each form that has data-api to the API. A refused form stays as it was typed, a save leaves all
// other edits in place, and leaving the page with edits asks first.

import { Cancelled, endAct, retryHeader, send, withQuery } from "./acts.js";
import { Refusal } from "./api.js";
import { reconcile } from "./conflict.js";
import { confirmAction } from "./dialogs.js";
import { all, make, on } from "./dom.js";
import { beginSave, revert, unsavedForms } from "./fields.js";
import { formChanges, formValues } from "./form-values.js";
import { announce, fetchPage, refreshPage } from "./live.js";
import { t } from "./text.js";
import { carryToast, toast } from "./toast.js";
import { update } from "./update.js";

on("submit", "form[data-api]", (element, event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (element);
  const button = event.submitter instanceof HTMLButtonElement ? event.submitter : null;
  attempt(form, async () => {
    const question = button?.dataset.confirm ?? form.dataset.confirm;
    const action = button?.textContent ?? t("Continue");
    if (question && !(await confirmAction(question, action, button?.matches(".danger"))))
      throw new Cancelled();
    const [method, template] = (button?.dataset.api ?? form.dataset.api ?? "").split(" ");
    const edits = method === "PATCH" && !("transient" in form.dataset);
    const values = formValues(form, button, method === "PATCH");
    /** @type {string[]} */
    const inPath = [];
    const path = template.replace(/\{(\w+)\}/g, (_match, name) => {
      inPath.push(name);
      return encodeURIComponent(String(values[name] ?? ""));
    });
    if (edits) return succeed(form, await sendChanges(form, button, path, inPath), edits);
    const noteSaved = beginSave(form);
    const reply = await sendAll(form, method, path, without(values, inPath));
    noteSaved();
    return succeed(form, reply, edits);
  });
});

addEventListener("beforeunload", (event) => {
  if (unsavedForms(document).length > 0) event.preventDefault();
});

// Such a link leads to another state of the same page, in which most forms are still there.
on("click", "a[data-in-place]", async (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const address = link.getAttribute("href") ?? "";
  const { page } = await fetchPage(address);
  if (!page) return location.assign(address);
  const staying = all(page, "form").map((form) => form.dataset.api);
  const lost = unsavedForms(document).filter((form) => !staying.includes(form.dataset.api));
  if (
    lost.length > 0 &&
    !(await confirmAction(t("What you have typed in this card is not saved."), t("Drop it"), true))
  )
    return;
  lost.forEach(revert);
  history.replaceState(null, "", address);
  update(document.body, page.body);
});

/**
 * Runs a form's action once at a time, and shows its failure in the form.
 *
 * @param {HTMLFormElement} form
 * @param {() => Promise<void>} action
 */
export async function attempt(form, action) {
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  form.querySelector(".form-error")?.remove();
  try {
    await action();
  } catch (error) {
    // A field that sent the form by changing would go on showing a value that was not saved.
    if (form.querySelector("[data-submits]") && !form.querySelector("button")) revert(form);
    if (!(error instanceof Cancelled))
      showError(form, error instanceof Error ? error.message : String(error));
  } finally {
    form.ariaBusy = "false";
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {string} message
 */
function showError(form, message) {
  // A form that is only a button or a cell has no room for a message.
  if (form.closest("td") || !form.querySelector(":scope > :not(button, [type=hidden])"))
    return toast(message, "bad");
  const error = make("p", { class: "notice bad form-error", role: "alert" }, message);
  if (form.matches(".editor")) form.firstElementChild?.after(error);
  else if (form.matches(".stack")) form.lastElementChild?.before(error);
  else form.append(error);
  error.scrollIntoView({ block: "nearest" });
}

/**
 * @param {Record<string, any>} values
 * @param {string[]} names
 */
function without(values, names) {
  return Object.fromEntries(Object.entries(values).filter(([name]) => !names.includes(name)));
}

/** How often a save is sent while others keep changing the same values. */
const mostTries = 4;

/**
 * Sends only what has been changed, with the values that it is meant to replace.
 *
 * @param {HTMLFormElement} form
 * @param {HTMLButtonElement | null} button
 * @param {string} path
 * @param {string[]} inPath The fields that the path has taken.
 * @returns {Promise<any>} The reply.
 */
async function sendChanges(form, button, path, inPath) {
  /** @type {Record<string, unknown>} */
  const stored = {};
  for (let tries = 1; ; tries++) {
    const { changes, expected } = formChanges(form, button);
    for (const name of Object.keys(expected)) if (name in stored) expected[name] = stored[name];
    const noteSaved = beginSave(form);
    try {
      const reply = await send("PATCH", path, {
        ...without(changes, inPath),
        expected: without(expected, inPath),
      });
      noteSaved();
      return reply;
    } catch (error) {
      const found = error instanceof Refusal && error.problem.stored;
      if (!found || tries === mostTries || !(await reconcile(form, Object.keys(found)))) throw error;
      Object.assign(stored, found);
    }
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {string} method
 * @param {string} path
 * @param {Record<string, any>} values
 * @returns {Promise<any>} The reply.
 */
function sendAll(form, method, path, values) {
  const upload = /** @type {HTMLInputElement | null} */ (form.querySelector("input[data-upload]"));
  if (upload) return sendFiles(form, upload, method, path, values);
  return send(method, path, method === "DELETE" ? undefined : values, {
    headers: retryHeader(form, [path, values]),
  });
}

/**
 * Sends each chosen file as the body of a request, with the other fields in the query string.
 *
 * @param {HTMLFormElement} form
 * @param {HTMLInputElement} input
 * @param {string} method
 * @param {string} path
 * @param {Record<string, string>} values
 */
async function sendFiles(form, input, method, path, values) {
  const files = [...(input.files ?? [])].sort((a, b) =>
    a.name.localeCompare(b.name, "en", { numeric: true }),
  );
  if (files.length === 0) throw new Error(t("Choose a file first."));
  const bar = form.appendChild(make("progress", { max: String(files.length), "aria-label": t("Uploading") }));
  let reply;
  try {
    for (const [index, file] of files.entries()) {
      reply = await send(method, withQuery(path, { name: file.name, ...values }), file, {
        progress: (fraction) => {
          bar.value = index + fraction;
        },
      }).catch((error) => {
        if (index > 0) refreshPage();
        if (files.length === 1 || error instanceof Cancelled) throw error;
        throw new Error(t("%s: %s The %d files before it were taken.", file.name, error.message, index));
      });
    }
  } finally {
    bar.remove();
    // Otherwise choosing the same file again, once it is mended, would be no change.
    if (!form.querySelector("button:not([type=button])")) input.value = "";
  }
  return reply;
}

/** How long a form stays busy while the browser leaves, so that it is not sent again meanwhile. */
const leavingTime = 3000;

/**
 * @param {HTMLFormElement} form
 * @param {any} reply
 * @param {boolean} edits Whether the form shows stored values, and so is not emptied.
 */
async function succeed(form, reply, edits) {
  const { done, stay, reloads } = form.dataset;
  const next = form.dataset.next?.replace(/\{(\w+)\}/g, (_match, name) => encodeURIComponent(reply[name]));
  if (!form.dispatchEvent(new CustomEvent("reply", { detail: reply, cancelable: true }))) return endAct(form);
  if (reloads !== undefined || (next && !(edits && next === location.pathname))) {
    if (done) carryToast(done);
    if (next) location.assign(next);
    else location.reload();
    await new Promise((resolve) => setTimeout(resolve, leavingTime));
    return;
  }

  endAct(form);
  const result = all(form, "[data-result]")[0];
  for (const slot of all(form, "[data-field]")) {
    const field = slot.dataset.field ?? "";
    slot.textContent = (field === "path" ? location.origin : "") + [reply[field]].flat().join("\n");
  }
  if (result) result.hidden = false;
  else {
    if (!edits) revert(form);
    if (!form.closest("[data-stays-open]")) form.closest("dialog")?.close();
  }
  if (!result && stay === undefined) return showSaved(done ?? t("Saved."));
  if (done) toast(done, "good");
  announce("saved");
}

/**
 * Brings the page up to date after a save.
 *
 * @param {string} message
 */
export async function showSaved(message) {
  announce("saved");
  await refreshPage();
  toast(message, "good");
}
