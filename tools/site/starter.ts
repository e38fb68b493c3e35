// Makes the starter engine: the engine with only the functions that the first lessons run, and a trap in place of each
// other one. It is less than half the download. www/starter/ changes to the whole engine at the first trap.
//
// To find those functions, a copy of the engine in which each one sets a flag is taken through the lessons.
import { readFile, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Bindings } from "../../www/starter/engines.ts";
import type { Example } from "./examples.ts";
import { leb, mapBodies, type Body } from "./wasm.ts";

/** The lessons of these views are what the starter can show. */
const VIEWS = ["sccp", "ipsccp"];
const INTRINSICS = "src/ir/intrinsics/table.txt";

const [UNREACHABLE, END, STORE_8, CONST] = [0x00, 0x0b, 0x3a, 0x41];
const TRAP: Body = { locals: Uint8Array.of(0), code: Uint8Array.of(UNREACHABLE, END) };

/** Function N's flag is the byte at address N. Memory starts with the far end of the stack, which nothing reaches. */
function withFlag({ locals, code }: Body, index: number): Body {
  return { locals, code: Buffer.concat([Uint8Array.of(CONST, ...leb(index), CONST, 1, STORE_8, 0, 0), code]) };
}

/** No such lesson calls an intrinsic. Reading their table when it is blank panics, which is a trap like the others. */
function withoutIntrinsics(module: Buffer, table: Buffer): Buffer {
  const start = module.indexOf(table);
  if (start < 0) throw new Error(`${INTRINSICS} is not in the engine`);
  return module.fill(0, start, start + table.length);
}

interface Frame {
  readonly subject: unknown;
  readonly bookmark: unknown;
  readonly panels: { id: number; body: { Table?: unknown; Figure?: { Graph?: { key: number } } } }[];
}

/** Asks for all that the page asks for while a lesson is played, clicked on and shared. */
function visit({ Engine, readLink }: Bindings, input: Buffer, options: unknown): void {
  const engine = new Engine();
  const ask = <T>(request: object): T => engine.request(request) as T;
  const run = (bookmark: unknown) => ask<{ Overview: { steps: number } }>({ Run: { options, bookmark } }).Overview;
  const look = (cursor: object): Frame => {
    const { Frame: frame } = ask<{ Frame: Frame }>({ Frame: { cursor } });
    ask({ Annotations: { cursor, first: 1, last: 1000 } });
    for (const { id, body } of frame.panels) {
      if (body.Table) ask({ Rows: { cursor, panel: id, search: "", start: 0, count: 100 } });
      if (body.Figure?.Graph) ask({ Graph: { key: body.Figure.Graph.key } });
    }
    return frame;
  };

  engine.load(input);
  const { steps } = run({});
  ask({ Functions: { search: "", start: 0, count: 100 } });
  for (let step = 0; step <= steps; step++) {
    const { subject, panels } = look({ step, front: "Automatic" });
    if (step === steps) for (const { id } of panels) look({ step, front: { Chosen: id } });
    const cursor = { step, selection: subject, front: "Automatic" };
    run(look(cursor).bookmark);
    ask({ SubjectAt: { cursor, position: { line: step + 1, column: 3 } } });
    // A link gives the options in full, as the page sends them.
    ({ options } = readLink(ask<{ Link: string }>({ Link: { cursor, only_function: false } }).Link));
  }
  engine.free();
}

const site = process.argv[2] ?? "dist";
const whole = await readFile(`${site}/irscope-engine_bg.wasm`);
const bindings = (await import(pathToFileURL(resolve(site, "irscope-engine.js")).href)) as Bindings & {
  initSync(source: { module: Buffer }): { memory: WebAssembly.Memory };
};
const { memory } = bindings.initSync({ module: mapBodies(whole, withFlag) });

const examples = JSON.parse(await readFile(`${site}/examples/index.json`, "utf8")) as Example[];
for (const { name, view, options } of examples.filter(({ view }) => VIEWS.includes(view))) {
  visit(bindings, await readFile(`${site}/examples/${name}.ll`), { ...options, view });
}

const flags = new Uint8Array(memory.buffer);
const starter = mapBodies(whole, (body, index) => (flags[index] ? body : TRAP));
await writeFile(`${site}/irscope-starter.wasm`, withoutIntrinsics(starter, await readFile(INTRINSICS)));
await writeFile(
  `${site}/irscope-engine_bg.wasm`,
  mapBodies(whole, (body) => body),
);
