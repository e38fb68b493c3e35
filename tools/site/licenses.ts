// Writes licenses.txt: irscope's licence, and those of the libraries whose code is in the site or the npm package.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

interface Library {
  readonly name: string;
  readonly license: string;
  readonly folder: string;
}

const output = (command: string, words: string): string =>
  execFileSync(command, words.split(" "), { encoding: "utf8", maxBuffer: 1 << 26 });

function crates(): Library[] {
  const site = "--locked --manifest-path=www/Cargo.toml";
  const target = "wasm32-unknown-unknown";
  const linked = output(
    "cargo",
    `tree ${site} --target=${target} --workspace --edges=normal,no-proc-macro --prefix=none`,
  );
  const { packages } = JSON.parse(
    output("cargo", `metadata ${site} --filter-platform=${target} --format-version=1`),
  ) as {
    packages: { name: string; version: string; license: string; source: string | null; manifest_path: string }[];
  };
  return packages
    .filter(({ name, version, source }) => source !== null && linked.includes(`\n${name} v${version}`))
    .map(({ name, license, manifest_path }) => ({ name, license, folder: dirname(manifest_path) }));
}

/** What ships is among package.json's `dependencies`; tools are `devDependencies`. */
function npmPackages(): Library[] {
  const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8")) as {
    packages: Record<string, { license: string; dev?: boolean }>;
  };
  return Object.entries(packages)
    .filter(([folder, { dev }]) => folder !== "" && !dev)
    .map(([folder, { license }]) => ({ name: folder.replace(/.*node_modules\//, ""), license, folder }));
}

const users = new Map([[readFileSync("LICENSE", "utf8").trim(), ["irscope"]]]);
for (const { name, license, folder } of [...crates(), ...npmPackages()]) {
  const files = readdirSync(folder, { withFileTypes: true }).filter(
    (file) => file.isFile() && /^(licen[cs]e|copying|notice)/i.test(file.name),
  );
  // Of a choice of licences, the short one is taken.
  const chosen = license.includes(" AND ") ? [] : files.filter((file) => /mit/i.test(file.name));
  const texts = (chosen.length > 0 ? chosen : files).map((file) =>
    readFileSync(join(folder, file.name), "utf8").trim(),
  );
  const text = texts.join("\n\n") || `Licensed under ${license}.`;
  users.set(text, [...(users.get(text) ?? []), name]);
}
const sections = [...users].map(([text, names]) => `${"=".repeat(80)}\n${names.join(", ")}\n\n${text}\n`);
writeFileSync(`${process.argv[2] ?? "dist"}/licenses.txt`, sections.join("\n"));
