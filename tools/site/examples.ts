// The built-in examples: one .ll file each, and an index whose first entry the page opens on.
import { readdir, readFile } from "node:fs/promises";
import type { Options, Program, View } from "../../www/protocol/types.ts";

export interface Example {
  readonly name: string;
  readonly title: string;
  readonly summary: string;
  readonly view: View;
  readonly group: string;
  /** Those of the engine's `Options` that differ from the defaults. */
  readonly options?: Partial<Options>;
  /** The file beside it that the page's clang has made it from. */
  readonly source?: string;
}

interface Content {
  text: string;
  program: Partial<Program> | null;
}

/** The examples that `from/index.json` lists, which must be all of them, each with its text. */
export async function readExamples(from: string): Promise<(Example & Content)[]> {
  const examples = JSON.parse(await readFile(`${from}/index.json`, "utf8")) as Example[];
  const files = examples.map((example) => `${example.name}.ll`);
  const unlisted = (await readdir(from)).filter((file) => file.endsWith(".ll") && !files.includes(file));
  if (unlisted.length > 0) throw new Error(`${from}/index.json does not list ${unlisted.join(", ")}`);

  const read = (file: string): Promise<string> => readFile(`${from}/${file}`, "utf8");
  const content = async ({ name, source }: Example): Promise<Content> => ({
    text: await read(`${name}.ll`),
    program: source === undefined ? null : { name: source, text: await read(source), replaceable: true },
  });
  return Promise.all(examples.map(async (example) => ({ ...example, ...(await content(example)) })));
}
