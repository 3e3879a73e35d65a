// Sends each form that has data-api to the API. A refused form stays as it was typed.

import { call } from "./api.js";
import { confirmAction } from "./controls.js";
import { all, make, on } from "./dom.js";
import { formValues } from "./form-values.js";
import { announce } from "./live.js";
import { t } from "./text.js";
import { carryToast, toast } from "./toast.js";

on("submit", "form[data-api]", async (element, event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (element);
  const button = event.submitter instanceof HTMLButtonElement ? event.submitter : null;
  const question = button?.dataset.confirm ?? form.dataset.confirm;
  const action = button?.textContent ?? t("Continue");
  if (question && !(await confirmAction(question, action, button?.matches(".danger")))) {
    // A field that sent the form by changing would go on showing a value that was not saved.
    if (!button) form.reset();
    return;
  }
  await attempt(form, async () => succeed(form, await send(form, button)));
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
  if (
    form.closest("td") ||
    (form.children.length === 1 && form.firstElementChild instanceof HTMLButtonElement)
  ) {
    toast(message, "bad");
    form.reset();
    return;
  }
  const error = make("p", { class: "notice bad form-error", role: "alert" }, message);
  if (form.matches(".stack, .editor")) form.lastElementChild?.before(error);
  else form.append(error);
  error.scrollIntoView({ block: "nearest" });
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLButtonElement | null} button
 * @returns {Promise<any>} The reply.
 */
async function send(form, button) {
  const [method, template] = (button?.dataset.api ?? form.dataset.api ?? "").split(" ");
  const values = formValues(form, button, method === "PATCH");
  const path = template.replace(/\{(\w+)\}/g, (_match, name) => {
    const value = values[name];
    delete values[name];
    return encodeURIComponent(String(value ?? ""));
  });
  const upload = /** @type {HTMLInputElement | null} */ (form.querySelector("input[data-upload]"));
  if (upload) return sendFiles(form, upload, method, path, values);
  return call(method, path, method === "DELETE" ? undefined : values);
}

/**
 * Sends each chosen file as the body of a request, with the other fields in the query string.
 *
 * @param {HTMLFormElement} form
 * @param {HTMLInputElement} input
 * @param {string} method
 * @param {string} path
 * @param {Record<string, unknown>} values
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
      const query = new URLSearchParams({
        name: file.name,
        .../** @type {Record<string, string>} */ (values),
      });
      reply = await call(method, `${path}${path.includes("?") ? "&" : "?"}${query}`, file, {
        progress: (fraction) => {
          bar.value = index + fraction;
        },
      }).catch((error) => {
        if (files.length === 1) throw error;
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

/**
 * @param {HTMLFormElement} form
 * @param {any} reply
 */
function succeed(form, reply) {
  if (!form.dispatchEvent(new CustomEvent("reply", { detail: reply, cancelable: true }))) return;
  const { next, done, stay } = form.dataset;
  const result = all(form, "[data-result]")[0];
  if (result || stay !== undefined) {
    for (const slot of all(form, "[data-field]")) {
      const field = slot.dataset.field ?? "";
      slot.textContent = (field === "path" ? location.origin : "") + reply[field];
    }
    if (result) result.hidden = false;
    else {
      form.reset();
      form.closest("dialog")?.close();
    }
    if (done) toast(done, "good");
    announce("saved");
    return;
  }
  if (done || !next) carryToast(done ?? t("Saved."));
  if (next) location.assign(next.replace(/\{(\w+)\}/g, (_match, name) => encodeURIComponent(reply[name])));
  else location.reload();
}
