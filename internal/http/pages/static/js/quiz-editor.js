// The editor of a quiz. Fields write straight into one copy of it, which is saved as a whole.

import { send } from "./acts.js";
import { call } from "./api.js";
import { make, one } from "./dom.js";
import { enhance } from "./enhance.js";
import { attempt } from "./forms.js";
import { t } from "./text.js";
import { toast } from "./toast.js";

/** @typedef {Record<string, any>} Part The quiz, or a question, choice, blank or answer, in the API's form. */
/** @typedef {() => void} Redraw */

/**
 * @param {Part} part
 * @param {string} key
 * @param {"text" | "number" | "checkbox" | "textarea"} type
 * @param {string} label
 */
function field(part, key, type, label) {
  const input = /** @type {HTMLInputElement} */ (
    type === "textarea" ? make("textarea", { rows: "3" }) : make("input", { type, step: "any" })
  );
  Object.assign(input, { name: key, ariaLabel: label, title: label });
  if (type === "checkbox") input.checked = Boolean(part[key]);
  else input.value = part[key] ?? (type === "number" ? "0" : "");
  input.addEventListener("input", () => {
    if (type === "checkbox") part[key] = input.checked;
    else part[key] = type === "number" ? Number(input.value) : input.value;
  });
  return input;
}

/** @type {(...args: Parameters<typeof field>) => HTMLElement} */
function labelled(part, key, type, label) {
  const input = field(part, key, type, label);
  return type === "checkbox"
    ? make("label", { class: "check" }, input, label)
    : make("label", {}, label, input);
}

/**
 * @param {Part} part
 * @param {string} key
 * @param {string} label
 * @param {Record<string, string>} options
 * @param {Redraw} redraw
 */
function picker(part, key, label, options, redraw) {
  const items = Object.entries(options).map(([value, text]) => make("option", { value }, text));
  const select = make("select", { name: key }, ...items);
  select.value = part[key] ?? "";
  select.addEventListener("change", () => {
    part[key] = select.value || undefined;
    redraw();
  });
  return make("label", {}, label, select);
}

/**
 * @param {string} label
 * @param {() => unknown} change
 * @param {Redraw} [redraw]
 */
function action(label, change, redraw) {
  const button = make("button", { type: "button", class: "small" }, label);
  button.addEventListener("click", () => {
    change();
    redraw?.();
  });
  return button;
}

/** @type {(...children: (Node | string | false)[]) => HTMLElement} */
const row = (...children) => make("div", { class: "row" }, ...children);

/** @type {(list: Part[], index: number, redraw: Redraw) => HTMLElement} */
const remover = (list, index, redraw) => action(t("Remove"), () => list.splice(index, 1), redraw);

/** @type {(part: Part, label: string) => HTMLElement} */
const wideText = (part, label) =>
  Object.assign(field(part, "text", part.text.includes("\n") ? "textarea" : "text", label), {
    className: "grow",
    placeholder: label,
  });

const newBlank = (number = false) => ({ number, answers: [{ text: "", percent: 100 }] });
const newChoices = () => [{ text: "" }, { text: "" }, { text: "" }];

/** @type {() => [string, Part][]} */
const starters = () => [
  [t("Single choice"), { choices: newChoices(), shuffle: true }],
  [t("Multiple choice"), { choices: newChoices(), shuffle: true, several: "even" }],
  [t("True or false"), { choices: [{ text: t("True") }, { text: t("False") }] }],
  [t("Short text"), { blanks: [newBlank()] }],
  [t("A number"), { blanks: [newBlank(true)] }],
  [t("Several blanks"), { blanks: [newBlank(), newBlank()] }],
];

/** @type {(question: Part, redraw: Redraw) => HTMLElement[]} */
function choiceFields(question, redraw) {
  /** @type {Part[]} */
  const choices = question.choices;
  const weighed = !question.several || question.several === "sum";
  const rows = choices.map((choice, index) => {
    const right = field({ right: choice.percent > 0 }, "right", "checkbox", t("Right answer"));
    const percent = field(choice, "percent", "number", t("Percent of the points"));
    right.addEventListener("input", () => {
      choice.percent = right.checked ? 100 : 0;
      percent.value = choice.percent;
    });
    percent.addEventListener("input", () => {
      right.checked = choice.percent > 0;
    });
    const text = wideText(choice, t("Choice"));
    return row(right, text, weighed && percent, weighed && "%", remover(choices, index, redraw));
  });
  const markings = {
    "": t("Only one can be taken"),
    even: t("Several: right ones add, wrong ones take away"),
    whole: t("Several: exactly the right ones"),
    sum: t("Several: their percentages add up"),
  };
  return [
    make("p", { class: "muted small" }, t("Tick what is right.")),
    ...rows,
    row(
      action(t("Add a choice"), () => choices.push({ text: "" }), redraw),
      labelled(question, "shuffle", "checkbox", t("Shuffle the choices")),
    ),
    make(
      "div",
      { class: "fields" },
      picker(question, "several", t("Marking"), markings, redraw),
      question.several === "whole" &&
        labelled(question, "part_percent", "number", t("Percent for only some of them")),
    ),
  ];
}

