// Hides debug info and keeps other metadata, such as `!range`. The text itself is not changed.

import { type Extension, type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, MatchDecorator, ViewPlugin } from "@codemirror/view";
import { pacer } from "../pace.ts";

const DEBUG_LINE = /^\s*(?:#dbg_|(?:tail )?call void @llvm\.dbg\.|declare void @llvm\.dbg\.|!llvm\.dbg\.cu\b)/;
const DEBUG_NODE = /^\s*(!\d+) = (?:distinct )?!(?:DI|GenericDINode)/;
const TUPLE = /^\s*!\d+ = (?:distinct )?!\{(.+)\}/;
const HIDDEN = Decoration.replace({});

async function eachLine(text: Text, visit: (line: string, from: number) => void): Promise<void> {
  const pause = pacer();
  let [from, count] = [0, 0];
  for (const line of text.iterLines()) {
    visit(line, from);
    from += line.length + 1;
    if (++count % 1024 === 0) await pause();
  }
}

/** The hidden runs that start in a stretch of the text. */
interface Stretch {
  from: number;
  to: number;
  runs: Range<Decoration>[];
}

/** Hiding many more runs than this at once would hold up the page. */
const RUNS_AT_ONCE = 1000;

/** Finds the runs of lines that hold only debug info: records, nodes, and lists of such nodes. */
export async function findDebugLines(text: Text): Promise<Stretch[]> {
  const nodes = new Set(["null"]);
  await eachLine(text, (line) => {
    const name = DEBUG_NODE.exec(line)?.[1];
    if (name) nodes.add(name);
  });
  const listsNodes = (line: string): boolean =>
    nodes.size > 1 && (TUPLE.exec(line)?.[1]?.split(/,\s*/) ?? [""]).every((name) => nodes.has(name));

  const runs: Range<Decoration>[] = [];
  let start: number | undefined;
  await eachLine(text, (line, from) => {
    // A run takes the line break before it, so that it leaves no empty line.
    if (DEBUG_LINE.test(line) || DEBUG_NODE.test(line) || listsNodes(line)) {
      start ??= Math.max(from - 1, 0);
    } else if (start !== undefined) {
      runs.push(HIDDEN.range(start, from - 1));
      start = undefined;
    }
  });
  if (start !== undefined) runs.push(HIDDEN.range(start, text.length));
  return Array.from({ length: Math.max(1, Math.ceil(runs.length / RUNS_AT_ONCE)) }, (_, index) => {
    const [first, next] = [index * RUNS_AT_ONCE, (index + 1) * RUNS_AT_ONCE];
    const from = index === 0 ? 0 : (runs[first]?.from ?? 0);
    return { from, to: runs[next]?.from ?? Infinity, runs: runs.slice(first, next) };
  });
}

export const setDebugLines = StateEffect.define<Stretch>();

const replace = (lines: DecorationSet, { from, to, runs }: Stretch): DecorationSet =>
  lines.update({ add: runs, filterFrom: from, filterTo: to, filter: (start) => start < from || start >= to });

const debugLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (lines, { effects, changes }) =>
    effects.reduce((all, effect) => (effect.is(setDebugLines) ? replace(all, effect.value) : all), lines.map(changes)),
  provide: (field) => EditorView.decorations.from(field),
});

const attachments = new MatchDecorator({ regexp: /,? !(?:dbg|DIAssignID) !\d+/g, decoration: HIDDEN });

export const debugFilter: Extension = [
  debugLines,
  ViewPlugin.define(
    (view) => ({
      hidden: attachments.createDeco(view),
      update(update): void {
        this.hidden = attachments.updateDeco(update, this.hidden);
      },
    }),
    { decorations: (plugin) => plugin.hidden },
  ),
];
