// The two CodeMirror views: the source, and the output.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup } from "codemirror";

/** @import { Diagnostic, Location } from "../../js/index.js" */

const KEYWORDS = `attribute break buffer case cbuffer const constant continue default device discard do else flat fn for
  fragment highp if import in inout kernel layout let loop lowp mediump out override precision private readonly register
  return shared static struct super switch uniform var varying vertex virtual while writeonly`;
const TYPES = /^(void|(bool|u?int|float|half|double)(\d(x\d)?)?|[fiu]\d\d|[biud]?(vec|mat)\d(x\d)?[fiuh]?|[iu]?(sampler|image)\d\w*)$/;

const language = StreamLanguage.define(
  clike({
    name: "glsl",
    keywords: Object.fromEntries(KEYWORDS.split(/\s+/).map((word) => [word, true])),
    types: (/** @type {string} */ word) => TYPES.test(word),
    builtin: (/** @type {string} */ word) => word.startsWith("gl_"),
    atoms: { true: true, false: true },
    hooks: { "#": (/** @type {import("@codemirror/language").StringStream} */ stream) => (stream.skipToEnd(), "meta") },
  }),
);

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: "#ff9a57" },
  { tag: tags.typeName, color: "#7cc7ff" },
  { tag: [tags.number, tags.atom, tags.bool], color: "#9be08a" },
  { tag: [tags.standard(tags.variableName), tags.string], color: "#f2d479" },
  { tag: tags.meta, color: "#e0a4ff" },
  { tag: tags.comment, color: "#968d7e", fontStyle: "italic" },
]);

const theme = EditorView.theme(
  {
    ".cm-scroller": { font: "13px/1.55 var(--mono)" },
    ".cm-gutters": { background: "var(--panel)", color: "#7d7568", border: "none" },
    ".cm-activeLine, .cm-activeLineGutter": { background: "#ffffff08" },
  },
  { dark: true },
);

/** @type {import("@codemirror/state").StateEffectType<import("@codemirror/view").DecorationSet>} */
const setMarks = StateEffect.define();
const marks = StateField.define({
  create: () => Decoration.none,
  update: (old, change) => change.effects.find((effect) => effect.is(setMarks))?.value ?? old.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

export class Editor {
  /** The state of each file that has been shown, so that it keeps its history. @type {WeakMap<object, EditorState>} */
  #states = new WeakMap();
  #shown = {};

  /** Without `edited`, the text cannot be changed.
   * @param {HTMLElement} parent @param {string} label @param {(text: string) => void} [edited] */
  constructor(parent, label, edited) {
    const listener = EditorView.updateListener.of((update) => update.docChanged && edited?.(update.state.doc.toString()));
    const own = edited ? [lintGutter(), listener] : [EditorState.readOnly.of(true), EditorView.lineWrapping];
    this.extensions = [basicSetup, language, syntaxHighlighting(colours), theme, marks, own, EditorView.contentAttributes.of({ "aria-label": label })];
    this.view = new EditorView({ parent });
  }

  /** @param {{ text: string }} file */
  show(file) {
    if (file === this.#shown) return;
    this.#states.set(this.#shown, this.view.state);
    this.#shown = file;
    this.view.setState(this.#states.get(file) ?? EditorState.create({ doc: file.text, extensions: this.extensions }));
  }

  /** @param {number} line @param {number} column */
  #offset(line, column) {
    const { doc } = this.view.state;
    const { from, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
    return from + [...text].slice(0, column - 1).join("").length;
  }

  /** @param {Location} place */
  goTo(place) {
    this.view.dispatch({ selection: { anchor: this.#offset(place.line, place.column) }, scrollIntoView: true });
    this.view.focus();
  }

  /** @param {string} name @param {Diagnostic[]} diagnostics */
  underline(name, diagnostics) {
    const here = diagnostics.flatMap(({ location: at, severity, message, label, help }) => {
      if (at?.file !== name) return [];
      const from = this.#offset(at.line, at.column);
      const to = Math.max(from, this.#offset(at.end_line, at.end_column));
      return [{ from, to, severity, message: [message, label, ...help].filter(Boolean).join("\n") }];
    });
    this.view.dispatch(setDiagnostics(this.view.state, here));
  }

  /** @param {{ from: number, to: number, kind: string, title: string }[]} spans */
  mark(spans) {
    const inside = spans.filter(({ from, to }) => from < to && to <= this.view.state.doc.length);
    const ranges = inside.map(({ from, to, kind, title }) => Decoration.mark({ class: `settled ${kind}`, attributes: { title } }).range(from, to));
    this.view.dispatch({ effects: setMarks.of(Decoration.set(ranges, true)) });
  }
}
