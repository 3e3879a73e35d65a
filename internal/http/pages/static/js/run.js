// Tries what the editor holds on the samples or on an input, and shows what came of it.

import { send } from "./acts.js";
import { call } from "./api.js";
import { make, one } from "./dom.js";
import { attempt } from "./forms.js";
import { verdictName } from "./live.js";
import { codeOf } from "./submit.js";
import { t } from "./text.js";

/**
 * @typedef {object} Test
 * @property {number} number
 * @property {boolean} [sample]
 * @property {string} verdict
 * @property {number} time_ms
 * @property {number} memory_kb
 * @property {string} [message]
 * @property {string} [output]
 * @property {string} [answer]
 * @property {string} [errors]
 */

/** @typedef {{id: number, status: string, verdict: string, compiler_message?: string, interactive?: boolean, tests?: Test[]}} Run */

/** @param {HTMLFormElement} form */
export default function run(form) {
  const input = /** @type {HTMLTextAreaElement} */ (one(form, "[name=input]"));
  const outcome = one(form, "[data-outcome]");
  const [toggle, own] = [one(form, "[name=own]"), one(form, "[data-own]")];
  input.value ||= document.querySelector(".sample pre")?.textContent ?? "";
  toggle.addEventListener("click", () => {
    own.hidden = !own.hidden;
    toggle.ariaExpanded = String(!own.hidden);
    input.focus();
  });

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const custom = event.submitter?.getAttribute("name") === "custom";
    attempt(form, async () => {
      const body = {
        ...JSON.parse(form.dataset.fields ?? "{}"),
        ...(await codeOf(one(document, ".editor"))),
      };
      try {
        const started = await send(
          "POST",
          form.dataset.path ?? "",
          custom ? { ...body, input: input.value } : body,
        );
        outcome.replaceChildren(...describe(await ended(started, outcome)));
        outcome.scrollIntoView({ block: "nearest" });
      } catch (error) {
        outcome.replaceChildren();
        throw error;
      }
    });
  });
}

/**
 * Asks until the run is done, ever less often, and shows meanwhile where it stands.
 *
 * @param {Run} started
 * @param {HTMLElement} outcome
 * @returns {Promise<Run>}
 */
async function ended(started, outcome) {
  const state = make("p", { class: "verdict waiting" });
  outcome.replaceChildren(state);
  let latest = started;
  for (let pause = 250; latest.status !== "done"; pause = Math.min(pause * 1.25, 5000)) {
    const text = latest.status === "judging" ? t("Judging") : t("In the queue");
    if (state.textContent !== text) state.textContent = text;
    await new Promise((resolve) => setTimeout(resolve, pause));
    latest = await call("GET", `/runs/${started.id}`);
  }
  return latest;
}

/**
 * @param {Run} done
 * @returns {HTMLElement[]}
 */
function describe(done) {
  const compiler = texts([[t("The compiler's message"), done.compiler_message]]);
  if (!done.tests)
    return [make("p", { class: `verdict ${done.verdict}` }, verdictName(done.verdict)), ...compiler];
  return [...done.tests.flatMap((test) => describeTest(test, done.interactive)), ...compiler];
}

/**
 * @param {Test} test
 * @param {boolean} [interactive]
 * @returns {HTMLElement[]}
 */
function describeTest(test, interactive) {
  const right = test.verdict === "AC";
  const line = make(
    "p",
    { class: "row" },
    test.sample === true && make("span", { class: "muted" }, t("Sample %d", test.number)),
    make(
      "span",
      { class: `verdict ${test.verdict}` },
      right && !test.sample ? t("Ran to its end") : verdictName(test.verdict),
    ),
    make("span", { class: "muted push" }, `${test.time_ms} ms · ${(test.memory_kb / 1024).toFixed(1)} MiB`),
  );
  if (right && test.sample) return [line];
  return [
    line,
    ...texts([
      [t("Output"), interactive ? undefined : test.output || t("(nothing)")],
      [t("Answer"), test.answer],
    ]),
    ...texts([
      [t("The checker's message"), test.message],
      [t("Standard error"), test.errors],
    ]),
  ];
}

/**
 * @param {[string, string | undefined][]} titled
 * @returns {HTMLElement[]} Those that are not empty, side by side.
 */
function texts(titled) {
  const figures = titled
    .filter(([, text]) => text)
    .map(([title, text]) =>
      make("figure", {}, make("figcaption", {}, title), make("pre", { tabindex: "0" }, text)),
    );
  return figures.length > 0 ? [make("div", { class: "sample" }, ...figures)] : [];
}
