// Loads the site's own engine, on first use. Both addresses are in the forms that bundlers follow.
import type { Bindings } from "../protocol/engine.ts";
import type { Diagnostic } from "./api.ts";

interface Outcome {
  ok: boolean;
  output: Uint8Array;
  diagnostics: Diagnostic[];
}

/** Set by tools/site/package.ts: the paths of the engine's script and its WebAssembly. */
declare const ENGINE_SCRIPT: string;
declare const ENGINE_WASM: string;

let loading: Promise<Bindings> | undefined;

async function load(): Promise<Bindings> {
  const bindings = (await import(ENGINE_SCRIPT)) as Bindings;
  const url = new URL(ENGINE_WASM, import.meta.url);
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
  return bindings.run(JSON.parse(JSON.stringify(command)), input) as Outcome;
}