/** @type {(blanks: Part[], index: number, redraw: Redraw) => HTMLElement} */
function blankFields(blanks, index, redraw) {
  const blank = blanks[index];
  /** @type {Part[]} */
  const answers = blank.answers;
  const number = labelled(blank, "number", "checkbox", t("A number"));
  number.addEventListener("change", redraw);
  const typed = !blank.options && !blank.number;
  return make(
    "div",
    { class: "stack tight divided" },
    row(
      make("b", {}, `(${index + 1}) ${blank.label ?? ""}`),
      blank.options ? make("span", { class: "muted" }, blank.options.join(" · ")) : number,
      typed && labelled(blank, "match_case", "checkbox", t("Letter case counts")),
      typed && labelled(blank, "wildcards", "checkbox", t("* stands for any text")),
      blanks.length > 1 && remover(blanks, index, redraw),
    ),
    ...answers.map((answer, at) =>
      row(
        wideText(answer, t("Right answer")),
        Boolean(blank.number) && "±",
        Boolean(blank.number) && field(answer, "tolerance", "number", t("Tolerance")),
        field(answer, "percent", "number", t("Percent of the points")),
        "%",
        remover(answers, at, redraw),
      ),
    ),
    row(
      action(t("Accept another answer"), () => answers.push({ text: "", percent: 100 }), redraw),
      index === blanks.length - 1 && action(t("Add a blank"), () => blanks.push(newBlank()), redraw),
    ),
  );
}

/** @type {(questions: Part[], index: number, path: string, redraw: Redraw) => HTMLElement} */
function questionCard(questions, index, path, redraw) {
  const question = questions[index];
  const preview = make("div", { class: "prose vanishing" });
  const showPreview = async () => {
    const { html } = await call("POST", `${path}/preview`, { markdown: question.text });
    // The server has sanitised it.
    preview.replaceChildren(...new DOMParser().parseFromString(html, "text/html").body.childNodes);
    enhance(preview);
  };
  const pool = labelled(question, "pool", "text", t("Pool, to draw from"));
  pool.addEventListener("change", () => pool.dispatchEvent(new Event("pools", { bubbles: true })));
  const moveUp = () => questions.splice(index - 1, 0, ...questions.splice(index, 1));
  return make(
    "section",
    { class: "card padded stack tight" },
    row(
      make("h2", { class: "grow" }, t("Question %d", index + 1)),
      action(t("Preview"), () => showPreview().catch((error) => toast(error.message, "bad"))),
      index > 0 && action(t("Move up"), moveUp, redraw),
      remover(questions, index, redraw),
    ),
    labelled(question, "text", "textarea", t("Markdown, with formulas between dollar signs.")),
    preview,
    ...(question.choices
      ? choiceFields(question, redraw)
      : [...question.blanks.keys()].map((at) => blankFields(question.blanks, at, redraw))),
    make("div", { class: "fields" }, labelled(question, "points", "number", t("Points")), pool),
    labelled(question, "explanation", "textarea", t("Explanation, shown with the key")),
  );
}

/** @param {HTMLFormElement} form */
export default function quizEditor(form) {
  const path = form.dataset.path ?? "";
  /** @type {Part} */
  let quiz = JSON.parse(form.dataset.quiz ?? "");
  /** @type {Part} */
  const draws = { ...quiz.draws };
  const poolFields = make("div", { class: "fields vanishing" });
  /** @type {() => string[]} */
  const pools = () => [...new Set(quiz.questions.flatMap((/** @type {Part} */ each) => each.pool || []))];
  const drawPools = () =>
    poolFields.replaceChildren(
      ...pools().map((pool) => labelled(draws, pool, "number", t("Draw from %s (0 asks all)", pool))),
    );
  const edited = () => {
    const drawn = pools().flatMap((pool) => (draws[pool] ? [[pool, draws[pool]]] : []));
    return { ...quiz, draws: drawn.length > 0 ? Object.fromEntries(drawn) : undefined };
  };

  const redraw = () => {
    const showings = {
      "": t("The score at once, but not in an exam; the key after the release"),
      release: t("Nothing until the grades are released"),
      at_once: t("The score and the key at once"),
    };
    const results = picker(quiz, "results", t("Students see"), showings, () => {});
    const adders = starters().map(([label, start]) =>
      action(`+ ${label}`, () => quiz.questions.push({ text: "", points: 1, ...start }), redraw),
    );
    drawPools();
    one(form, "[data-questions]").replaceChildren(
      make("section", { class: "card padded stack tight" }, results, poolFields),
      ...[...quiz.questions.keys()].map((index) => questionCard(quiz.questions, index, path, redraw)),
      row(...adders),
    );
  };
  redraw();
  let saved = JSON.stringify(edited());

  form.addEventListener("pools", drawPools);
  window.addEventListener("beforeunload", (event) => {
    if (JSON.stringify(edited()) !== saved) event.preventDefault();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, async () => {
      quiz = await send("PUT", `${path}/questions`, edited());
      saved = JSON.stringify(edited());
      redraw();
      toast(t("Saved."), "good");
    });
  });
}
