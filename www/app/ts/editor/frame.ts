// What an editor needs to live under the page's Content-Security-Policy.

import type { EditorView } from "@codemirror/view";

/** CodeMirror writes a <style> element into a document. In a shadow root it uses a constructed style sheet. */
export function mountPoint(): { holder: HTMLElement; root: ShadowRoot } {
  const holder = document.createElement("div");
  holder.className = "editor";
  return { holder, root: holder.attachShadow({ mode: "open" }) };
}

/** Left to replace a selection itself, Chromium writes inline styles. */
export function insertOverSelection({ inputType, data }: InputEvent, view: EditorView): boolean {
  const { state } = view;
  if (inputType !== "insertText" || data === null || state.selection.main.empty || state.readOnly) return false;
  view.dispatch(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
  return true;
}
