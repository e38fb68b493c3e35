// Hides debug info and keeps other metadata, such as `!range`. The text itself is not changed.

import { type Extension, RangeSetBuilder, StateEffect, StateField, type Text } from "@codemirror/state";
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

/** Finds the runs of lines that hold only debug info: records, nodes, and lists of such nodes. */
export async function findDebugLines(text: Text): Promise<DecorationSet> {
  const nodes = new Set(["null"]);
  await eachLine(text, (line) => {
    const name = DEBUG_NODE.exec(line)?.[1];
    if (name) nodes.add(name);
  });
  const listsNodes = (line: string): boolean =>
    nodes.size > 1 && (TUPLE.exec(line)?.[1]?.split(/,\s*/) ?? [""]).every((name) => nodes.has(name));

  const runs = new RangeSetBuilder<Decoration>();
  let start: number | undefined;
  await eachLine(text, (line, from) => {
    // A run takes the line break before it, so that it leaves no empty line.
    if (DEBUG_LINE.test(line) || DEBUG_NODE.test(line) || listsNodes(line)) {
      start ??= Math.max(from - 1, 0);
    } else if (start !== undefined) {
      runs.add(start, from - 1, HIDDEN);
      start = undefined;
    }
  });
  if (start !== undefined) runs.add(start, text.length, HIDDEN);
  return runs.finish();
}

export const setDebugLines = StateEffect.define<DecorationSet>();

const debugLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (lines, change) => change.effects.find((it) => it.is(setDebugLines))?.value ?? lines.map(change.changes),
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
