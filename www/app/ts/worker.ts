// Runs the engine off the main thread, one call at a time and in order.

import { Engines, type Engine } from "../../starter/engines.ts";
import type { Call, Calls, Reply } from "./messages.ts";

const encoder = new TextEncoder();

async function start(): Promise<Calls> {
  const engines = await Engines.start();
  return {
    async request(request, input) {
      if (input !== undefined) {
        const bytes = input instanceof Blob ? new Uint8Array(await input.arrayBuffer()) : encoder.encode(input);
        await engines.change((engine) => engine.load(bytes), bytes.length);
      }
      const ask = (engine: Engine): unknown => engine.request(request);
      return "Run" in (request as object) ? engines.change(ask) : engines.read(ask);
    },
    requestAll: (requests) => engines.read((engine) => requests.map((request) => engine.request(request))),
    reset: () => engines.reset(),
    export: (what, cursor) => engines.read((engine) => new Blob([engine.export(what, cursor)])),
    async readLink(fragment) {
      const { options, bookmark, input } = await engines.read((_, bindings) => bindings.readLink(fragment));
      return { options, bookmark, input: new Blob([input]) };
    },
  };
}

// A panic reaches us as a bare trap. Its message only goes to the console.
let panic: string | undefined;
const log = console.error.bind(console);
console.error = (...parts: unknown[]): void => {
  panic = String(parts[0]).split("\n\nStack:")[0];
  log(...parts);
};

const message = (error: unknown): string => (error instanceof Error ? error.message : String(error));
const calls = start();

async function serve({ id, method, args }: Call): Promise<Reply> {
  let ready: Calls;
  try {
    ready = await calls;
  } catch (error) {
    return { crash: `it could not be loaded (${message(error)})` };
  }
  try {
    return { id, value: await (ready[method] as (...args: unknown[]) => unknown)(...args) };
  } catch (error) {
    // After a trap or a stack overflow the engine's memory cannot be trusted.
    const fatal = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
    return fatal ? { crash: panic ?? message(error) } : { id, refusal: message(error) };
  }
}

let queue = Promise.resolve();
addEventListener("message", ({ data }: MessageEvent<Call>) => {
  queue = queue.then(async () => {
    postMessage(await serve(data));
  });
});
