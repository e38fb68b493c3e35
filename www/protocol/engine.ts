// The functions that www/engine exports, with the types that they take and give.
import type { Bookmark, Cursor, Export, Options, Program, Request, Response } from "./types.ts";

export interface Link<Input> {
  options: Options;
  bookmark: Bookmark;
  program: Program | null;
  input: Input;
}

/** A request in which the fields that have defaults are left out. */
type Brief =
  { Run: { options: Partial<Options>; bookmark: Partial<Bookmark> } } | { Frame: { cursor: Partial<Cursor> } };

export interface Engine {
  load(input: Uint8Array): void;
  loadSecond(name: string | undefined, file: Uint8Array): void;
  request(request: Request | Brief): Response;
  runUntraced(options: Partial<Options>): boolean;
  export(what: Export, cursor: Cursor): Uint8Array<ArrayBuffer>;
  free(): void;
}

export interface Bindings {
  default(source: { module_or_path: string | URL | Uint8Array }): Promise<unknown>;
  Engine: new () => Engine;
  onProgress(listener: (stage: string, percent: number) => void): void;
  readLink(fragment: string): Link<Uint8Array<ArrayBuffer>>;
  run(command: unknown, input: Uint8Array): { ok: boolean; output: Uint8Array; diagnostics: unknown[] };
}
