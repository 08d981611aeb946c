// The two text panes, and diagnostics in place.

import { StreamLanguage } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import { type Diagnostic as Mark, lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Text } from "@codemirror/state";
import { basicSetup, EditorView, minimalSetup } from "codemirror";
import type { Diagnostic, Location } from "hlslc";

const set = (words: string[]) => Object.fromEntries(words.map((word) => [word, true]));
const shapes = ["", "2", "3", "4", "2x2", "3x3", "3x4", "4x3", "4x4"];
const numbers = ["bool", "int", "uint", "half", "float", "double"].flatMap((name) => shapes.map((shape) => name + shape));
const keywords =
  "break case cbuffer const continue default discard do else enum export for groupshared if in inout namespace out " +
  "precise register return static struct switch template typedef typename using while";

const hlsl = StreamLanguage.define(
  clike({ name: "hlsl", keywords: set(keywords.split(" ")), types: set(["void", ...numbers]), atoms: set(["true", "false"]) }),
);

/** Tab is left to move the focus, so that the keyboard is never trapped. */
export function sourcePane(parent: Element, onEdit: () => void): EditorView {
  const listener = EditorView.updateListener.of((update) => update.docChanged && onEdit());
  const label = EditorView.contentAttributes.of({ "aria-label": "HLSL source" });
  return new EditorView({ parent, extensions: [basicSetup, hlsl, lintGutter(), listener, label] });
}

export function listingPane(parent: Element): EditorView {
  const label = EditorView.contentAttributes.of({ "aria-label": "Disassembly" });
  return new EditorView({ parent, extensions: [minimalSetup, EditorState.readOnly.of(true), label] });
}

export function setText(pane: EditorView, insert: string): void {
  pane.dispatch({ changes: { from: 0, to: pane.state.doc.length, insert } });
}

/** The compiler's columns count bytes, and the editor's count UTF-16 code units. */
export function rangeOf(text: Text, location: Location): { from: number; to: number } {
  const line = text.line(Math.max(1, Math.min(location.line, text.lines)));
  const bytes = new TextEncoder().encode(line.text);
  const offset = (column: number) => Math.min(line.to, line.from + new TextDecoder().decode(bytes.subarray(0, column - 1)).length);
  return { from: offset(location.column), to: offset(location.endColumn) };
}

export function mark(pane: EditorView, diagnostics: Diagnostic[]): void {
  const marks = diagnostics.flatMap(({ location, severity, message, notes, replacement: insert }): Mark[] => {
    if (!location || location.file.startsWith("<")) return [];
    const apply = (view: EditorView, from: number, to: number) => view.dispatch({ changes: { from, to, insert: insert ?? "" } });
    const actions = insert === null ? [] : [{ name: `Change to ${insert}`, apply }];
    const text = [message, ...notes.map((note) => note.message)].join("\n");
    return [{ ...rangeOf(pane.state.doc, location), severity, message: text, actions }];
  });
  pane.dispatch(setDiagnostics(pane.state, marks));
}
