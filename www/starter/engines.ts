// The worker's engine. It begins as the starter, a small part of the engine in which every other function traps (see
// tools/site/starter.ts). At a trap the whole engine is fetched and given the same runs, and the call is made again.

export interface Engine {
  load(bytes: Uint8Array): void;
  request(request: unknown): unknown;
  export(what: unknown, cursor: unknown): Uint8Array<ArrayBuffer>;
  free(): void;
}

export interface Bindings {
  default(source: { module_or_path: URL }): Promise<unknown>;
  Engine: new () => Engine;
  readLink: (fragment: string) => { options: unknown; bookmark: unknown; input: Uint8Array<ArrayBuffer> };
}

interface Instance {
  readonly bindings: Bindings;
  engine: Engine;
}

type Job<T> = (engine: Engine, bindings: Bindings) => T;

/** Past these, the starter would soon trap anyway, and there would be much to do again. */
const MOST_CHANGES = 32;
const MOST_BYTES = 64_000;

async function instantiate(file: string): Promise<Instance> {
  // The bindings hold one instance, so each engine needs a copy of them under an address of its own.
  const bindings = (await import(new URL(`irscope-engine.js#${file}`, import.meta.url).href)) as Bindings;
  await bindings.default({ module_or_path: new URL(file, import.meta.url) });
  return { bindings, engine: new bindings.Engine() };
}

/** Takes one call at a time. */
export class Engines {
  /** The calls that made the starter's state. There is none once the whole engine runs. */
  private changes: Job<unknown>[] | undefined = [];

  private instance: Instance;

  /** The starter is kept for good: collecting it would run its destructors, which trap. */
  private constructor(readonly starter: Instance) {
    this.instance = starter;
  }

  static async start(): Promise<Engines> {
    return new Engines(await instantiate("irscope-starter.wasm"));
  }

  /** Runs a job that leaves the engine's state as it is. */
  async read<T>(job: Job<T>): Promise<T> {
    try {
      return job(this.instance.engine, this.instance.bindings);
    } catch (error) {
      if (!this.changes || !(error instanceof WebAssembly.RuntimeError)) throw error;
      await this.upgrade(this.changes);
      return this.read(job);
    }
  }

  /** Runs a job that loads an input of `size` bytes, or that starts a run. */
  async change<T>(job: Job<T>, size = 0): Promise<T> {
    if (this.changes && (size > MOST_BYTES || this.changes.length >= MOST_CHANGES)) await this.upgrade(this.changes);
    const result = await this.read(job);
    this.changes?.push(job);
    return result;
  }

  /** Forgets the input and its last good result. */
  async reset(): Promise<void> {
    if (this.changes) this.changes = [];
    await this.read((engine, { Engine }) => {
      engine.free();
      this.instance.engine = new Engine();
    });
  }

  private async upgrade(changes: readonly Job<unknown>[]): Promise<void> {
    this.instance = await instantiate("irscope-engine_bg.wasm").catch((error: unknown) => {
      // The starter has trapped and cannot go on, so this is as fatal as a trap.
      throw new WebAssembly.RuntimeError(`it could not be loaded (${String(error)})`);
    });
    this.changes = undefined;
    for (const job of changes) job(this.instance.engine, this.instance.bindings);
  }
}
