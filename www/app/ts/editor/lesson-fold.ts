// Folds a lesson's `;; at` and `;; ask` comments, which the timeline shows at their steps. A click unfolds them.

import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";

/** A lesson is short, so a longer text is not searched. */
const LONGEST = 50_000;
const NOTES = /^;; (?:at|ask) .*(?:\n;;.*)*/gm;

const unfold = StateEffect.define();

class Placeholder extends WidgetType {
  constructor(readonly notes: number) {
    super();
  }

  toDOM(view: EditorView): HTMLElement {
    const label = document.createElement("span");
    label.className = "folded";
    label.textContent = `${String(this.notes)} lesson note${this.notes === 1 ? "" : "s"} …`;
    label.onclick = () => {
      view.dispatch({ effects: unfold.of(null) });
    };
    return label;
  }
}

export const lessonFold = StateField.define<DecorationSet>({
  create({ doc }) {
    const runs = doc.length > LONGEST ? [] : [...doc.toString().matchAll(NOTES)];
    const fold = ({ 0: run, index }: RegExpExecArray) =>
      Decoration.replace({ widget: new Placeholder(run.split(/^;; (?:at|ask) /m).length - 1) }).range(
        index,
        index + run.length,
      );
    return Decoration.set(runs.map(fold));
  },
  update(folds, { changes, effects, newSelection }) {
    if (effects.some((effect) => effect.is(unfold))) return Decoration.none;
    // The caret opens a fold that it enters.
    const { head } = newSelection.main;
    return folds.map(changes).update({ filter: (from, to) => head <= from || head >= to });
  },
  provide: (field) => EditorView.decorations.from(field),
});

export function foldedLines(state: EditorState): number {
  const { doc } = state;
  let lines = 0;
  state.field(lessonFold, false)?.between(0, doc.length, (from, to) => {
    lines += doc.lineAt(to).number - doc.lineAt(from).number;
  });
  return lines;
}
