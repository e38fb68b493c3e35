// The built-in examples: one .ll file each, and an index whose first entry the page opens on.
import { readdir, readFile } from "node:fs/promises";
import type { Options, View } from "../../www/protocol/types.ts";

export interface Example {
  readonly name: string;
  readonly title: string;
  readonly summary: string;
  readonly view: View;
  readonly group: string;
  /** Those of the engine's `Options` that differ from the defaults. */
  readonly options?: Partial<Options>;
}

/** The examples that `from/index.json` lists, which must be all of them, each with its text. */
export async function readExamples(from: string): Promise<(Example & { text: string })[]> {
  const examples = JSON.parse(await readFile(`${from}/index.json`, "utf8")) as Example[];
  const files = examples.map((example) => `${example.name}.ll`);
  const unlisted = (await readdir(from)).filter((file) => file.endsWith(".ll") && !files.includes(file));
  if (unlisted.length > 0) throw new Error(`${from}/index.json does not list ${unlisted.join(", ")}`);

  return Promise.all(
    examples.map(async (example) => ({ ...example, text: await readFile(`${from}/${example.name}.ll`, "utf8") })),
  );
}
