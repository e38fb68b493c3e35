// What the page and its worker say to each other.

import type { Link } from "../../protocol/engine.ts";
import type { Cursor, Export, Request, Response } from "../../protocol/types.ts";

export interface Calls {
  /** Loads `input`, if there is one, and serves a request. */
  request(request: Request, input?: Blob | string): Promise<Response>;
  /** Sets or forgets the file that the bitcode view compares the input with. */
  loadSecond(file: File | undefined): Promise<void>;
  /** Serves requests that do not start a run. */
  requestAll(requests: Request[]): Response[];
  /** Forgets the input and its last good result. */
  reset(): void;
  export(what: Export, cursor: Cursor): Blob;
  readLink(fragment: string): Link<Blob>;
}

export interface Call {
  id: number;
  method: keyof Calls;
  args: unknown[];
}

/** How far a run has come. */
export interface Progress {
  stage: string;
  percent: number;
}

export type Reply =
  | { id: number; value: unknown }
  | { id: number; refusal: string }
  | { crash: string }
  | { progress: Progress }
  /** The name of a lock that the worker holds for as long as it lives. */
  | { lock: string };
