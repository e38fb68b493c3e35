// Turns what clang prints into messages at their lines.

import type { Extent, Program, Severity } from "../protocol/types.ts";

export interface Message {
  severity: Severity;
  message: string;
  /** Missing for a message about the flags, or about a place in a header. */
  extent: Extent | null;
}

const MOST = 100;
const LONGEST = 1000;
const DIAGNOSTIC = /^(?:(.+?):(\d+):(\d+): |[^:\n]+: )?(?:fatal )?(error|warning|note): (.*)/gm;

/** clang counts columns in bytes, from 1. The extent is the word there, or else one character. */
function wordAt(text: string, line: number, byte: number): Extent {
  const before = new TextDecoder().decode(new TextEncoder().encode(text).subarray(0, byte - 1));
  const length = /^\w+/.exec(text.slice(before.length))?.[0].length ?? 1;
  return { start: { line, column: before.length }, end: { line, column: before.length + length } };
}

export function readLog(log: string, { name, text }: Program, succeeded: boolean): Message[] {
  const lines = text.split(/\r\n?|\n/);
  const messages = [...log.matchAll(DIAGNOSTIC)].slice(0, MOST).map(([, file, line, column, severity, words]) => {
    const own = file === name ? lines[Number(line) - 1] : undefined;
    const elsewhere = file !== undefined && own === undefined ? `${file}:${String(line)}: ` : "";
    return {
      severity: severity as Severity,
      message: `${elsewhere}${String(words)}`.slice(0, LONGEST),
      extent: own === undefined ? null : wordAt(own, Number(line), Number(column)),
    };
  });
  if (succeeded || messages.some(({ severity }) => severity === "error")) return messages;
  const message = `clang made no IR with these flags. ${log.trim()}`.slice(0, LONGEST);
  return [...messages, { severity: "error", message, extent: null }];
}
