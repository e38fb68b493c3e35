// The npm package's API: the command line's jobs as functions, for Node and for browsers.
import type { FuncSpec, Profile, Release, Severity, View } from "../protocol/types.ts";
import { run } from "./engine.ts";

/** LLVM IR as text or as bitcode. */
export type Input = string | Uint8Array;
export type { FuncSpec, Release, View };
export type Pass = "sccp" | "ipsccp" | "ipsccp<no-func-spec>" | "ppc-bool-ret-to-int" | "mem2reg";

export interface ReadOptions {
  /** Do not repair pasted text. */
  strict?: boolean;
  /** Which of several pass dumps to read, from 1. */
  dump?: number;
  /** Which of several modules in an archive, an object file or a bitcode file to read, from 1. */
  member?: number;
  /** The release of LLVM to follow. By default it is the one that the input names or needs, or else 22. */
  llvm?: Release;
}

export interface Options extends ReadOptions {
  /** Keep to this function. */
  function?: string;
  /** Whose enumerator to follow. The default is that of the release. */
  profile?: Profile;
  /** Keep use-list order, as `llvm-as` does. The default is `true`. */
  useListOrder?: boolean;
  /** Arguments to fix before solving, each like `@f:%x=7`. */
  pins?: string[];
  /** Have IPSCCP specialize functions. `{}` means LLVM's defaults. */
  specialize?: Partial<FuncSpec>;
  /** Calls for IPSCCP to specialize whatever they save, each like `@f:%call`. */
  specializeCalls?: string[];
}

export interface Diagnostic {
  severity: Severity;
  message: string;
  /** What to do about it. */
  help: string | null;
  /** From 1, if it is about one place. */
  line?: number;
  column?: number;
}

export interface Report<T> {
  value: T;
  /** One with the words `may differ from LLVM` names something in the input that irscope does not model. */
  warnings: Diagnostic[];
}

/** A row of the ID table. */
export interface IdRow {
  scope: string;
  table: string;
  id: number;
  text: string;
}

/** A row of the lattice table. */
export interface LatticeRow {
  owner: string;
  kind: string;
  index: string;
  /** Like `%x`. */
  name: string;
  state: string;
  /** What irscope does not model, if the state rests on such a thing. */
  mayDiffer?: string;
}

/** One thing that an algorithm did. */
export interface Step {
  /** Step 0 says what is about to happen. */
  step: number;
  /** Names the step by meaning, like `change @f:%x 2`. */
  anchor: string;
  phase: string | null;
  line: number | null;
  /** The wording may change between releases. */
  sentence: string;
  /** What a `;; at` comment in the input says here. */
  note?: string;
}

/** What LLVM's reader makes of a file. */
export interface Check {
  /** LLVM reads the file: there is no fault, and nothing is unsupported. */
  ok: boolean;
  /** Nothing was left unjudged, as the records are that depend on one with a fault. */
  complete: boolean;
  modules: CheckedModule[];
  /** Where LLVM's reader stops. */
  faults: Finding[];
  /** What irscope cannot judge. */
  unsupported: Finding[];
  /** What LLVM's reader takes and its verifier then rejects. */
  invalid: Finding[];
  /** What LLVM passes over or changes, though the writer can hardly have meant it. */
  warnings: Finding[];
}

export interface CheckedModule {
  member: number;
  /** Like `util.o, section .llvmbc`. Empty where the input is that module and nothing else. */
  name: string;
  /** The byte of the input at which its bitcode starts. Bits count from there. */
  offset: number;
  producer: string;
  /** The release whose reader it was held against. */
  llvm: number;
  /** It has debug info, so LLVM's reader also runs the verifier, of which irscope knows only a part. */
  verified: boolean;
}

export interface Finding {
  member: number | null;
  bit: number | null;
  block: string | null;
  record: string | null;
  function: string | null;
  /** What was expected. The wording may change between releases. */
  message: string;
}

export interface DiffOptions extends ReadOptions {
  /** The file to compare with. By default it is what LLVM writes for the input's module. */
  other?: Uint8Array;
  /** Align the files by meaning, and give all differences. */
  all?: boolean;
  /** Keep to this function. */
  function?: string;
}

export interface BitcodeDiff {
  /** The first record that differs. `llvm` is the side of the other file. */
  difference: { onlyEncoding: boolean; file: DecodedRecord; llvm: DecodedRecord } | null;
  /** Only with the option `all`. */
  differences?: Differences;
}

export interface DecodedRecord {
  bit: number;
  block: string;
  function: string | null;
  name: string;
  /** `raw` is rounded above 2^53. */
  operands: { name: string; raw: number[]; meaning: string; differs: boolean }[];
}

