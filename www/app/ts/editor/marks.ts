// What the engine has to say about the text: notes beside values, problems, the step's line and the selection.
// Marks move with an edit, so they stay in place until the next result replaces them.

import { type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import type { Annotation, Extent, Position, Severity } from "../../../protocol/types.ts";

export interface Problem {
  severity: Severity;
  message: string;
  extent: Extent;
}

export function offset(doc: Text, { line, column }: Position): number {
  const { from, to } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  return line > doc.lines ? to : Math.min(from + column, to);
}

/** A kind of marks that is replaced as a whole. */
function layer(facet = EditorView.decorations): {
  field: StateField<DecorationSet>;
  set(marks: Range<Decoration>[]): StateEffect<DecorationSet>;
} {
  const replace = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (marks, change) => change.effects.findLast((it) => it.is(replace))?.value ?? marks.map(change.changes),
    provide: (self) => facet.from(self),
  });
  return { field, set: (marks) => replace.of(Decoration.set(marks, true)) };
}

const [notes, problems, pointer, related] = [layer(), layer(), layer(), layer()];
// Around the tokens, so that a selection is one box.
const focus = layer(EditorView.outerDecorations);
export const marks = [notes.field, problems.field, focus.field, pointer.field, related.field];

class Label extends WidgetType {
  constructor(
    readonly text: string,
    readonly className: string,
    readonly tone: string,
  ) {
    super();
  }

  override eq(other: Label): boolean {
    return this.text === other.text && this.className === other.className && this.tone === other.tone;
  }

  toDOM(): HTMLElement {
    const label = document.createElement(this.className === "problem" ? "div" : "span");
    label.className = this.className;
    label.dataset.tone = this.tone;
    label.textContent = this.text;
    label.part.add(this.className === "problem" ? "problem" : "note");
    if (this.text.length > 24) label.title = this.text;
    return label;
  }

  override ignoreEvent(): boolean {
    return false;
  }
}

const lineMark = (name: string, doc: Text, at: number): Range<Decoration> =>
  Decoration.line({ class: name }).range(doc.lineAt(at).from);

export function setNotes(doc: Text, list: Annotation[]): StateEffect<DecorationSet> {
  return notes.set(
    list.flatMap(({ position, text, tone }) => {
      const at = offset(doc, position);
      const last = at === doc.lineAt(at).to;
      const widget = new Label(text, last ? "note note-last" : "note", tone.toLowerCase());
      return [
        ...(tone === "Dead" && last ? [lineMark("line-dead", doc, at)] : []),
        ...(text ? [Decoration.widget({ widget, side: 1 }).range(at)] : []),
      ];
    }),
  );
}

function span(name: string, doc: Text, { start, end }: Extent): Range<Decoration>[] {
  const from = offset(doc, start);
  // An extent may cover a whole function. Its first line is enough to find it.
  const to = Math.min(offset(doc, end), doc.lineAt(from).to);
  return from < to ? [Decoration.mark({ class: name }).range(from, to)] : [];
}

export function setProblems(doc: Text, list: Problem[]): StateEffect<DecorationSet> {
  return problems.set(
    list.flatMap(({ severity, message, extent }) => {
      const underline = span(`underline-${severity}`, doc, extent);
      if (severity !== "error") return underline;
      const widget = new Label(message, "problem", "bad");
      const { to } = doc.lineAt(offset(doc, extent.start));
      return [...underline, Decoration.widget({ widget, block: true, side: 2 }).range(to)];
    }),
  );
}

export function setFocus(doc: Text, step: Extent | null, selection: Extent | null): StateEffect<DecorationSet> {
  return focus.set([
    ...(step ? [lineMark("line-step", doc, offset(doc, step.start))] : []),
    ...(selection ? [lineMark("line-selected", doc, offset(doc, selection.start))] : []),
    ...(selection ? span("selected", doc, selection) : []),
  ]);
}

/** Marks the line that a link led to, or none. */
export function setPointer(doc: Text, line?: number): StateEffect<DecorationSet> {
  return pointer.set(line === undefined ? [] : [lineMark("line-pointed", doc, offset(doc, { line, column: 0 }))]);
}

/** Marks the lines that come from the same line of the program as the selection. */
export function setRelated(doc: Text, lines: number[]): StateEffect<DecorationSet> {
  return related.set(lines.map((line) => lineMark("line-related", doc, offset(doc, { line, column: 0 }))));
}
