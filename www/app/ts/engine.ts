// The page's end of the worker. A run cannot be interrupted from outside, so cancelling one replaces the worker.
//
// A call that is refused rejects with the engine's sentence. One that is lost with its worker rejects with `null`.

import { asset } from "../../assets.ts";
import type { Cursor, Export, Request } from "../../protocol/types.ts";
import { textOf } from "./editor/text.ts";
import type { Call, Calls, Progress, Reply } from "./messages.ts";

let worker: Worker | undefined;
let loaded: Blob | undefined;
/** The file to compare the input with, and the one that the worker has. */
let second: File | undefined;
let loadedSecond: File | undefined;
let nextId = 0;
let crashed: (reason: string) => void = () => undefined;
let progressed: (progress: Progress) => void = () => undefined;
const waiting = new Map<number, { resolve(value: unknown): void; reject(reason: string | null): void }>();

/** Starts the worker unless it runs. */
export function start(): Worker {
  if (worker) return worker;
  const crash = (reason: string): void => {
    cancel();
    crashed(reason);
  };
  const started = (worker = new Worker(asset("worker.js"), { type: "module" }));
  worker.onerror = (event) => {
    event.preventDefault();
    crash(event.message || "it could not be loaded");
  };
  worker.onmessage = ({ data }: MessageEvent<Reply>) => {
    if ("lock" in data) {
      void navigator.locks.request(data.lock, () => {
        if (worker === started) crash("The browser ended it, perhaps for want of memory.");
      });
      return;
    }
    if ("crash" in data) {
      crash(data.crash);
      return;
    }
    if ("progress" in data) {
      progressed(data.progress);
      return;
    }
    if ("refusal" in data) waiting.get(data.id)?.reject(data.refusal);
    else waiting.get(data.id)?.resolve(data.value);
    waiting.delete(data.id);
  };
  return worker;
}

/** Ends whatever the worker is doing. The next call starts a new one, which has no input. */
export function cancel(): void {
  worker?.terminate();
  worker = loaded = loadedSecond = undefined;
  for (const call of waiting.values()) call.reject(null);
  waiting.clear();
}

export function onCrash(listener: (reason: string) => void): void {
  crashed = listener;
}

export function onProgress(listener: (progress: Progress) => void): void {
  progressed = listener;
}

function call<M extends keyof Calls>(method: M, ...args: Parameters<Calls[M]>): Promise<unknown> {
  const id = nextId++;
  start().postMessage({ id, method, args } satisfies Call);
  return new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
}

/** Serves a request about `input`, which is sent only if the worker does not have it. */
export function run(request: Request, input: Blob): Promise<unknown> {
  // If this call is lost, so is the next.
  if (second !== loadedSecond) call("loadSecond", (loadedSecond = second)).catch(() => undefined);
  const missing = input === loaded ? undefined : (textOf(input) ?? input);
  loaded = input;
  return call("request", request, missing);
}

export function setSecond(file: File | undefined): void {
  second = file;
}

export function reset(): void {
  loaded = second = loadedSecond = undefined;
  // If the call is lost, so is what it was to forget.
  call("reset").catch(() => undefined);
}

export const request = (request: Request): Promise<unknown> => call("request", request);
export const requestAll = (requests: Request[]): Promise<unknown> => call("requestAll", requests);
export const exportFile = (what: Export, cursor: Cursor): Promise<unknown> => call("export", what, cursor);
export const readLink = (fragment: string): Promise<unknown> => call("readLink", fragment);
