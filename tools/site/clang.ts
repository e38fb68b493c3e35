// usage: clang.ts SITE
//
// Puts the optional compiler into the site's folder `clang`, as npm has it. The site works without that folder.
import { cp, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import type { Offer } from "../../www/clang/messages.ts";

const PACKAGE = "node_modules/@yowasp/clang";
const folder = `${process.argv[2] ?? "dist"}/clang`;

const { version } = JSON.parse(await readFile(`${PACKAGE}/package.json`, "utf8")) as { version: string };
await rm(folder, { recursive: true, force: true });
await cp(`${PACKAGE}/gen`, `${folder}/${version}`, { recursive: true });
// The README names the licence, which is LLVM's and so the same as ours.
await cp(`${PACKAGE}/README.md`, `${folder}/README.md`);
await cp("LICENSE", `${folder}/LICENSE.txt`);

let bytes = 0;
for (const file of await readdir(`${PACKAGE}/gen`)) bytes += (await stat(`${PACKAGE}/gen/${file}`)).size;
await writeFile(`${folder}/index.json`, JSON.stringify({ script: `${version}/bundle.js`, bytes } satisfies Offer));
