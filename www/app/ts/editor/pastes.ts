// Edits that bring another input, rather than change this one.

import type { Transaction } from "@codemirror/state";
import type { ViewUpdate } from "@codemirror/view";

/** Deleting no more than this many characters is typing, however short the text is. */
const FEW = 20;
/** An address with a permalink's fragment, or the fragment alone. */
const LINK = /^\s*(?:\S*#)?v\d+\.[\w-]{16}\S*\s*$/;

/** The user event of an edit that prints the same module anew. */
export const REWRITE = "rewrite";

/** Whether next to nothing is left of the text before. */
export function replacesText({ changes, startState, transactions }: ViewUpdate): boolean {
  if (transactions.some((transaction) => transaction.isUserEvent(REWRITE))) return false;
  let deleted = 0;
  changes.iterChangedRanges((from, to) => (deleted += to - from));
  return deleted > FEW && deleted >= 0.9 * startState.doc.length;
}

/** The permalink that is all that a transaction inserts. In a comment or a string it is only text. */
export function pastedLink(transaction: Transaction): string | undefined {
  let link: string | undefined;
  if (!transaction.isUserEvent("input")) return link;
  transaction.changes.iterChanges((from, _to, _start, _end, inserted) => {
    const line = transaction.startState.doc.lineAt(from);
    const text = inserted.lines <= 3 ? inserted.toString() : "";
    if (LINK.test(text) && !/[;"]/.test(line.text.slice(0, from - line.from))) link = text.trim();
  });
  return link;
}
