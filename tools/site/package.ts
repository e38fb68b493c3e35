// Makes the npm package, target/npm/irscope-VERSION.tgz, from the site in dist/.
import { build } from "esbuild";
import { execFileSync } from "node:child_process";
import { cp, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import ts from "typescript";
import { assetIn } from "./assets.ts";

const OUT = "target/npm";
const outdir = `${OUT}/package`;
const LIBRARIES = { api: "www/npm/api.ts", element: "www/embed/element.ts" };

await rm(OUT, { recursive: true, force: true });
await mkdir(outdir, { recursive: true });
await cp("dist", `${outdir}/site`, { recursive: true, filter: (path) => path !== join("dist", "clang") });
await cp("LICENSE", `${outdir}/LICENSE`);
await cp("www/npm/README.md", `${outdir}/README.md`);

const common = { outdir, bundle: true, format: "esm", target: "es2022" } as const;
const path = (name: string): string => JSON.stringify(`./site/${assetIn("dist", name)}`);
const define = { ENGINE_SCRIPT: path("irscope-engine.js"), ENGINE_WASM: path("irscope-engine_bg.wasm") };
await build({ ...common, entryPoints: LIBRARIES, external: ["./site/*"], define });
await build({ ...common, entryPoints: ["www/npm/bin.ts"], platform: "node" });
for (const [name, fileName] of Object.entries(LIBRARIES)) {
  const { outputText, diagnostics } = ts.transpileDeclaration(await readFile(fileName, "utf8"), { fileName });
  if (diagnostics?.[0]) throw new Error(ts.flattenDiagnosticMessageText(diagnostics[0].messageText, "\n"));
  await writeFile(`${outdir}/${name}.d.ts`, outputText.replace("../protocol/types.ts", "./protocol.js"));
}
await cp("www/protocol/types.ts", `${outdir}/protocol.d.ts`);

// The crate and the package are released together, so the crate's manifest speaks for both.
const metadata = execFileSync("cargo", ["metadata", "--no-deps", "--format-version=1"], { encoding: "utf8" });
const [crate] = (JSON.parse(metadata) as { packages: [Record<string, unknown>] }).packages;
const { version, description, license, keywords } = crate;
const manifest = JSON.parse(await readFile("www/npm/manifest.json", "utf8")) as object;
await writeFile(
  `${outdir}/package.json`,
  JSON.stringify({ ...manifest, version, description, license, keywords }, null, 2),
);

const archive = execFileSync("npm", ["pack", "--loglevel=error", "./package"], { cwd: OUT, encoding: "utf8" });
console.log(`Wrote dist/ and ${OUT}/${archive.trim()}`);
