// Which lines are drawn, and bringing a line into sight.

import type { StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { offset } from "./marks.ts";

/** The height of the lines that CodeMirror draws out of sight. */
const MARGIN = 1000;
/** Hidden debug info can make the pane span a million lines. */
const MOST_LINES = 2000;

export interface Lines {
  first: number;
  last: number;
}

function lines({ state }: EditorView, from: number, to: number): Lines {
  const first = state.doc.lineAt(from).number;
  return { first, last: Math.min(state.doc.lineAt(to).number, first + MOST_LINES) };
}

function drawn(view: EditorView): Lines {
  const ranges = view.visibleRanges.filter(({ from, to }) => from < to);
  return lines(view, ranges[0]?.from ?? 0, ranges.at(-1)?.to ?? 0);
}

/** Where a line starts, if it is out of sight. */
function hidden(view: EditorView, line: number): number | undefined {
  const at = offset(view.state.doc, { line, column: 0 });
  const { top, bottom } = view.lineBlockAt(at);
  const { scrollTop, clientHeight } = view.scrollDOM;
  return top < scrollTop || bottom > scrollTop + clientHeight - Math.min(40, clientHeight / 5) ? at : undefined;
}

/** Lines that take in all that will be drawn once `line` is in sight. */
export function drawnAround(view: EditorView, line: number | undefined): Lines {
  const at = line === undefined ? undefined : hidden(view, line);
  if (at === undefined) return drawn(view);
  const { top } = view.lineBlockAt(at);
  const reach = view.scrollDOM.clientHeight / 2 + MARGIN;
  return lines(view, view.lineBlockAtHeight(top - reach).from, view.lineBlockAtHeight(top + reach).to);
}

export function revealing(view: EditorView, line: number): StateEffect<unknown>[] {
  const at = hidden(view, line);
  return at === undefined ? [] : [EditorView.scrollIntoView(at, { y: "center" })];
}
