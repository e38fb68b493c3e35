// Bitcode in the page: a file from clang goes in, and one for llvm-dis comes out.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { llvm } from "./harness.ts";
import { expect, expectRows, test } from "./playground.ts";

const SOURCE = "int mix(int a, int b) { int sum = a + b; return (sum >> 3) ^ sum; }";

function compiled(input = SOURCE, output = "-emit-llvm"): Buffer {
  const flags = ["-x", "c", "-O1", "-fno-discard-value-names", "-c", output, "-o", "-", "-"];
  return execFileSync(llvm("clang"), flags, { input });
}

test.beforeEach(({ app }) => app.visit());

test("a dropped file is decoded, an operand leads to its value, and llvm-dis reads the download", async ({ app }) => {
  await app.drop("mix.bc", compiled());
  await app.view("Bitcode");
  await app.line("%xor = xor").click({ position: { x: 32, y: 10 } });

  const record = app.panel("INST_BINOP");
  await expectRows(record, [
    /^abbreviation \| fixed5 \| 5 \| 8 /,
    /^code .* INST_BINOP$/,
    /^left \| vbr6 \| 6 \| 1 \| relative 1 = value \d+ = %shr$/,
    /^right \| vbr6 \| 6 \| 2 \| relative 2 = value \d+ = %add$/,
    "opcode | fixed4 | 4 | 12 | xor",
  ]);
  await record.getByText("%add").click();
  await expect(app.selection).toContainText("%add");
  await expect(record).toContainText(/Defines value \d+ = %add/);
  await expect(record).toContainText("nsw");

  await app.press("Export");
  const file = await app.download(app.dialog.getByRole("listitem").filter({ hasText: "Bitcode" }).getByRole("button"));
  expect(String(execFileSync(llvm("llvm-dis"), { input: file }))).toContain("%xor = xor i32 %shr, %add");
});

test("a file is compared with LLVM's encoding", async ({ app }) => {
  await app.drop("mix.bc", execFileSync(llvm("llvm-as"), ["-o", "-"], { input: "@g = global i32 1" }));
  await app.view("Bitcode");
  await expect(await app.show("Compare with LLVM")).toContainText("Every record is as LLVM 22 writes it.");
});

test("a cut file is shown as far as it goes", async ({ app, page }) => {
  await app.view("Bitcode");
  await app.drop("cut.bc", compiled().subarray(0, 1000));
  await expect(page.locator(".notice").first()).toContainText(/cannot be read at bit \d+.* expected .* the file ends/);
  await expect(app.panel("Records")).toContainText("unreadable");
});

test("two files stand side by side", async ({ app, page }) => {
  await app.drop("mix.bc", compiled());
  await app.view("Bitcode");
  await expect(await app.show("Differences")).toContainText(/Content\s*0 differences/);

  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Compare with a file" }).click();
  const buffer = compiled(SOURCE.replace("^", "|"));
  await (await chooser).setFiles({ name: "or.bc", mimeType: "application/octet-stream", buffer });
  await app.panel("Differences").getByText("%xor = xor").click();
  const entries = await app.show("Side by side");
  await expect(entries).toContainText("or.bc");
  await expect(entries.getByRole("row").filter({ hasText: "INST_BINOP" }).filter({ hasText: "content" })).toContainText(
    /xor.*or/,
  );
  await expect(app.panel("Both entries")).toContainText(/opcode: xor.*opcode: or/);

  await app.press("Compare with LLVM’s encoding");
  await expect(entries).toContainText("Content: 0.");
});

test("the modules of a file are listed and chosen", async ({ app, page }) => {
  const [first, second] = [test.info().outputPath("mix.bc"), test.info().outputPath("other.bc")];
  writeFileSync(first, compiled());
  writeFileSync(second, compiled("int other(void) { return 7; }"));
  await app.drop("two.bc", execFileSync(llvm("llvm-cat"), [first, second, "-o", "-"]));
  await expect(app.line("@mix(")).toBeVisible();
  await expect(page.locator(".notice").first()).toContainText("holds 2 modules");
  await page.getByLabel("Module", { exact: true }).selectOption({ index: 1 });
  await expect(app.line("@other(")).toBeVisible();
});

test("the IDs are at first those of the file", async ({ app, page }) => {
  const keep = page.getByLabel("Use-list order");
  await app.view("Value IDs");
  await app.drop("lto.bc", compiled("int f(int a) { return (a * 9 + 5) * (a ^ 5) + 5; }", "-flto"));
  await expect(keep).not.toBeChecked();
  await keep.click();
  await expect(page.locator(".notice")).toContainText("it was written without use-list order");
  await app.press("Show the file’s IDs");
  await expect(keep).not.toBeChecked();

  await app.open("text.ll", "@g = global i32 1");
  await expect(keep).toBeChecked();
});
