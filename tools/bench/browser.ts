// Times the site in Chromium, and prints Markdown tables. BENCH_FILES holds the inputs, one to a line.
//
// It runs under Playwright's runner for the sake of the tests' fixtures. Times in the page are taken in the page.
import type { Page } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { llvm } from "../../tests/browser/harness.ts";
import { expect, folding, many, test, type Playground } from "../../tests/browser/playground.ts";
import { files } from "../../www/npm/server.ts";
import type { Bindings } from "../../www/protocol/engine.ts";
import type { View } from "../../www/protocol/types.ts";
import { assetIn } from "../site/assets.ts";
import { downloadToFirstResult } from "./download.ts";
import { timeToScreen } from "./screen.ts";
import { longestTask } from "./tasks.ts";

const ROUNDS = 5;
const TRACED_ROUNDS = 3;
const MOVES = 21;
const IPSCCP = "ipsccp<no-func-spec>";
const FILES = (process.env.BENCH_FILES ?? "").split("\n").filter(Boolean);

type Timer = () => number | Promise<number>;

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
const ms = (time: number): string => `${time.toFixed(time < 20 ? 1 : 0)} ms`;
const against = (time: number, unit: number): string => `${ms(time)}, ${(time / unit).toFixed(1)}×`;

function table(head: string[], rows: string[][]): void {
  console.log(`\n${[head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n`);
}

/** The median time of each. They take turns, so that a busy moment hits them alike. */
async function compare(first: Timer, second: Timer): Promise<[number, number]> {
  const times: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    times[0].push(await first());
    times[1].push(await second());
  }
  return [median(times[0]), median(times[1])];
}

function native(tool: string, ...flags: string[]): number {
  const start = performance.now();
  execFileSync(llvm(tool), ["-disable-verify", "-o", "/dev/null", ...flags], { stdio: "ignore" });
  return performance.now() - start;
}

type Job = { command: object } | { view: View; traced: boolean; parsed: boolean };

/**
 * Times one job of the engine: a command, from the input's bytes to the result's, or the run of a view. A traced run
 * ends with its first frame, for which the trace is indexed. The time of a `parsed` one leaves out loading.
 */
function engine(page: Page, url: string, job: Job): Promise<number> {
  const [script, wasm] = [assetIn("dist", "irscope-engine.js"), assetIn("dist", "irscope-engine_bg.wasm")];
  return page.evaluate(
    async ({ url, job, script, wasm }) => {
      const bindings = (await import(new URL(script, location.href).href)) as Bindings;
      await bindings.default({ module_or_path: wasm });
      const input = new Uint8Array(await (await fetch(url)).arrayBuffer());
      const session = new bindings.Engine();
      let start = performance.now();
      let ok;
      if ("command" in job) {
        ok = bindings.run(job.command, input).ok;
      } else {
        const options = { view: job.view };
        session.load(input);
        if (job.parsed && session.runUntraced(options)) start = performance.now();
        const answers = (response: object | string, kind: string) => typeof response === "object" && kind in response;
        ok = job.traced
          ? answers(session.request({ Run: { options, bookmark: {} } }), "Overview") &&
            answers(session.request({ Frame: { cursor: { step: 1 } } }), "Frame")
          : session.runUntraced(options);
      }
      const time = performance.now() - start;
      session.free();
      if (!ok) throw new Error(`${JSON.stringify(job)} failed`);
      return time;
    },
    { url, job, script, wasm },
  );
}

test("the engine against native LLVM", async ({ page, serve }) => {
  const speed = [];
  const tracing = [];
  for (const file of FILES) {
    const folder = files(dirname(file));
    const origin = await serve((request, response) =>
      folder(request, response.setHeader("Access-Control-Allow-Origin", "*")),
    );
    const url = `${origin}/${encodeURIComponent(basename(file))}`;
    // A page of the site's origin that runs nothing, and so has a fresh engine for each file.
    await page.goto("licenses.txt");
    const jobs: [string, object, Timer][] = [
      ["as", { name: "as" }, () => native("llvm-as", file)],
      ["opt", { name: "opt", passes: IPSCCP }, () => native("opt", "-S", `-passes=${IPSCCP}`, file)],
    ];
    for (const [name, command, timeLlvm] of jobs) {
      const [ours, theirs] = await compare(() => engine(page, url, { command }), timeLlvm);
      speed.push([basename(file), name, ms(ours), ms(theirs), (theirs / ours).toFixed(1)]);
    }
    for (const view of ["ids", "ipsccp"] as const) {
      const timer = (traced: boolean, parsed: boolean) => () => engine(page, url, { view, traced, parsed });
      const [traced, plain] = await compare(timer(true, false), timer(false, false));
      const [recording, algorithm] = await compare(timer(true, true), timer(false, true));
      const ratios = [traced / plain, recording / algorithm].map((ratio) => ratio.toFixed(2));
      tracing.push([basename(file), view, ms(traced), ms(plain), ...ratios]);
    }
  }
  table(["File", "Job", "irscope in Chromium", "Native LLVM", "Times as fast"], speed);
  table(["File", "View", "With a trace", "Without", "Times the time", "Of the algorithm alone"], tracing);
});

function timeMove(page: Page, step: number): Promise<number> {
  return timeToScreen(page, "input", `.timeline[data-step="${step}"]`, () =>
    page.evaluate((step) => {
      const slider = document.querySelector<HTMLInputElement>(".slider input");
      if (slider) slider.value = String(step);
      slider?.dispatchEvent(new Event("input", { bubbles: true }));
    }, step),
  );
}

