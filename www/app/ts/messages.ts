// What the page and its worker say to each other. Requests and responses are those of `src/protocol`.

export interface Calls {
  /** Loads `input`, if there is one, and serves a request. */
  request(request: unknown, input?: Blob | string): Promise<unknown>;
  /** Serves requests that do not start a run. */
  requestAll(requests: unknown[]): Promise<unknown[]>;
  /** Forgets the input and its last good result. */
  reset(): Promise<void>;
  export(what: unknown, cursor: unknown): Promise<Blob>;
  readLink(fragment: string): Promise<{ options: unknown; bookmark: unknown; input: Blob }>;
}

export interface Call {
  id: number;
  method: keyof Calls;
  args: unknown[];
}

export type Reply = { id: number; value: unknown } | { id: number; refusal: string } | { crash: string };
