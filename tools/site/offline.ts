// Writes the service worker of a finished site, with the list of the playground's files in it.
import { build } from "esbuild";
import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";

const site = process.argv[2] ?? "dist";
const WORKER = "offline.js";

const paths = (await readdir(site, { recursive: true }))
  .filter((path) => /^(examples\/)?[^./][^/]*\.\w+$/.test(path) && path !== WORKER)
  .sort();
const hash = createHash("sha256");
for (const path of paths) hash.update(path).update(await readFile(`${site}/${path}`));
const files = paths.map((path) => (path === "index.html" ? "" : path));

await build({
  entryPoints: ["www/offline/worker.ts"],
  outfile: `${site}/${WORKER}`,
  bundle: true,
  minify: true,
  define: { RELEASE: JSON.stringify({ files, hash: hash.digest("hex").slice(0, 16) }) },
});
