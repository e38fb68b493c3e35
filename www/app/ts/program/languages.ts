// Colours for C, C++ and Rust, in the classes that the IR has.

import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { c, cpp } from "@codemirror/legacy-modes/mode/clike";
import { rust } from "@codemirror/legacy-modes/mode/rust";
import type { Extension } from "@codemirror/state";
import { tagHighlighter, tags } from "@lezer/highlight";

const colours = syntaxHighlighting(
  tagHighlighter([
    { tag: tags.comment, class: "tok-comment" },
    { tag: tags.keyword, class: "tok-keyword" },
    { tag: tags.typeName, class: "tok-type" },
    { tag: [tags.number, tags.atom], class: "tok-number" },
    { tag: tags.string, class: "tok-string" },
    { tag: tags.meta, class: "tok-meta" },
  ]),
);

/** Any other language with braces reads well enough as C++. */
export function language(name: string): Extension {
  const parser = name.endsWith(".rs") ? rust : /\.[ch]$/.test(name) ? c : cpp;
  return [StreamLanguage.define(parser), colours];
}
