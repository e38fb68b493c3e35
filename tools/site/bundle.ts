// Writes everything of the site but its WebAssembly into a folder: scripts, styles and examples.
import { build } from "esbuild";
import { writeExamples } from "./examples.ts";

const outdir = process.argv[2] ?? "dist";
const common = { outdir, bundle: true, minify: true, target: "es2022", logLevel: "warning" } as const;

await Promise.all([
  build({
    ...common,
    format: "esm",
    entryPoints: {
      host: "www/app/ts/host.ts",
      worker: "www/app/ts/worker.ts",
      app: "www/app/styles/app.css",
      graph: "www/graph/view.ts",
      "graph-layout": "www/graph/layout-worker.ts",
    },
    external: ["./irscope-app.js", "./irscope-engine.js"],
  }),
  build({ ...common, format: "iife", entryPoints: { embed: "www/embed/script.ts" } }),
  writeExamples("www/examples", `${outdir}/examples`),
]);
