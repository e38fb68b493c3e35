// Bitcode in the page: a file from clang goes in, and one for llvm-dis comes out.
import { execFileSync } from "node:child_process";
import { llvm } from "./harness.ts";
import { expect, expectRows, test } from "./playground.ts";

const SOURCE = "int mix(int a, int b) { int sum = a + b; return (sum >> 3) ^ sum; }";

function compiled(): Buffer {
  const flags = ["-x", "c", "-O1", "-fno-discard-value-names", "-c", "-emit-llvm", "-o", "-", "-"];
  return execFileSync(llvm("clang"), flags, { input: SOURCE });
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
