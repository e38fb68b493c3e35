// usage: bundle.ts SITE BINDINGS
//
// Writes the playground into the folder SITE. BINDINGS is the folder with wasm-bindgen's output.
import { build } from "esbuild";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, parse } from "node:path";
import { FOLDER } from "./assets.ts";
import { readExamples } from "./examples.ts";

const [site = "dist", bindings = "www/target/bindings"] = process.argv.slice(2);
const examples = "www/target/examples.json";

/** Each file's plain name and its source. A script can ask www/assets.ts for the address of any file above it. */
const SOURCES = {
  "irscope-engine_bg.wasm": `${bindings}/irscope-engine_bg.wasm`,
  "irscope-engine.js": `${bindings}/irscope-engine.js`,
  "irscope-app_bg.wasm": `${bindings}/irscope-app_bg.wasm`,
  "irscope-app.js": `${bindings}/irscope-app.js`,
  "examples.json": examples,
  "graph-layout.js": "www/graph/layout-worker.ts",
  "graph.js": "www/graph/view.ts",
  "clang-worker.js": "www/clang/worker.ts",
  "program.js": "www/app/ts/program/index.ts",
  "worker.js": "www/app/ts/worker.ts",
  "host.js": "www/app/ts/host.ts",
  "app.css": "www/app/styles/app.css",
};

const common = { bundle: true, minify: true, target: "es2022", logLevel: "warning" } as const;

await mkdir(parse(examples).dir, { recursive: true });
await writeFile(examples, JSON.stringify(await readExamples("www/examples")));
await rm(`${site}/${FOLDER}`, { recursive: true, force: true });

const hashed: Record<string, string> = {};
for (const [name, source] of Object.entries(SOURCES)) {
  const { metafile } = await build({
    ...common,
    format: "esm",
    entryPoints: { [parse(name).name]: source },
    entryNames: "[name]-[hash]",
    outdir: `${site}/${FOLDER}`,
    loader: { ".wasm": "copy", ".json": "copy" },
    define: { ASSETS: JSON.stringify(hashed) },
    metafile: true,
  });
  for (const path of Object.keys(metafile.outputs)) hashed[name] = basename(path);
}

let page = (await readFile("www/index.html", "utf8")).replace(/\s*(<!--.*?-->|<link\s+data-trunk.*?>)/gs, "");
for (const [name, file] of Object.entries(hashed)) page = page.replace(`"${name}"`, `"${FOLDER}/${file}"`);
await writeFile(`${site}/index.html`, page);

// Other people's pages name this file.
await build({ ...common, format: "iife", entryPoints: { embed: "www/embed/script.ts" }, outdir: site });
