// The editor lives in a shadow root, which the page's style sheet does not reach. Its colours come from there.

import { EditorView } from "@codemirror/view";

const tone = (name: string): Record<string, string> => ({
  color: `var(--${name})`,
  backgroundColor: `var(--${name}-soft)`,
});

const underline = (style: string, colour: string): Record<string, string> => ({
  textDecoration: `underline ${style} var(--${colour})`,
  textUnderlineOffset: "4px",
  textDecorationSkipInk: "none",
});

export const theme = EditorView.theme({
  "&": { containerType: "inline-size", height: "100%", fontSize: "var(--code-size)", color: "var(--text)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "21px", scrollbarWidth: "thin" },
  ".cm-content": { padding: "10px 0", caretColor: "var(--text)" },
  ".cm-line": { padding: "0 10px 0 8px" },
  // It has a note for each argument, so all of it must be in sight.
  ".line-define": {
    maxWidth: "calc(100cqw - 7em)",
    paddingLeft: "calc(8px + 4ch)",
    textIndent: "-4ch",
    whiteSpace: "break-spaces",
    overflowWrap: "anywhere",
  },
  // These images give the caret a place beside a note.
  "&:not(.cm-focused) .cm-widgetBuffer": { display: "none" },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-gutters": { backgroundColor: "var(--surface)", color: "var(--muted)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 8px 0 18px", cursor: "pointer" },
  ".cm-lineNumbers .cm-gutterElement:hover": { position: "relative", color: "var(--accent)" },
  ".cm-lineNumbers .cm-gutterElement:hover::before": { content: '"▸"', position: "absolute", left: "6px" },

  ".tok-comment": { color: "var(--muted)" },
  ".tok-keyword": { color: "var(--syntax-keyword)" },
  ".tok-type": { color: "var(--syntax-type)" },
  ".tok-global": { color: "var(--syntax-global)" },
  ".tok-number, .tok-string": { color: "var(--syntax-literal)" },
  ".tok-meta, .tok-word": { color: "var(--syntax-quiet)" },
  ".tok-label": { fontWeight: "700" },

  ".line-related": { backgroundColor: "color-mix(in srgb, var(--accent-soft) 60%, transparent)" },
  ".line-selected": { boxShadow: "inset 3px 0 var(--accent)" },
  ".selected": { backgroundColor: "var(--accent-soft)", outline: "1px solid var(--accent)", borderRadius: "2px" },
  ".line-step": { backgroundColor: "var(--current-soft)", boxShadow: "inset 3px 0 var(--current-line)" },
  ".line-pointed": { backgroundColor: "var(--accent-soft)", boxShadow: "inset 3px 0 var(--accent)" },
  ".line-dead": { backgroundImage: "var(--hatch)" },
  ".line-dead, .line-dead [class^=tok-]": { color: "var(--muted)" },
  ".underline-error": underline("wavy", "bad"),
  ".underline-warning": underline("dashed", "warn"),
  ".underline-note": underline("dotted", "info"),

  ".note": {
    display: "inline-block",
    whiteSpace: "pre",
    textIndent: "0",
    maxWidth: "min(30ch, 34vw)",
    overflow: "clip",
    textOverflow: "ellipsis",
    verticalAlign: "1px",
    marginLeft: "5px",
    padding: "0 6px",
    borderRadius: "4px",
    fontSize: "11px",
    lineHeight: "17px",
    cursor: "pointer",
    ...tone("info"),
  },
  // On a long line the note waits at the pane's edge; see edge.ts.
  ".cm-scroller[data-aside] .note-last": { position: "sticky", right: "6px", left: "auto !important" },
  ".note-last[style]": { position: "relative" },
  ".note-last": {
    marginLeft: "12px",
    boxShadow: "-2px 0 0 2px var(--surface), 6px 0 0 2px var(--surface)",
  },
  ".line-step .note-last": { boxShadow: "-2px 0 0 2px var(--current-soft), 6px 0 0 2px var(--current-soft)" },
  ".note:is([data-tone=pending], [data-tone=dead])": { color: "var(--muted)", backgroundColor: "var(--sunken)" },
  ".note:is([data-tone=good], [data-tone=live], [data-tone=added])": tone("good"),
  ".note[data-tone=partial]": tone("info"),
  ".note:is([data-tone=bad], [data-tone=removed])": tone("bad"),
  ".note[data-tone=warning]": tone("warn"),
  ".note[data-tone=warning]::before": { content: '"⚠ "' },
  ".note[data-tone=current]": { color: "var(--on-current)", backgroundColor: "var(--current-line)", fontWeight: "700" },
  ".folded": {
    padding: "1px 6px",
    borderRadius: "4px",
    color: "var(--muted)",
    backgroundColor: "var(--sunken)",
    cursor: "pointer",
  },
  ".problem": {
    contain: "inline-size",
    maxWidth: "min(60ch, 70vw)",
    padding: "4px 10px",
    borderLeft: "3px solid",
    font: "12px/18px var(--font)",
    whiteSpace: "normal",
    ...tone("bad"),
  },

  ".cm-tooltip": {
    maxWidth: "300px",
    padding: "6px 10px",
    border: "none",
    borderRadius: "6px",
    backgroundColor: "var(--text)",
    color: "var(--surface)",
    font: "12px/18px var(--font)",
  },
  ".cm-panels": { backgroundColor: "var(--sunken)", color: "var(--text)", borderColor: "var(--line)" },
  ".cm-textfield, .cm-button": {
    border: "1px solid var(--line-strong)",
    borderRadius: "4px",
    background: "var(--surface)",
    color: "var(--text)",
    font: "12px var(--font)",
  },
  ".cm-panel.cm-search [name=close]": { color: "var(--text)" },
  ".cm-searchMatch": { backgroundColor: "var(--current-soft)", outline: "1px solid var(--current-line)" },
});
