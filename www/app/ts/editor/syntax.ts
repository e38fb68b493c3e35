// Colours the lines in sight. No token of LLVM IR depends on an earlier line, so the rest of the file is never read.

import { RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";

const NAME = String.raw`(?:[-\w$.]+|"[^"\n]*")`;
const words = (list: string): string => String.raw`\b(?:${list.trim().split(/\s+/).join("|")})\b`;

/** The first pattern that matches wins. */
const TOKENS: [kind: string, pattern: string][] = [
  ["comment", ";.*"],
  ["label", `^[ \\t]*${NAME}:(?=\\s*(?:;|$))`],
  ["local", `%${NAME}`],
  ["global", `[@$]${NAME}`],
  ["string", String.raw`[c!]?"[^"\n]*"?`],
  ["meta", String.raw`[!#][-\w$.]*`],
  ["type", words(String.raw`i\d+ ptr void half bfloat float double fp128 x86_fp80 ppc_fp128 label metadata token`)],
  ["number", String.raw`-?\b\d[\w.]*(?:[-+]\d+)?|` + words("true false null undef poison zeroinitializer none")],
  [
    "keyword",
    words(`define declare global constant alias ifunc type attributes target source_filename uselistorder
      uselistorder_bb ret br switch indirectbr invoke callbr resume catchswitch catchret cleanupret unreachable fneg
      f?add f?sub f?mul [usf]div [usf]rem shl [la]shr and or xor (?:extract|insert)(?:element|value) shufflevector
      alloca load store fence cmpxchg atomicrmw getelementptr (?:fp)?trunc [zs]ext fpext fpto[us]i [us]itofp
      ptrtoint ptrtoaddr inttoptr bitcast addrspacecast [if]cmp phi select freeze call va_arg landingpad catchpad
      cleanuppad`),
  ],
  ["word", String.raw`[a-zA-Z_][\w.]*`],
];

const PATTERN = new RegExp(TOKENS.map(([, pattern]) => `(${pattern})`).join("|"), "gm");
/** Each mark is an element to draw, so locals, which have the colour of plain text, get none. */
const MARKS = TOKENS.map(([kind]) => (kind === "local" ? undefined : Decoration.mark({ class: `tok-${kind}` })));

/** The theme wraps these lines, unless one holds a whole module. */
const DEFINE = Decoration.line({ class: "line-define" });
const LONGEST_WRAPPED = 2000;

function colour(view: EditorView): DecorationSet {
  const marks = new RangeSetBuilder<Decoration>();
  for (const { from, to } of view.visibleRanges) {
    for (const match of view.state.sliceDoc(from, to).matchAll(PATTERN)) {
      const mark = MARKS[match.indexOf(match[0], 1) - 1];
      if (match[0] === "define") {
        const line = view.state.doc.lineAt(from + match.index);
        if (line.from === from + match.index && line.length <= LONGEST_WRAPPED) marks.add(line.from, line.from, DEFINE);
      }
      if (mark) marks.add(from + match.index, from + match.index + match[0].length, mark);
    }
  }
  return marks.finish();
}

export const syntax = ViewPlugin.define(
  (view) => ({
    marks: colour(view),
    update(update: ViewUpdate): void {
      if (update.docChanged || update.viewportChanged) this.marks = colour(update.view);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);
