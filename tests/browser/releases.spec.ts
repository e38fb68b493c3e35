// Which release of LLVM answers, and how a user sees and changes that.
import { readFileSync } from "node:fs";
import { expect, folding, Playground, test } from "./playground.ts";

/** LLVM 22 and 23 print the sum differently. */
const TENTHS = "define float @f() {\n  %sum = fadd float 0x3FB99999A0000000, 0.0\n  ret float %sum\n}\n";
const picked = (app: Playground) => app.page.getByRole("combobox", { name: "LLVM" }).locator("option:checked");

test("the picker shows the release that answers, and a link keeps the choice", async ({ app, page, freshPage }) => {
  await app.visit("./?view=sccp");
  await app.open("case.ll", TENTHS);
  await expect(picked(app)).toHaveText("22 (auto)");
  await expect(app.note("%sum =")).toContainText("0x3FB99999A0000000");

  await page.getByRole("combobox", { name: "LLVM" }).selectOption("23");
  await expect(app.note("%sum =")).toContainText("1.000000e-01");

  const other = await new Playground(await freshPage()).visit(await app.shared());
  await expect(picked(other)).toHaveText("23");
  await expect(other.note("%sum =")).toContainText("1.000000e-01");
});

test("the input decides the release, unless the address does", async ({ app, page }) => {
  await app.visit("./?example=tour&llvm=23");
  await expect(picked(app)).toHaveText("23");

  await app.open("bytes.ll", "define b8 @f(b8 %x) {\n  ret b8 %x\n}\n");
  await expect(picked(app)).toHaveText("23 (auto)");

  await app.open("old.ll", `${folding(42)}!llvm.ident = !{!0}\n!0 = !{!"clang version 18.1.3"}\n`);
  await expect(picked(app)).toHaveText("22 (auto)");
  await expect(page.getByText("by LLVM 18; these are LLVM 22's results")).toBeVisible();
});

test("a draft of the first format means LLVM 22", async ({ app, page }) => {
  const record = readFileSync("tests/browser/drafts/v1.json", "utf8");
  await page.addInitScript((stored) => {
    localStorage.setItem("irscope.draft.kept", stored);
  }, record);
  await app.visit();
  await app.opened("kept.ll");
  await expect(picked(app)).toHaveText("22");
});