async function timeMoves(app: Playground): Promise<{ step: number; seek: number }> {
  const last = await app.steps();
  const [steps, seeks] = [[] as number[], [] as number[]];
  for (let move = 1; move <= MOVES; move++) {
    const target = Math.floor(((move * 0.618) % 1) * last);
    seeks.push(await timeMove(app.page, target));
    steps.push(await timeMove(app.page, target + 1));
  }
  return { step: median(steps), seek: median(seeks) };
}

/** Times the moves in a lesson, which are the unit of the other times in the page. */
async function timeLesson(app: Playground, view: string): Promise<{ step: number; seek: number }> {
  return timeMoves(await app.visit(`./?example=both-at-once&view=${view}`));
}

async function open(app: Playground, file: string): Promise<void> {
  await app.page.locator("input[type=file]").setInputFiles(file);
  await app.opened(basename(file));
}

test("opening, stepping and seeking", async ({ app }) => {
  const rows = [];
  for (const view of ["ids", "ipsccp"]) {
    const small = await timeLesson(app, view);
    rows.push(["A lesson of 20 lines", view, "", ms(small.step), ms(small.seek)]);
    for (const file of FILES) {
      await app.visit(`./?example=both-at-once&view=${view}`);
      const start = performance.now();
      await open(app, file);
      const opening = performance.now() - start;
      const { step, seek } = await timeMoves(app);
      const name = `${basename(file)}, ${Math.round(statSync(file).size / 1e6)} MB`;
      rows.push([name, view, ms(opening), against(step, small.step), against(seek, small.seek)]);
    }
  }
  table(["File", "View", "Opening", "A step", "A seek"], rows);
});

/** The name of the function with the longest text. In SQLite that is `sqlite3VdbeExec`. */
function largestFunction(file: string): string {
  const text = readFileSync(file, "latin1");
  let [largest, most] = ["", 0];
  for (const { 1: quoted, 2: plain, index } of text.matchAll(/^define [^@]*@(?:"([^"]*)"|([^(]*))/gm)) {
    const length = text.indexOf("\n}", index) - index;
    if (length > most) [largest, most] = [quoted ?? plain ?? "", length];
  }
  return largest;
}

async function graphDrawn(page: Page): Promise<void> {
  await expect(page.locator(".graph-status")).toBeHidden();
  await expect(page.locator(".graph-node, .graph-sketch path").first()).toBeAttached();
}

/** The longest task while a file opens, while a function's graph is first drawn, and while all of that is fitted in. */
async function longestTasks(app: Playground, file: string, name: string): Promise<number[]> {
  const { page } = await app.visit("./?example=both-at-once&view=ipsccp");
  const opening = await longestTask(page, () => open(app, file));
  await app.show("Control flow");
  await graphDrawn(page);
  await page.locator(".picker").click();
  await page.keyboard.insertText(name);
  await expect(app.dialog.getByRole("listitem").first()).toContainText(name.slice(0, 20));
  const shown = await page.locator(".picker").innerText();
  const drawing = await longestTask(page, async () => {
    await page.keyboard.press("Enter");
    await expect(page.locator(".picker")).not.toHaveText(shown);
    await graphDrawn(page);
  });
  const fitting = await longestTask(page, async () => {
    await page.locator(".graph-canvas").press("0");
    await graphDrawn(page);
  });
  return [opening, drawing, fitting];
}

test("the longest task on the main thread", async ({ app }) => {
  const { step } = await timeLesson(app, "ipsccp");
  const rows = [];
  for (const file of FILES) {
    const name = largestFunction(file);
    const rounds: number[][] = [];
    for (let round = 0; round < TRACED_ROUNDS; round++) rounds.push(await longestTasks(app, file, name));
    const medians = [0, 1, 2].map((kind) => median(rounds.map((times) => times[kind] ?? NaN)));
    rows.push([basename(file), name.slice(0, 30), ...medians.map((time) => against(time, step))]);
  }
  const head = [`Longest task, against a step of ${ms(step)}`, "Largest function"];
  table([...head, "Opening the file", "Drawing that function's graph", "Fitting all of it"], rows);
});

/** Overtypes the digit before the caret, which changes the sum in the note on that line. */
async function timeKeystroke(app: Playground, digit: number): Promise<number> {
  await app.page.keyboard.press("Shift+ArrowLeft");
  const time = await timeToScreen(app.page, "keydown", ".note-last", () => app.page.keyboard.press(String(digit)));
  await expect(app.note("%answer = add")).toHaveText(String(700 + digit));
  return time;
}

test("a keystroke", async ({ app }) => {
  const { step } = await timeLesson(app, "sccp");
  const rows = [];
  for (const lines of [1000, 20_000]) {
    await app.visit("./?example=both-at-once");
    await app.open("typed.ll", folding(701) + many(lines / 4 - 1));
    await app.source.focus();
    for (const key of ["ControlOrMeta+Home", "ArrowDown", "End"]) await app.page.keyboard.press(key);
    const times = [];
    for (let key = 0; key < MOVES; key++) times.push(await timeKeystroke(app, 2 + (key % 8)));
    rows.push([String(lines), against(median(times), step)]);
  }
  table(["Lines", `From a keystroke to the new SCCP result, against a step of ${ms(step)}`], rows);
});

test("the download", async ({ app }) => {
  const sizes = [...(await downloadToFirstResult(app))].sort(([, a], [, b]) => b - a);
  sizes.push(["All", sizes.reduce((sum, [, size]) => sum + size, 0)]);
  table(
    ["Download to the first result on the user's IR", "Gzipped"],
    sizes.map(([name, size]) => [name, `${(size / 1000).toFixed(1)} KB`]),
  );
});
