// Writes the service worker of a finished site, with the page and the list of its files in it.
import { build } from "esbuild";
import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { FOLDER } from "./assets.ts";

const site = process.argv[2] ?? "dist";

const files = (await readdir(`${site}/${FOLDER}`)).map((name) => `${FOLDER}/${name}`);
const page = await readFile(`${site}/index.html`, "utf8");
const hash = createHash("sha256").update(page).update(files.join()).digest("hex").slice(0, 16);

await build({
  entryPoints: ["www/offline/worker.ts"],
  outfile: `${site}/offline.js`,
  bundle: true,
  minify: true,
  define: { RELEASE: JSON.stringify({ page, files, hash }) },
});
