// Lays out one graph at a time, a large one in a worker, and remembers the latest few.
import { asset } from "../assets.ts";
import { layOut } from "./layout.ts";
import type { Layout, Shape } from "./model.ts";

/** IPSCCP goes back and forth between callers and callees. */
const REMEMBERED = 32;

/** A graph of up to so many nodes and edges is laid out sooner than the page could be drawn a second time. */
const AT_ONCE = 1500;

const known = new Map<string, Layout>();

export class Layouts {
  private worker: Worker | undefined;
  /** The worker has a graph. */
  busy = false;

  /** Abandons the layout under way, whose promise then never settles. */
  async get(shape: Shape): Promise<Layout> {
    if (this.busy) this.stop();
    const [key, isSmall] = [JSON.stringify(shape), shape.sizes.length + shape.links.length <= AT_ONCE];
    const layout = known.get(key) ?? (isSmall ? layOut(shape) : await this.compute(shape));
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
    const worker = (this.worker ??= new Worker(asset("graph-layout.js"), { type: "module" }));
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
