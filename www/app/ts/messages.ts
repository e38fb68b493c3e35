// What the page and its worker say to each other. Requests and responses are those of `src/protocol`.

export interface Calls {
  /** Loads `input`, if there is one, and serves a request. */
  request(request: unknown, input?: Blob | string): Promise<unknown>;
  /** Serves requests that do not start a run. */
  requestAll(requests: unknown[]): unknown[];
  /** Forgets the input and its last good result. */
  reset(): void;
  export(what: unknown, cursor: unknown): Blob;
  readLink(fragment: string): { options: unknown; bookmark: unknown; input: Blob };
}

export interface Call {
  id: number;
  method: keyof Calls;
  args: unknown[];
}

export type Reply = { id: number; value: unknown } | { id: number; refusal: string } | { crash: string };
