// The entry of the bundle vendor/editor.js: CodeMirror, in Podium's colours.

import { indentWithTab } from "@codemirror/commands";
import { HighlightStyle, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { c, cpp, csharp, java, kotlin } from "@codemirror/legacy-modes/mode/clike";
import { go } from "@codemirror/legacy-modes/mode/go";
import { haskell } from "@codemirror/legacy-modes/mode/haskell";
import { javascript } from "@codemirror/legacy-modes/mode/javascript";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { oCaml as ocaml } from "@codemirror/legacy-modes/mode/mllike";
import { pascal } from "@codemirror/legacy-modes/mode/pascal";
import { python } from "@codemirror/legacy-modes/mode/python";
import { ruby } from "@codemirror/legacy-modes/mode/ruby";
import { rust } from "@codemirror/legacy-modes/mode/rust";
import { Compartment } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup } from "codemirror";

/** @type {Record<string, import("@codemirror/language").StreamParser<unknown>>} */
const modes = {
  c,
  cpp,
  java,
  kotlin,
  go,
  javascript,
  python,
  pypy: python,
  rust,
  csharp,
  haskell,
  lua,
  ocaml,
  pascal,
  ruby,
};

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.meta], color: "var(--code-keyword)" },
  { tag: tags.string, color: "var(--code-string)" },
  { tag: [tags.number, tags.atom, tags.bool], color: "var(--code-number)" },
  { tag: [tags.typeName, tags.standard(tags.variableName)], color: "var(--code-type)" },
  { tag: tags.comment, color: "var(--code-comment)", fontStyle: "italic" },
]);

const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "13px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "none" },
  ".cm-activeLine, .cm-activeLineGutter": { background: "#8888990f" },
  ".cm-cursor": { borderColor: "var(--text)" },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
    background: "#6670e040",
  },
  ".cm-tooltip, .cm-panels": { background: "var(--surface)", color: "var(--text)" },
});

/** @param {string} language An id such as "cpp" or "python3". */
function modeOf(language) {
  const mode = modes[language.replace(/\d+$/, "")];
  return mode ? StreamLanguage.define(mode) : [];
}

/**
 * @param {HTMLElement} parent
 * @param {{text: string, language: string, label: string, placeholder: string, changed: (text: string) => void}} options
 */
export function createEditor(parent, options) {
  // In a shadow root CodeMirror adopts its style sheet. In the document it would need an inline
  // one, which the content security policy forbids.
  const root = parent.appendChild(document.createElement("div")).attachShadow({ mode: "open" });
  const mode = new Compartment();
  const view = new EditorView({
    doc: options.text,
    parent: root,
    root,
    extensions: [
      basicSetup,
      keymap.of([indentWithTab]),
      indentUnit.of("    "),
      mode.of(modeOf(options.language)),
      syntaxHighlighting(colours),
      theme,
      placeholder(options.placeholder),
      EditorView.contentAttributes.of({ "aria-label": options.label, tabindex: "0" }),
      // A dropped file is the form's to send as it is.
      EditorView.domEventHandlers({ drop: (event) => (event.dataTransfer?.files.length ?? 0) > 0 }),
      EditorView.updateListener.of(
        (update) => update.docChanged && options.changed(update.state.doc.toString()),
      ),
    ],
  });
  return {
    /** @param {string} text */
    setText: (text) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } }),
    /** @param {string} language */
    setLanguage: (language) => view.dispatch({ effects: mode.reconfigure(modeOf(language)) }),
  };
}
