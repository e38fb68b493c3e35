// The editor of the source tab: C, C++, Rust or the like, with the engine's notes and the compiler's messages.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { Message } from "../../../clang/log.ts";
import type { Extent, ProgramNotes, Subject } from "../../../protocol/types.ts";
import { insertOverSelection, mountPoint } from "../editor/frame.ts";
import * as mark from "../editor/marks.ts";
import * as sight from "../editor/sight.ts";
import { theme } from "../editor/theme.ts";
import { language } from "./languages.ts";

export type ProgramEvent =
  "Scrolled" | "Compile" | { Edited: string } | { Picked: { line: number; word: string } } | { Selected: Subject };

const NO_NOTES: ProgramNotes = { notes: [], step: null, selection: null, related: [] };

const startOf = (line: number | null): Extent | null =>
  line === null ? null : { start: { line, column: 0 }, end: { line, column: 0 } };

/** A line may have several notes, so they wrap with it rather than wait at the pane's edge. */
const wrapping = [
  EditorView.lineWrapping,
  EditorView.theme({
    ".cm-line .note.note-last": { maxWidth: "min(44ch, 80cqw)", marginLeft: "8px", boxShadow: "none" },
    ".cm-line.line-selected": { backgroundColor: "color-mix(in srgb, var(--accent-soft) 60%, transparent)" },
    ".cm-lineNumbers .cm-gutterElement.cm-gutterElement:hover::before": { content: "none" },
  }),
];

export class Editor {
  private readonly view: EditorView;
  private readonly kind = new Compartment();
  /** As it was given or last reported. The editor's own copy has other line ends. */
  private text: string | undefined;
  private name = "";
  private notes = NO_NOTES;

  constructor(
    parent: HTMLElement,
    private readonly listener: (event: ProgramEvent) => void,
  ) {
    const { holder, root } = mountPoint();
    parent.append(holder);
    this.view = new EditorView({ root, parent: root });
  }

  show(name: string, text: string, editable: boolean): void {
    const kind = (): Extension => [language(name), EditorState.readOnly.of(!editable)];
    if (text !== this.text) {
      this.view.setState(EditorState.create({ doc: text, extensions: [this.extensions(), this.kind.of(kind())] }));
      this.view.scrollDOM.scrollTo(0, 0);
      this.notes = NO_NOTES;
      this.emit("Scrolled");
    } else if (name !== this.name) {
      this.view.dispatch({ effects: this.kind.reconfigure(kind()) });
    }
    [this.name, this.text] = [name, text];
  }

  drawn(): sight.Lines {
    return sight.drawnAround(this.view, undefined);
  }

  /** Follows the selection or the step, whichever has moved. */
  setNotes(notes: ProgramNotes): void {
    const [before, { doc }] = [this.notes, this.view.state];
    const { step, selection } = (this.notes = notes);
    const moved = (selection !== before.selection ? selection : null) ?? (step !== before.step ? step : null);
    const effects = [mark.setNotes(doc, notes.notes), mark.setFocus(doc, startOf(step), startOf(selection))];
    this.view.dispatch({ effects: [...effects, ...(moved === null ? [] : sight.revealing(this.view, moved))] });
  }

  setMessages(messages: Message[]): void {
    const placed = messages.flatMap(({ extent, ...rest }) => (extent ? [{ extent, ...rest }] : []));
    this.view.dispatch({ effects: mark.setProblems(this.view.state.doc, placed) });
  }

  goTo(line: number, column: number): void {
    this.view.dispatch({
      selection: { anchor: mark.offset(this.view.state.doc, { line, column }) },
      scrollIntoView: true,
    });
    this.view.focus();
  }

  destroy(): void {
    this.view.destroy();
  }

  /** The listener may mark the text, which CodeMirror does not allow during an update. */
  private emit(event: ProgramEvent): void {
    queueMicrotask(() => {
      this.listener(event);
    });
  }

  private pick(at: number): boolean {
    const { state } = this.view;
    const word = state.wordAt(at);
    this.emit({ Picked: { line: state.doc.lineAt(at).number, word: word ? state.sliceDoc(word.from, word.to) : "" } });
    return true;
  }

  private click({ target, clientX: x, clientY: y, pointerType }: PointerEvent): void {
    const label = target instanceof Element ? target.closest(".note") : null;
    const line = label && this.view.state.doc.lineAt(this.view.posAtDOM(label)).number;
    const note = this.notes.notes.find(({ position, text }) => position.line === line && text === label?.textContent);
    if (note) this.emit({ Selected: note.subject });
    else if (pointerType === "touch" || this.view.state.selection.main.empty) {
      this.pick(this.view.posAtCoords({ x, y }, false));
    }
  }

  private extensions(): Extension {
    return [
      lineNumbers({ domEventHandlers: { click: (_, line) => this.pick(line.to) } }),
      history(),
      search({ top: true }),
      highlightSpecialChars(),
      placeholder("Type or paste C or C++ here, or drop the source file that the IR was made from."),
      keymap.of([
        { key: "Mod-Enter", run: () => (this.emit("Compile"), true) },
        { key: "Alt-Enter", run: ({ state }) => this.pick(state.selection.main.head) },
        ...searchKeymap,
        { key: "Escape", run: ({ contentDOM }) => (contentDOM.blur(), true) },
        ...historyKeymap,
        ...defaultKeymap,
      ]),
      EditorView.domEventHandlers({
        click: (event) => {
          this.click(event);
        },
        beforeinput: insertOverSelection,
        drop: (event) => Boolean(event.dataTransfer?.files.length),
      }),
      EditorView.updateListener.of(({ docChanged, viewportChanged, state }) => {
        if (docChanged) this.emit({ Edited: (this.text = state.doc.toString()) });
        if (viewportChanged) this.emit("Scrolled");
      }),
      EditorView.contentAttributes.of({ "aria-label": "Source code", tabindex: "0" }),
      mark.marks,
      wrapping,
      theme,
    ];
  }
}
