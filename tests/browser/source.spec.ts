// The source tab: C and C++ through the page's clang, and a source file beside IR that was made elsewhere.
import type { Locator } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test as withFolder, writeFiles } from "./embedding.ts";
import { expect, folding, Playground, test } from "./playground.ts";

const read = (path: string): string => readFileSync(path, "utf8");
const SLOW = { timeout: 100_000 };

const code = ({ page }: Playground): Locator => page.getByRole("textbox", { name: "Source code" });
const lineOf = (app: Playground, text: string): Locator => code(app).locator(".cm-line", { hasText: text });

async function type(app: Playground, text: string): Promise<void> {
  await code(app).press("ControlOrMeta+a");
  await app.page.keyboard.insertText(text);
}

async function choose(app: Playground, files: Record<string, string | Buffer>): Promise<void> {
  const all = Object.entries(files).map(([name, it]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(it) }));
  await app.page.locator("input[type=file]").setInputFiles(all);
}

async function compile(app: Playground, name: string): Promise<void> {
  await app.button("Compile").click();
  await app.button("Download and compile").click();
  await expect(app.page.locator(".file-name")).toHaveText(name, SLOW);
  await app.idle();
}

test("from C to the answer: a divisor's cause, and checks that go anyway", async ({ app, page, freshPage }) => {
  test.slow();
  const fetched: string[] = [];
  page.context().on("request", (request) => fetched.push(request.url()));
  await app.visit();
  await choose(app, { "divisor.c": read("tests/cli/programs/divisor.c") });
  await expect(page.getByText("No lines are linked")).toBeVisible();
  expect(fetched.filter((url) => url.includes("clang"))).toEqual([]);

  await app.button("Compile").click();
  await expect(page.getByText(/a download of up to \d{3} MB from this site/)).toBeVisible();
  expect(fetched.filter((url) => url.includes("clang"))).toEqual([expect.stringContaining("clang/index.json")]);
  await app.button("Download and compile").click();
  await expect(lineOf(app, "t[i] / shift")).toContainText("division: survives", SLOW);
  await expect(lineOf(app, "static int debug")).toContainText("debug holds: 0");

  await app.page.locator(".picker").click();
  await app.dialog.getByRole("searchbox").fill("divisor.c:13");
  await page.keyboard.press("Enter");
  await expect(app.panel("Why")).toContainText(/@shift.*store in @set_shift/s);
  await expect(lineOf(app, "t[i] / shift")).toHaveClass(/line-selected/);

  const opened = new Playground(await freshPage());
  await opened.page.route("**/clang/**", (route) => route.abort());
  await opened.visit(await app.shared());
  await expect(lineOf(opened, "t[i] / shift")).toContainText("division: survives");
  await expect(opened.panel("Why")).toContainText("@set_shift");

  await choose(app, { "other-pass.c": read("tests/cli/programs/other-pass.c") });
  await expect(lineOf(app, "boom(void)")).toBeVisible();
  await app.button("Compile").click();
  await expect(lineOf(app, "i >= n")).toContainText("branch: goes later", SLOW);
  const surviving = (await app.show("Overview")).getByRole("row").filter({ hasText: "survives" });
  // That is the loop's own test. The checks are on lines 2, 4, 5 and 6.
  await expect(surviving).toHaveText([/other-pass\.c:3/]);
});

test("errors stand at their lines, and once clang is there the IR follows the source", async ({ app, page }) => {
  test.slow();
  await app.visit();
  await app.paste('int f(void) {\n  const char *é = "é"; return missing;\n}\n');
  await app.button("Compile it as C").click();
  await app.button("Download and compile").click();
  await expect(code(app).locator(".underline-error")).toHaveText("missing", SLOW);
  await expect(page.getByRole("list", { name: "The compiler’s messages" })).toContainText(
    /2:31.*undeclared identifier/,
  );

  await type(app, "static int limit = LIMIT;\nint f(void) { return limit; }\n");
  await page.getByRole("textbox", { name: "Flags" }).fill("'-DLIMIT=3 + 4'");
  await expect(lineOf(app, "static int limit")).toContainText("limit holds: 7", SLOW);
  await expect(page.getByRole("list", { name: "The compiler’s messages" })).toBeHidden();

  await page.getByRole("textbox", { name: "Flags" }).fill("-fno-such-flag");
  await expect(page.getByText("unknown argument: '-fno-such-flag'")).toBeVisible(SLOW);
  await expect(page.getByText("The results are not of this source yet.")).toBeVisible();

  await page.getByRole("textbox", { name: "Flags" }).fill("");
  await page.getByLabel("Language").selectOption("C++");
  await type(app, "template <int N> static int get() { return N; }\nint f() {\n  int n = get<5>();\n  return n;\n}\n");
  await expect(lineOf(app, "int n =")).toContainText("n: 5", SLOW);
  await page.getByLabel("Optimization").selectOption("-O0");
  await expect(page.getByText("This looks like unoptimized code")).toBeVisible(SLOW);
});

