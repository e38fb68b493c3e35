// Asks the layout worker for one layout at a time, and remembers the latest few.
import type { Layout, Shape } from "./model.ts";

/** IPSCCP goes back and forth between callers and callees. */
const REMEMBERED = 32;

const known = new Map<string, Layout>();

export class Layouts {
  private worker: Worker | undefined;
  private busy = false;

  /** Abandons the layout under way, whose promise then never settles. */
  async get(shape: Shape): Promise<Layout> {
    if (this.busy) this.stop();
    const key = JSON.stringify(shape);
    const layout = known.get(key) ?? (await this.compute(shape));
    known.delete(key);
    known.set(key, layout);
    for (const old of [...known.keys()].slice(0, -REMEMBERED)) known.delete(old);
    return layout;
  }

  stop(): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.busy = false;
  }

  private compute(shape: Shape): Promise<Layout> {
    const worker = (this.worker ??= new Worker(new URL("graph-layout.js", import.meta.url), { type: "module" }));
    this.busy = true;
    return new Promise((resolve, reject) => {
      worker.onmessage = ({ data }: MessageEvent<Layout>) => {
        this.busy = false;
        resolve(data);
      };
      worker.onerror = (event) => {
        this.stop();
        reject(new Error(event.message || "the layout worker did not start"));
      };
      worker.postMessage(shape);
    });
  }
}
