// The source pane: CodeMirror, and the input that it stands for.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, type StateEffect, Text } from "@codemirror/state";
import { EditorView, highlightSpecialChars, hoverTooltip, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { Annotation, Extent, Position } from "../../../protocol/types.ts";
import { pacer } from "../pace.ts";
import { debugFilter, findDebugLines, setDebugLines } from "./debug-filter.ts";
import { notesAtEdge } from "./edge.ts";
import { insertOverSelection, mountPoint } from "./frame.ts";
import { explain } from "./keywords.ts";
import { foldedLines, lessonFold } from "./lesson-fold.ts";
import * as mark from "./marks.ts";
import { pastedLink, replacesText, REWRITE } from "./pastes.ts";
import * as sight from "./sight.ts";
import { syntax } from "./syntax.ts";
import { fromBlob, toBlob } from "./text.ts";
import { theme } from "./theme.ts";

export type EditorEvent =
  "Edited" | "Replaced" | "Scrolled" | { PastedLink: string } | { Picked: Position } | { RunTo: number };

/** A text of up to this many characters is cheap to copy at every keystroke. */
const SHORT = 200_000;

const filter = new Compartment();
const settings = { editable: true, hideDebug: false };
let emit: (event: EditorEvent) => void = () => undefined;
/** The file that was opened, until it is edited. It may be bitcode, UTF-16 or Latin-1, of which the editor shows a reading. */
let original: Blob | undefined;
/** The editor is empty only because the input's text has not come yet. */
let waiting = true;
let shown = 0;
let showing = Promise.resolve();
const pending: StateEffect<unknown>[] = [];
/** The text on both sides of the last `replace`. */
let replaced: { before: Text; after: Text } | undefined;
let filterTimer: ReturnType<typeof setTimeout> | undefined;

const { holder, root } = mountPoint();
const view = new EditorView({ root, parent: root });

function position(at: number): Position {
  const line = view.state.doc.lineAt(at);
  return { line: line.number, column: at - line.from };
}

/** The place of what a note is about: its line, or the argument before it. The note itself may cover other text. */
function annotated(note: Element): Position {
  const { line, column } = position(view.posAtDOM(note));
  return { line, column: note.matches(".note-last") ? 0 : column - 1 };
}

function command(event: (caret: Position) => EditorEvent): () => boolean {
  return () => {
    emit(event(position(view.state.selection.main.head)));
    return true;
  };
}

const keywordTips = hoverTooltip(({ state }, at) => {
  const word = state.wordAt(at);
  const named = word && /[%@!.$]/.test(state.sliceDoc(Math.max(word.from - 1, 0), word.from));
  const meaning = word && !named && explain(state.sliceDoc(word.from, word.to));
  if (!meaning) return null;
  const dom = document.createElement("div");
  dom.textContent = meaning;
  return { pos: word.from, end: word.to, above: true, create: () => ({ dom }) };
});

function extensions(): Extension {
  return [
    lineNumbers({
      domEventHandlers: {
        click(_, line) {
          emit({ RunTo: position(line.from).line });
          return true;
        },
      },
    }),
    history(),
    search({ top: true }),
    highlightSpecialChars(),
    placeholder("Paste LLVM IR here, or drop a .ll or .bc file."),
    keymap.of([
      { key: "Mod-Enter", run: command((caret) => ({ RunTo: caret.line })) },
      { key: "Alt-Enter", run: command((caret) => ({ Picked: caret })) },
      ...searchKeymap,
      // Gives the keys back to the timeline.
      { key: "Escape", run: ({ contentDOM }) => (contentDOM.blur(), true) },
      ...historyKeymap,
      ...defaultKeymap,
    ]),
    EditorView.domEventHandlers({
      // After a tap the caret has not moved yet, so the place is that of the pointer. A drag selects text instead.
      click({ target, clientX: x, clientY: y, pointerType }) {
        const note = target instanceof Element ? target.closest(".note") : null;
        if (note) emit({ Picked: annotated(note) });
        else if (pointerType === "touch" || view.state.selection.main.empty) {
          emit({ Picked: position(view.posAtCoords({ x, y }, false)) });
        }
      },
      beforeinput: insertOverSelection,
      // A dropped file is opened by the page, not inserted.
      drop: (event) => Boolean(event.dataTransfer?.files.length),
    }),
    EditorView.updateListener.of((update) => {
      if (update.docChanged) {
        original = undefined;
        const isUndone =
          replaced !== undefined && [replaced.before, replaced.after].some((it) => it.eq(update.state.doc));
        emit(waiting || (replacesText(update) && !isUndone) ? "Replaced" : "Edited");
        waiting = false;
        clearTimeout(filterTimer);
        filterTimer = setTimeout(() => void refilter(), 600);
      }
      if (update.viewportChanged) emit("Scrolled");
    }),
    EditorState.transactionFilter.of((transaction) => {
      const link = pastedLink(transaction);
      if (link !== undefined) emit({ PastedLink: link });
      return link === undefined ? transaction : [];
    }),
    EditorView.contentAttributes.of({ "aria-label": "LLVM IR source", tabindex: "0" }),
    EditorState.readOnly.of(!settings.editable),
    EditorView.editable.of(settings.editable),
    filter.of(settings.hideDebug ? debugFilter : []),
    keywordTips,
    lessonFold,
    mark.marks,
    notesAtEdge,
    syntax,
    theme,
  ];
}

async function refilter(): Promise<void> {
  if (!settings.hideDebug) return;
  const { doc } = view.state;
  const pause = pacer();
  for (const stretch of await findDebugLines(doc)) {
    await pause();
    if (doc !== view.state.doc) return;
    view.dispatch({ effects: setDebugLines.of(stretch) });
  }
}

/** The effects of one step go out together, since each dispatch draws the lines again. */
function apply(...effects: StateEffect<unknown>[]): void {
  if (pending.push(...effects) === effects.length) queueMicrotask(flush);
}

function flush(): void {
  if (pending.length > 0) view.dispatch({ effects: pending.splice(0) });
}

function setText(doc: Text): void {
  pending.length = 0;
  replaced = undefined;
  view.setState(EditorState.create({ doc, extensions: extensions() }));
  view.scrollDOM.scrollTo(0, 0);
  emit("Scrolled");
  void refilter();
}

export function mount(parent: HTMLElement, editable: boolean, listener: (event: EditorEvent) => void): void {
  settings.editable = editable;
  // The listener may mark the text, which CodeMirror does not allow during an update.
  emit = (event) => {
    queueMicrotask(() => {
      listener(event);
    });
  };
  parent.append(holder);
  setText(view.state.doc);
}

/** Shows UTF-8 text as the reading of the input. With `fatal`, it rejects any other bytes. */
export async function show(text: Blob, fatal = false): Promise<void> {
  const [turn, before] = [++shown, view.state.doc];
  const doc = await fromBlob(text, fatal);
  // What was typed meanwhile is the input now.
  if (turn !== shown || before !== view.state.doc) return;
  waiting = false;
  setText(doc);
}

/** Makes `file` the input. If it is not UTF-8 text, the editor stays empty until it is shown a reading. */
export function open(file: Blob): void {
  const turn = ++shown;
  original = file;
  waiting = true;
  setText(Text.empty);
  showing = (async () => {
    const head = new Uint8Array(await file.slice(0, 64).arrayBuffer());
    if (turn === shown && !head.includes(0)) await show(file, true);
  })().catch(() => undefined);
}

/** Makes `text` the document in one edit, which the editor's own undo takes back too. */
export async function replace(text: Blob): Promise<boolean> {
  const before = view.state.doc;
  const after = await fromBlob(text, false);
  if (before !== view.state.doc) return false;
  rewrite(after);
  replaced = { before, after: view.state.doc };
  return true;
}

export function takeBack(): boolean {
  if (replaced?.after !== view.state.doc) return false;
  rewrite(replaced.before);
  replaced = undefined;
  return true;
}

function rewrite(insert: Text): void {
  flush();
  const changes = { from: 0, to: view.state.doc.length, insert };
  view.dispatch({ changes, userEvent: REWRITE, annotations: isolateHistory.of("full") });
}

/** Waits for the text of the last `open`. If the file cannot be read, the engine says so. */
export const untilShown = (): Promise<void> => showing;

/** Gives a way to read the input as it is now, whatever happens to it later. */
function snapshot(): () => Promise<Blob> {
  const [file, { doc }] = [original, view.state];
  return async () => file ?? toBlob(doc);
}

export const input = (): Promise<Blob> => snapshot()();

export const shortText = (): string | undefined =>
  view.state.doc.length <= SHORT ? view.state.doc.toString() : undefined;

/** The input in the form that a draft takes. */
export const draftBody = (): string | (() => Promise<Blob>) => (original ? undefined : shortText()) ?? snapshot();

export const lineCount = (): number => view.state.doc.lines - foldedLines(view.state);

export function hideDebugInfo(hide: boolean): void {
  if (hide === settings.hideDebug) return;
  settings.hideDebug = hide;
  apply(filter.reconfigure(hide ? debugFilter : []));
  void refilter();
}

export function setNotes(notes: Annotation[]): void {
  apply(mark.setNotes(view.state.doc, notes));
}

export function setProblems(problems: mark.Problem[]): void {
  apply(mark.setProblems(view.state.doc, problems));
}

export function setFocus(step: Extent | null, selection: Extent | null): void {
  const { doc } = view.state;
  apply(mark.setFocus(doc, step, selection), mark.setPointer(doc));
}

export function setRelated(lines: Uint32Array): void {
  apply(mark.setRelated(view.state.doc, [...lines]));
}

/** Brings a line into sight, unless it is. */
export function reveal(line: number): void {
  apply(...sight.revealing(view, line));
}

export function drawnAround(line?: number): sight.Lines {
  flush();
  return sight.drawnAround(view, line);
}

export function pointAt(line: number): void {
  apply(mark.setPointer(view.state.doc, line));
  reveal(line);
}
