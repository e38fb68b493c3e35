// Runs the engine off the main thread, one call at a time and in order.

import { asset } from "../../assets.ts";
import type { Bindings } from "../../protocol/engine.ts";
import type { Call, Calls, Reply } from "./messages.ts";

/** The least time between two reports of progress. A run that is over sooner makes none. */
const REPORT_MS = 50;

const encoder = new TextEncoder();
let lastReport = 0;

function report(stage: string, percent: number): void {
  if (performance.now() - lastReport < REPORT_MS) return;
  lastReport = performance.now();
  postMessage({ progress: { stage, percent } } satisfies Reply);
}

async function start(): Promise<Calls> {
  const bindings = (await import(asset("irscope-engine.js"))) as Bindings;
  await bindings.default({ module_or_path: asset("irscope-engine_bg.wasm") });
  bindings.onProgress(report);
  let engine = new bindings.Engine();
  return {
    async request(request, input) {
      if ("Run" in request) lastReport = performance.now();
      if (input !== undefined) {
        engine.load(input instanceof Blob ? new Uint8Array(await input.arrayBuffer()) : encoder.encode(input));
      }
      return engine.request(request);
    },
    async loadSecond(file) {
      engine.loadSecond(file?.name, new Uint8Array((await file?.arrayBuffer()) ?? new ArrayBuffer(0)));
    },
    requestAll: (requests) => requests.map((request) => engine.request(request)),
    reset() {
      engine.free();
      engine = new bindings.Engine();
    },
    export: (what, cursor) => new Blob([engine.export(what, cursor)]),
    readLink(fragment) {
      const { input, ...rest } = bindings.readLink(fragment);
      return { ...rest, input: new Blob([input]) };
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

// A browser tells a page nothing when it ends a worker, as for want of memory. But it does release the worker's locks.
if ("locks" in navigator) {
  const lock = `irscope worker ${crypto.randomUUID()}`;
  const hold = (): Promise<never> => new Promise(() => postMessage({ lock } satisfies Reply));
  // A frame without access to storage gets no lock.
  navigator.locks.request(lock, hold).catch(() => undefined);
}
