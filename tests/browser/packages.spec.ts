// Both packages, installed outside the checkout as their users install them.
import { build } from "esbuild";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { cp, readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { files } from "../../www/npm/server.ts";
import { adding, expectState, playgroundIn, run, test as base, writeFiles } from "./embedding.ts";
import { expect, llvm } from "./harness.ts";

const test = base.extend<{ project: string }>({
  /** A project that depends on the npm package. */
  project: async ({ folder }, use) => {
    const archive = readdirSync("target/npm").find((name) => name.endsWith(".tgz"))!;
    await writeFiles(folder, { "package.json": '{ "type": "module" }', "my module.ll": adding(1) });
    await run("npm", ["install", "--offline", "--no-audit", resolve("target/npm", archive)], { cwd: folder });
    await use(folder);
  },
});

test("npx irscope serves the playground, opened on a file", async ({ page, project, watch }) => {
  const command = ["--offline", "--no", "--", "irscope"];
  const server = spawn("npx", [...command, "my module.ll", "--view=sccp", "--port=0"], {
    cwd: project,
    detached: true,
  });
  try {
    const [address] = /http:\/\/127\.0\.0\.1:\S+/.exec(String(await once(server.stdout, "data")))!;
    watch.origins.add(new URL(address).origin);
    await page.goto(address);
    await expectState(page, "1001");

    watch.allow(/404.*clang\/index\.json/);
    await page.getByRole("button", { name: "Source", exact: true }).click();
    await page.getByRole("textbox", { name: "Source code" }).fill("int one(void) { return 1; }");
    await page.getByRole("button", { name: "Compile" }).click();
    await expect(page.getByText("This copy of irscope comes without clang.")).toBeVisible();
  } finally {
    process.kill(-server.pid!);
  }
  await expect(run("npx", [...command, "missing.ll"], { cwd: project })).rejects.toMatchObject({ code: 1 });
  await expect(run("npx", [...command, "--port=many"], { cwd: project })).rejects.toMatchObject({ code: 2 });
});

test("the API works in Node, as its types say", async ({ page, project, site }) => {
  const program = `
    import { assemble, check, diff, fmt, ids, IrscopeError, lattice, link, opt, trace } from "irscope";
    const ir = ${JSON.stringify(adding(1))};
    const bitcode = (await assemble(ir)).value;
    const other = (await assemble(${JSON.stringify(adding(2))})).value;
    console.log(JSON.stringify({
      bitcode: [...bitcode],
      text: (await fmt(bitcode)).value,
      checks: [(await check(bitcode)).value.ok, (await check(bitcode.subarray(0, 100))).value.faults.length],
      same: (await diff(bitcode)).value.difference,
      changes: (await diff(bitcode, { other, all: true })).value.differences?.content.count,
      ids: (await ids(ir, { function: undefined })).value.map(({ scope, table, id, text }) => [scope, table, id, text]),
      lattice: (await lattice(ir, "sccp")).value.map(({ owner, kind, index, state }) => [owner, kind, index, state]),
      anchors: (await trace(ir, "sccp")).value.map((step) => step.anchor),
      newer: (await fmt("@x = global float 0x7FF0000000000000", { llvm: 23 })).value,
      folded: (await opt(ir, ["sccp"])).value,
      link: (await link(ir, ${JSON.stringify(site)}, { view: "sccp", step: "end" })).value,
      error: await fmt("\\ndefine i32 @f( {", { strict: true }).catch((e) => e instanceof IrscopeError && e.diagnostics[0].line),
    }));`;
  await writeFiles(project, { "main.ts": program });
  await run("tsc", ["--strict", "--target", "es2022", "--module", "nodenext", "main.ts"], { cwd: project });
  const result = JSON.parse((await run("node", ["main.js"], { cwd: project })).stdout) as {
    bitcode: number[];
    link: string;
  };

  expect(result).toMatchObject({
    text: expect.stringContaining(adding(1)),
    checks: [true, 1],
    same: null,
    changes: 1,
    ids: expect.arrayContaining([["module", "value", 0, "ptr @f"]]),
    lattice: expect.arrayContaining([["@f", "inst", "0", "range i32 [1001, 1002)"]]),
    anchors: expect.arrayContaining(["change @f:%x 1"]),
    newer: expect.stringContaining("float +inf"),
    folded: expect.stringContaining("ret i32 1001"),
    error: 2,
  });
  expect(String(execFileSync(llvm("llvm-dis"), { input: Uint8Array.from(result.bitcode) }))).toContain(adding(1));
  await page.goto(result.link);
  await expectState(page, "1001");
});

test("the API and the element work in a browser, through a bundler", async ({ page, project, serve }) => {
  await writeFiles(project, {
    "page.js": `
      import { opt } from "irscope";
      import { defineElement } from "irscope/element";
      defineElement("site/");
      document.querySelector("output").textContent = (await opt(${JSON.stringify(adding(2))}, ["sccp"])).value;`,
    "public/index.html": `<!doctype html><script type="module" src="page.js"></script><output></output>
      <irscope-playground view="sccp" step="end">${adding(3)}</irscope-playground>`,
  });
  await build({ absWorkingDir: project, entryPoints: ["page.js"], outdir: "public", bundle: true, format: "esm" });
  await cp(join(project, "node_modules/irscope/site"), join(project, "public/site"), { recursive: true });
  await page.goto(await serve(files(join(project, "public"))));
  await expect(page.locator("output")).toContainText("ret i32 1002");
  await expectState(playgroundIn(page.locator("irscope-playground")), "1003");
});

test("cargo install gives the CLI from a git URL, and the crate's archive is complete", async ({ folder }) => {
  test.setTimeout(900_000);
  // Unoptimized, and with the dependencies of the native tests, this takes a minute where it would take ten.
  const env = { ...process.env, CARGO_TARGET_DIR: resolve("target"), CARGO_INCREMENTAL: "0" };
  const source = ["--git", pathToFileURL(".").href, "irscope"];
  await run("cargo", ["install", "--quiet", "--locked", "--debug", "--root", folder, ...source], { cwd: folder, env });
  await writeFiles(folder, { "module.ll": adding(4) });
  const { stdout } = await run(join(folder, "bin/irscope"), ["opt", "-passes=sccp", "module.ll"], { cwd: folder });
  expect(stdout).toContain("ret i32 1004");

  const [, version] = /^version = "(.*)"/m.exec(await readFile("Cargo.toml", "utf8"))!;
  await run("cargo", ["package", "--quiet", "--locked", "--no-verify", "--allow-dirty"], { env });
  await run("tar", ["-xmf", resolve(`target/package/irscope-${version}.crate`)], { cwd: folder });
  await run("cargo", ["check", "--quiet", "--locked"], { cwd: join(folder, `irscope-${version}`), env });
});
