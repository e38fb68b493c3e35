// Finds the longest task of the page's main thread in a trace. The page itself is told only of those of 50 ms and more.
import type { Page } from "@playwright/test";
import { setTimeout } from "node:timers/promises";

/** The trace goes on for so long after an action, to take in the frames that draw its result. */
const SETTLE_MS = 1000;

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** In microseconds. */
  dur?: number;
  args: { name?: string };
}

/** The time of the longest task while `act` runs and its result is drawn, in milliseconds. */
export async function longestTask(page: Page, act: () => Promise<void>): Promise<number> {
  const browser = page.context().browser();
  if (!browser) throw new Error("the page has no browser to trace");
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  await act();
  await setTimeout(SETTLE_MS);
  const { traceEvents } = JSON.parse((await browser.stopTracing()).toString()) as { traceEvents: TraceEvent[] };
  const thread = ({ pid, tid }: TraceEvent): string => `${String(pid)} ${String(tid)}`;
  const mains = new Set(traceEvents.filter(({ args }) => args.name === "CrRendererMain").map(thread));
  const tasks = traceEvents.filter((event) => event.name === "RunTask" && mains.has(thread(event)));
  if (tasks.length === 0) throw new Error("the trace has no tasks of the main thread");
  return tasks.reduce((longest, { dur = 0 }) => Math.max(longest, dur), 0) / 1000;
}
