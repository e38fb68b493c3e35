// Runs clang, off the main thread. It only makes input: the dumps that `irscope capture` would keep.

import type * as Yowasp from "@yowasp/clang";
import type { Job, Outcome, Report } from "./messages.ts";

/** The package exports `runClang`, though its types leave that out. */
type Package = typeof Yowasp & { runClang: Yowasp.Command };

const [DUMPS, OUTPUT] = ["irscope-dumps", "irscope-output.ll"];
const FOR_LLVM = [
  "-print-before=ipsccp",
  "-print-after=constmerge,name-anon-globals",
  "-print-module-scope",
  `-ir-dump-directory=${DUMPS}`,
];
const ADDED = [
  ...["-g", "-fno-discard-value-names", "-fno-caret-diagnostics", "-S", "-emit-llvm", "-o", OUTPUT],
  ...FOR_LLVM.flatMap((flag) => ["-mllvm", flag]),
];

const report = (message: Report): void => {
  postMessage(message);
};

/** Splits at spaces, except between quotes. */
function words(flags: string): string[] {
  const all = flags.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return all.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

/** The dumps from IPSCCP on. Without optimization there are none, and the module is the output. */
function keep(files: Yowasp.Tree): Blob | undefined {
  const folder = (files[DUMPS] ?? {}) as Record<string, BlobPart>;
  // A name is like `33-HASH-module-IPSCCPPass-before.ll`, and starts with the number of the pass.
  const place = (name: string): number => 2 * parseInt(name) + Number(name.endsWith("after.ll"));
  const names = Object.keys(folder).sort((a, b) => place(a) - place(b));
  const first = names.findIndex((name) => name.includes("IPSCCPPass-before"));
  const parts = first < 0 ? [files[OUTPUT] as BlobPart | undefined] : names.slice(first).map((name) => folder[name]);
  return parts[0] === undefined ? undefined : new Blob(parts as BlobPart[]);
}

async function load(script: string): Promise<Package> {
  const clang = (await import(script)) as Package;
  let percent = 0;
  await clang.runClang(undefined, undefined, {
    fetchProgress({ doneLength, totalLength }) {
      const now = Math.min(99, Math.floor((100 * doneLength) / totalLength));
      if (now > percent) report({ loaded: (percent = now) / 100 });
    },
  });
  return clang;
}

async function compile(clang: Package, { name, text, level, flags }: Job["program"]): Promise<Outcome> {
  const decoder = new TextDecoder();
  let log = "";
  const take = (bytes: Uint8Array | null): void => {
    if (bytes) log += decoder.decode(bytes, { stream: true });
  };
  // The driver would take such a name for a flag, a file of flags or a path.
  const file = name.replace(/^[-@]|\//g, "_");
  const command = [/\.[ch]$/.test(file) ? "clang" : "clang++", level, ...words(flags), ...ADDED];
  // A header would be precompiled.
  const language = /\.[ch]$/.test(file) ? "c" : "c++";
  try {
    const options = { stdout: take, stderr: take, decodeASCII: false };
    const files = await clang.runClang([...command, "-x", language, file], { [file]: text }, options);
    return { ir: keep(files ?? {}), log };
  } catch (error) {
    return { log: error instanceof clang.Exit ? log : `${log}\nclang: error: it crashed (${String(error)})` };
  }
}

addEventListener("message", ({ data }: MessageEvent<Job>) => {
  void (async () => {
    try {
      const clang = await load(data.script);
      report({ loaded: 1 });
      report({ outcome: await compile(clang, data.program) });
    } catch (error) {
      report({ failure: String(error) });
    }
  })();
});
