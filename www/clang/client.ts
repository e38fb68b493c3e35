// The page's end of the compiler. Nothing of the folder `clang` is fetched before the user asks for a compile.
//
// A call that fails rejects with a sentence, and one that is cancelled with `null`.

import { asset } from "../assets.ts";
import type { Program } from "../protocol/types.ts";
import { type Message, readLog } from "./log.ts";
import type { Job, Offer, Outcome, Report } from "./messages.ts";

const FOLDER = new URL("../clang/", import.meta.url);

let worker: Worker | undefined;
let abandon: ((reason: null) => void) | undefined;
let known: Offer | undefined;

async function offer(): Promise<Offer> {
  if (known) return known;
  const response = await fetch(new URL("index.json", FOLDER), { cache: "no-cache" }).catch(() => {
    throw new Error("clang cannot be fetched: the network does not answer, and the offline copy does not hold it.");
  });
  // Some servers answer with their front page for any path.
  const found = (await response.json().catch(() => undefined)) as Partial<Offer> | undefined;
  if (!response.ok || found?.script === undefined || found.bytes === undefined) {
    throw new Error("This copy of irscope comes without clang. Make the IR with “irscope capture”, and open it here.");
  }
  return (known = { script: found.script, bytes: found.bytes });
}

/** The size of the compiler's files. */
export const megabytes = async (): Promise<number> => Math.round((await offer()).bytes / 1e6);

/** Ends the download or the compile. */
export function cancel(): void {
  worker?.terminate();
  abandon?.(null);
  worker = abandon = undefined;
}

function run(job: Job, onLoaded: (share: number) => void): Promise<Outcome> {
  const running = (worker ??= new Worker(asset("clang-worker.js"), { type: "module" }));
  running.postMessage(job);
  return new Promise((resolve, reject: (reason: Error | null) => void) => {
    const fail = (reason: string): void => {
      reject(new Error(`clang could not be loaded (${reason}).`));
      cancel();
    };
    abandon = reject;
    running.onerror = (event) => {
      event.preventDefault();
      fail(event.message || "its worker did not start");
    };
    running.onmessage = ({ data }: MessageEvent<Report>) => {
      if ("loaded" in data) onLoaded(data.loaded);
      else if ("outcome" in data) resolve(data.outcome);
      else fail(data.failure);
    };
  });
}

/** Fetches the compiler, if need be. `megabytes` comes first, and one compile runs at a time. */
export async function compile(
  program: Program,
  onLoaded: (share: number) => void,
): Promise<{ ir: Blob | undefined; messages: Message[] }> {
  if (!known) throw new Error("clang was not asked for.");
  const { ir, log } = await run({ script: new URL(known.script, FOLDER).href, program }, onLoaded);
  return { ir, messages: readLog(log, program, ir !== undefined) };
}