test("the download shows its progress, and can be cancelled", async ({ app, page, context }) => {
  await context.route("**/llvm.core.wasm", () => undefined);
  await app.visit("./?example=goes-anyway");
  await app.button("Compile").click();
  await app.button("Download and compile").click();
  // The headers arrive, and the compiler itself is held back.
  await expect(page.getByRole("progressbar", { name: "Download of clang" })).toHaveAttribute("value", /^0\.2/);
  await app.button("Cancel").click();
  await expect(page.getByRole("progressbar")).toBeHidden();
  await expect.poll(() => page.workers().filter((worker) => worker.url().includes("clang"))).toEqual([]);
  await expect(app.button("Compile")).toHaveAttribute("aria-disabled", "false");
});

test("the lessons' IR is what the page's clang makes of their source, and their advice works", async ({ app }) => {
  test.slow();
  const input = async (): Promise<string> => {
    await app.press("Export");
    const row = app.dialog.getByRole("listitem").filter({ hasText: "The input" });
    const text = String(await app.download(row.getByRole("button", { name: "Download" })));
    await app.press("Close");
    return text;
  };
  const lesson = (name: string): string => read(`www/examples/${name}.ll`).replace(/\n;; [^]*/, "");
  await app.visit("./?example=goes-anyway");
  await compile(app, "sums.ll");
  expect(await input()).toBe(lesson("goes-anyway"));

  await app.press("Examples");
  await app.press(/Why is this check still here/);
  await app.button("Compile").click();
  await expect(app.page.locator(".file-name")).toHaveText("ring.ll", SLOW);
  await app.idle();
  expect(await input()).toBe(lesson("why-still-here"));
  await type(app, read("www/examples/ring.c").replace(/void resize.*/, ""));
  await expect(code(app).getByText("bounds check: folded")).toHaveCount(2, SLOW);
});

test("a compile leaves the user's own IR in a draft", async ({ app }) => {
  test.slow();
  await app.visit();
  await app.paste(folding(42));
  await app.press("Source");
  await type(app, "int one(void) { return 1; }");
  await compile(app, "main.ll");
  await app.press("Back to the draft");
  await expect(app.line("add i32 41, 1")).toBeVisible();
});

test("typed source survives a reload, however long, and so does one that another file replaces", async ({
  app,
  page,
}) => {
  await app.visit();
  await app.press("Source");
  await type(app, "int typed;");
  await expect(page.locator(".program-name")).toHaveText("main.c");
  await page.waitForFunction(() => Object.values(localStorage).some((it) => String(it).includes("int typed")));
  await type(app, "int typed_again;");
  await page.reload();
  await expect(code(app)).toHaveText("int typed_again;");

  await choose(app, { "long.c": `int first;\n${"// more\n".repeat(40_000)}` });
  await page.waitForFunction(() => Object.values(localStorage).some((it) => String(it).includes('"program":true')));
  await app.press("Back to the draft");
  await expect(code(app)).toHaveText("int typed_again;");
  await page.goBack();
  await page.reload();
  await expect(lineOf(app, "int first")).toBeVisible();
});

test("an edit unlinks the lines until it is undone", async ({ app, page }) => {
  await app.visit("./?example=why-still-here&step=end");
  await expect(lineOf(app, "% slots")).toContainText("i: in [0, 16)");
  await code(app).press("ControlOrMeta+Home");
  await page.keyboard.press("Enter");
  await expect(page.getByText("The results are not of this source yet.")).toBeVisible();
  await expect(code(app).locator(".note")).toHaveCount(0);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(lineOf(app, "% slots")).toContainText("i: in [0, 16)");
});

const RUST = `// <b>größe</b>
#[inline(never)]
pub fn peek(slots: &[u8; 8], head: usize) -> u8 {
    let at = head % 9;
    slots[at]
}
`;

withFolder(
  "a Rust file beside its IR is linked both ways, in any order and as editors save it",
  async ({ page, folder }) => {
    await writeFiles(folder, { "ring.rs": RUST });
    const flags = ["--crate-type=lib", "-O", "-g", "--emit=llvm-ir", "-o", "-", "ring.rs"];
    const ir = execFileSync("rustc", flags, { cwd: folder });
    const app = await new Playground(page).visit();
    const expectLinked = async (): Promise<void> => {
      await expect(lineOf(app, "let at")).toContainText("at: in [0, 9)");
      await expect(lineOf(app, "größe")).toHaveText("// <b>größe</b>");
      await expect(page.getByText("lines may be off")).toBeHidden();
    };

    await choose(app, { "ring.rs": RUST });
    await expect(page.getByText("No lines are linked")).toBeVisible();
    await app.open("ring.ll", ir);
    await expectLinked();
    await expect(app.button("Compile")).toBeHidden();

    await lineOf(app, "slots[at]").getByText("bounds check: remains").click();
    await expect(app.source.locator(".line-selected")).toContainText("icmp");
    await app.source.locator(".cm-line", { hasText: "urem" }).locator(".note").click();
    await expect(lineOf(app, "let at")).toHaveClass(/line-selected/);

    const windows = `\uFEFF${RUST.replaceAll("\n", "\r\n")}`;
    for (const saved of [windows, Buffer.from(windows, "utf16le")]) {
      await app.press("Close the source file");
      await choose(app, { "ring.rs": saved, "ring.ll": ir });
      await expectLinked();
    }
    await choose(app, { "ring.rs": `\n${RUST}` });
    await expect(page.getByText("another checksum for ring.rs, so its lines may be off")).toBeVisible();
  },
);
