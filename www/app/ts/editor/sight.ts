// Which lines are drawn, and bringing a line into sight.

import type { StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { offset } from "./marks.ts";

declare module "@codemirror/view" {
  interface EditorView {
    /** The height of the lines that are drawn out of sight; see tools/site/codemirror.ts. */
    drawMargin?: number | undefined;
  }
}

const USUAL_MARGIN = 1000;
/** After a jump, and until the user turns to the pane, next to nothing is drawn out of sight. */
const JUMP_MARGIN = 80;
/** A text as short as this keeps the usual margin, which a screen reader can read ahead in. */
const FEW_LINES = 500;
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
  const [{ top }, reach] = [
    view.lineBlockAt(at),
    view.scrollDOM.clientHeight / 2 + (view.state.doc.lines > FEW_LINES ? 3 * JUMP_MARGIN : USUAL_MARGIN),
  ];
  return lines(view, view.lineBlockAtHeight(top - reach).from, view.lineBlockAtHeight(top + reach).to);
}

export function narrow(view: EditorView, doc = view.state.doc): void {
  view.drawMargin = doc.lines > FEW_LINES ? JUMP_MARGIN : undefined;
}

export function revealing(view: EditorView, line: number): StateEffect<unknown>[] {
  const at = hidden(view, line);
  if (at === undefined) return [];
  narrow(view);
  return [EditorView.scrollIntoView(at, { y: "center" })];
}

/** Scrolling by hand needs the usual margin, or it shows blank lines. */
export function widenOnApproach(view: EditorView): void {
  const widen = (): void => {
    if (view.drawMargin === undefined) return;
    view.drawMargin = undefined;
    view.requestMeasure();
  };
  for (const type of ["pointerenter", "pointerdown", "wheel", "keydown"]) {
    view.dom.addEventListener(type, widen, { passive: true, capture: true });
  }
}
