// Sends what a person has asked for: once, past an ended session, past a warning that they accept, and with
// the encoding of a file that does not say it.

import { call, Refusal } from "./api.js";
import { ask } from "./dialogs.js";
import { make } from "./dom.js";
import { t } from "./text.js";

/** Ends an act that the person has thought better of. There is nothing to tell them. */
export class Cancelled extends Error {}

/** @type {WeakMap<Element, {content: string, key: string}>} */
const acts = new WeakMap();

/**
 * Returns the header with the retry key of a form's act. The key stays until the content changes or the
 * act is ended, so a double click and a resend after a lost reply are the same act.
 *
 * @param {Element} form
 * @param {unknown} content
 * @returns {Record<string, string>}
 */
export function retryHeader(form, content) {
  const text = JSON.stringify(content, (_, value) =>
    value instanceof File ? [value.name, value.size, value.lastModified] : value,
  );
  let act = acts.get(form);
  if (act?.content !== text)
    act = { content: text, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
  acts.set(form, act);
  return { "Idempotency-Key": act.key };
}

/** @param {Element} form What it sends next is another act, even with the same content. */
export function endAct(form) {
  acts.delete(form);
}

// The second half of a double click would land on whatever the first has put under the pointer.
document.addEventListener(
  "click",
  (event) => {
    const button = event.target instanceof Element && event.target.closest("form button:not([type=button])");
    if (button && event.detail > 1) event.preventDefault();
  },
  { capture: true },
);

/** @type {typeof call} */
export async function send(method, path, body, options = {}) {
  try {
    return await call(method, path, body, { ...options, headers: { ...options.headers, Prefer: "caution" } });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { code, go_on_with: parameter } = error.problem;
    const user = document.body.dataset.user;
    if ((code === "signed_out" || code === "second_factor_needed") && user) {
      await (code === "signed_out" ? signInAgain(user) : askCode());
      return send(method, path, body, options);
    }
    if (code === "charset_needed" && !/[?&]charset=/.test(path)) {
      return send(method, withQuery(path, { charset: await askEncoding(error.message) }), body, options);
    }
    if (!parameter) throw error;
    return send(
      method,
      withQuery(path, { [parameter]: await wayOn(parameter, error.message) }),
      body,
      options,
    );
  }
}

/**
 * @param {string} parameter
 * @param {string} consequence
 * @returns {Promise<string>} The value that the person has chosen for the parameter.
 */
async function wayOn(parameter, consequence) {
  const replaces = parameter === "replace";
  const action = replaces ? t("Replace") : t("Go on");
  const answer = await ask(
    action,
    [make("p", { class: "consequence" }, consequence)],
    ...(replaces ? [make("button", { value: "false" }, t("Add as new"))] : []),
    make("button", { value: "true", class: "primary danger" }, action),
  );
  if (!answer) throw new Cancelled();
  return answer;
}

/**
 * @param {string} path
 * @param {Record<string, string>} parameters
 */
export function withQuery(path, parameters) {
  return `${path}${path.includes("?") ? "&" : "?"}${new URLSearchParams(parameters)}`;
}

/**
 * @param {string} reason Why the server cannot read a file without it.
 * @returns {Promise<string>}
 */
async function askEncoding(reason) {
  const names = [...(document.body.dataset.encodings ?? "").split(" "), "UTF-8"];
  const field = make("select", { name: "charset" }, ...names.map((name) => make("option", {}, name)));
  const content = [make("p", {}, reason), make("label", {}, t("Its encoding"), field)];
  const button = make("button", { value: "yes", class: "primary" }, t("Go on"));
  if (!(await ask(t("Its encoding"), content, button))) throw new Cancelled();
  return field.value;
}

/**
 * @param {string} name
 * @param {string} [failure] Why the last try failed.
 * @returns {Promise<void>}
 */
async function signInAgain(name, failure) {
  const field = make("input", { type: "password", name: "password", autocomplete: "current-password" });
  let password = "";
  field.addEventListener("input", () => {
    password = field.value;
  });
  const content = [
    make("h2", {}, t("Your session has ended")),
    make("p", {}, t("What you typed is still here. Sign in as %s to go on.", name)),
    make("label", {}, t("Password"), field),
    make(
      "a",
      { href: "/sign-in", target: "_blank" },
      t("Or sign in another way in a new tab, and then go on here."),
    ),
    make("p", { class: "notice bad vanishing", role: "alert" }, failure),
  ];
  const button = make("button", { value: "yes", class: "primary" }, t("Go on"));
  if (!(await ask(t("Sign in"), content, button))) throw new Cancelled();
  if (password)
    await call("POST", "/session", { name, password }).catch((error) => signInAgain(name, error.message));
}

/**
 * @param {string} [failure] Why the last try failed.
 * @returns {Promise<void>}
 */
async function askCode(failure) {
  const field = make("input", { name: "code", autocomplete: "one-time-code" });
  const content = [
    make("h2", {}, t("Second factor")),
    make("label", {}, t("One-time code"), field),
    make(
      "a",
      { href: "/sign-in/second-factor", target: "_blank" },
      t("If you have none yet, set one up in a new tab, and then go on here."),
    ),
    make("p", { class: "notice bad vanishing", role: "alert" }, failure),
  ];
  const button = make("button", { value: "yes", class: "primary" }, t("Go on"));
  if (!(await ask(t("Second factor"), content, button))) throw new Cancelled();
  if (field.value)
    await call("POST", "/session/code", { code: field.value }).catch((error) => askCode(error.message));
}
