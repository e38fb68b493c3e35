// The built-in examples: one .ll file each, and an index whose first entry the page opens on.
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";

export interface Example {
  readonly name: string;
  readonly title: string;
  readonly summary: string;
  readonly view: string;
  readonly group: string;
  /** Those of the engine's `Options` that differ from the defaults. */
  readonly options?: { profile?: string; useListOrder?: boolean; compare?: object };
}

/** Copies the examples that `from/index.json` lists, which must be all of them. */
export async function writeExamples(from: string, to: string): Promise<void> {
  const examples = JSON.parse(await readFile(`${from}/index.json`, "utf8")) as Example[];
  const files = examples.map((example) => `${example.name}.ll`);
  const unlisted = (await readdir(from)).filter((file) => file.endsWith(".ll") && !files.includes(file));
  if (unlisted.length > 0) throw new Error(`${from}/index.json does not list ${unlisted.join(", ")}`);

  await mkdir(to, { recursive: true });
  await writeFile(`${to}/index.json`, JSON.stringify(examples));
  for (const file of files) await writeFile(`${to}/${file}`, await readFile(`${from}/${file}`));
}