export interface Differences {
  names: [string, string];
  /** The size of each file, or of the chosen function's block in each. */
  bits: [number, number];
  content: DifferenceGroup;
  order: DifferenceGroup;
  encoding: DifferenceGroup;
  /** How many more bits the first file has in what is not compared, such as the string table. */
  leftAsideBits: number;
  function: string | null;
}

export interface DifferenceGroup {
  count: number;
  /** How many more bits they take in the first file. */
  bits: number;
  kinds: { what: string; count: number; bits: number; places: DifferencePlace[] }[];
}

export interface DifferencePlace {
  function: string | null;
  sides: [DifferenceSide | null, DifferenceSide | null];
}

export interface DifferenceSide {
  bit: number | null;
  /** For content, the line of the disassembly. */
  line: number | null;
  text: string;
}

/** What every function rejects with when its input or options are wrong. */
export class IrscopeError extends Error {
  override readonly name: string = "IrscopeError";
  readonly diagnostics: Diagnostic[];

  constructor(diagnostics: Diagnostic[]) {
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    super(errors.map(({ line, column, message }) => (line ? `${line}:${column}: ${message}` : message)).join("\n"));
    this.diagnostics = diagnostics;
  }
}

/** The module as LLVM prints it after loading it. */
export function fmt(input: Input, options: ReadOptions = {}): Promise<Report<string>> {
  return job({ name: "fmt", options }, input, text);
}

/** The IDs that the bitcode writer gives to types, values, blocks and metadata, and its use-list shuffles. */
export function ids(input: Input, options: Options = {}): Promise<Report<IdRow[]>> {
  return job({ name: "ids", json: true, options }, input, json<IdRow[]>);
}

/** The solver's final state of every value, block and edge. */
export function lattice(input: Input, view: "sccp" | "ipsccp", options: Options = {}): Promise<Report<LatticeRow[]>> {
  return job({ name: "lattice", json: true, options: { ...options, view } }, input, json<LatticeRow[]>);
}

/** The steps that the playground shows. */
export function trace(input: Input, view: View, options: Options = {}): Promise<Report<Step[]>> {
  return job({ name: "trace", json: true, options: { ...options, view } }, input, json<Step[]>);
}

/** The module after some passes, as `opt -S` prints it. */
export function opt(
  input: Input,
  passes: Pass[],
  options: ReadOptions & Pick<Options, "specialize"> = {},
): Promise<Report<string>> {
  return job({ name: "opt", passes: passes.join(), options }, input, text);
}

/** Bitcode, as `llvm-as` writes it. */
export function assemble(
  input: Input,
  options: ReadOptions & Pick<Options, "useListOrder"> = {},
): Promise<Report<Uint8Array>> {
  return job({ name: "as", options }, input, (bytes) => bytes);
}

/** Whether LLVM will read a bitcode file, and if not, where it stops. A fault is a result, not a rejection. */
export function check(input: Uint8Array, options: ReadOptions = {}): Promise<Report<Check>> {
  return job({ name: "check", json: true, options }, input, json<Check>);
}

/** How a bitcode file differs from LLVM's encoding of it, or from another file. */
export async function diff(
  input: Uint8Array,
  { other, all = false, ...options }: DiffOptions = {},
): Promise<Report<BitcodeDiff>> {
  if (!ArrayBuffer.isView(input) || (other !== undefined && !ArrayBuffer.isView(other))) {
    throw new TypeError("give bitcode as a Uint8Array");
  }
  const both = new Uint8Array(input.length + (other?.length ?? 0));
  both.set(input);
  both.set(other ?? [], input.length);
  return job({ name: "diff", json: true, all, second: other && input.length, options }, both, json<BitcodeDiff>);
}

/** A permalink into the copy of the site at `base`. A step is a number, `end` or an anchor. */
export function link(
  input: Input,
  base: string,
  { step = "start", ...options }: Options & { view?: View; step?: number | string } = {},
): Promise<Report<string>> {
  return job({ name: "link", anchor: String(step), options }, input, (bytes) => `${base}#${text(bytes)}`);
}

const text = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);
const json = <T>(bytes: Uint8Array): T => JSON.parse(text(bytes)) as T;

async function job<T>(command: object, input: Input, decode: (output: Uint8Array) => T): Promise<Report<T>> {
  if (typeof input !== "string" && !ArrayBuffer.isView(input)) throw new TypeError("give a string or a Uint8Array");
  const { ok, output, diagnostics } = await run(
    command,
    typeof input === "string" ? new TextEncoder().encode(input) : input,
  );
  if (!ok) throw new IrscopeError(diagnostics);
  return { value: decode(output), warnings: diagnostics };
}
