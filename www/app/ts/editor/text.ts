// Converts between the editor's document and a Blob, which reaches the worker and storage without a copy.
//
// The document is a persistent tree, and an edit replaces one path of it. Keeping a Blob for each subtree makes the
// cost of a keystroke independent of the file's size.

import { Text } from "@codemirror/state";
import { pacer } from "../pace.ts";

const PIECE = 1 << 18;
const blobs = new WeakMap<Text, Blob>();
const texts = new WeakMap<Blob, Text>();

/** What a Blob was made of, if that is short. Copying it is quicker than reading the Blob, which another process holds. */
export function textOf(blob: Blob): string | undefined {
  const text = texts.get(blob);
  return text && text.length <= 4 * PIECE ? text.toString() : undefined;
}

export async function toBlob(text: Text, pause = pacer()): Promise<Blob> {
  let blob = blobs.get(text);
  if (blob) return blob;
  const parts: BlobPart[] = [];
  if (text.children && text.length > PIECE) {
    for (const child of text.children) parts.push(await toBlob(child, pause), "\n");
    parts.pop();
  } else {
    await pause();
    parts.push(text.toString());
  }
  blob = new Blob(parts);
  blobs.set(text, blob);
  texts.set(blob, text);
  return blob;
}

/** Reads UTF-8. */
export async function fromBlob(blob: Blob, fatal: boolean): Promise<Text> {
  const decoder = new TextDecoder("utf-8", { fatal });
  let text = Text.empty;
  let held = "";
  for (let at = 0; at < blob.size; at += PIECE) {
    const more = at + PIECE < blob.size;
    const piece = held + decoder.decode(await blob.slice(at, at + PIECE).arrayBuffer(), { stream: more });
    // A CRLF may straddle two pieces.
    held = more && piece.endsWith("\r") ? "\r" : "";
    text = text.append(Text.of(piece.slice(0, piece.length - held.length).split(/\r\n?|\n/)));
  }
  return text;
}
