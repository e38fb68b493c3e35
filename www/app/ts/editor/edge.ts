// Keeps the note of a long line in sight, at the pane's edge.
//
// `position: sticky` does that, but makes a layer of each note, and the browser then spends tens of milliseconds on
// every step. So it is used only once the pane is scrolled sideways. Until then the notes are moved by hand.

import { type EditorView, ViewPlugin } from "@codemirror/view";

const INSET = 6;

type Shifts = [note: HTMLElement, pixels: number][];

function measure({ scrollDOM, contentDOM }: EditorView): Shifts {
  const edge = scrollDOM.getBoundingClientRect().left + scrollDOM.clientWidth - scrollDOM.scrollLeft - INSET;
  if (scrollDOM.scrollLeft > 0) return [];
  return [...contentDOM.querySelectorAll<HTMLElement>(".note-last")].map((note) => {
    const right = note.getBoundingClientRect().right - shiftOf(note);
    return [note, Math.min(0, Math.round(edge - right))];
  });
}

const shiftOf = (note: HTMLElement): number => parseFloat(note.style.left) || 0;

const request = {
  key: measure,
  read: measure,
  write(shifts: Shifts): void {
    for (const [note, pixels] of shifts) if (pixels !== shiftOf(note)) note.style.left = `${String(pixels)}px`;
  },
};

export const notesAtEdge = ViewPlugin.define(
  (view) => ({
    update(): void {
      view.requestMeasure(request);
    },
  }),
  {
    eventObservers: {
      scroll({ target }, view) {
        if (target !== view.scrollDOM) return;
        const wasAside = view.scrollDOM.hasAttribute("data-aside");
        const isAside = view.scrollDOM.toggleAttribute("data-aside", view.scrollDOM.scrollLeft > 0);
        if (wasAside && !isAside) view.requestMeasure(request);
      },
    },
  },
);
