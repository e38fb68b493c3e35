// Loads the site's own engine, on first use. Both addresses are in the forms that bundlers follow.
import type { Diagnostic } from "./api.ts";

interface Outcome {
  ok: boolean;
  output: Uint8Array;
  diagnostics: Diagnostic[];
}

interface Bindings {
  default(source: { module_or_path: URL | Uint8Array }): Promise<unknown>;
  run(command: unknown, input: Uint8Array): Outcome;
}

let loading: Promise<Bindings> | undefined;

async function load(): Promise<Bindings> {
  // @ts-expect-error -- the file is there only in the package
  const bindings = (await import("./site/irscope-engine.js")) as Bindings;
  const url = new URL("./site/irscope-engine_bg.wasm", import.meta.url);
  // Node cannot fetch a file, and an import of `node:fs` would trouble a bundler for the browser.
  const file = url.protocol === "file:" ? await process.getBuiltinModule("fs").promises.readFile(url) : url;
  await bindings.default({ module_or_path: file });
  return bindings;
}

export async function run(command: object, input: Uint8Array): Promise<Outcome> {
  const bindings = await (loading ??= load().catch((error: unknown) => {
    loading = undefined;
    throw error;
  }));
  // The round trip drops options that are set to `undefined`, which the engine would refuse.
  return bindings.run(JSON.parse(JSON.stringify(command)), input);
}
