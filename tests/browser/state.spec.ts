// What names a part of an input goes with that input, and no file is made of another one.
import { expect, folding, many, test, type Playground } from "./playground.ts";

const DOUBLING = "define i32 @twice(i32 %n) {\n  %sum = add i32 %n, %n\n  ret i32 %sum\n}\n";

const entry = (app: Playground, label: RegExp) => app.dialog.getByRole("listitem").filter({ hasText: label });

async function traceOnly(app: Playground): Promise<void> {
  await app.page.locator(".picker").click();
  await app.dialog.getByLabel("Trace only it").check();
  await app.page.keyboard.press("Escape");
  await expect(app.button(/^only @/)).toBeVisible();
  await app.idle();
}

test("pins, the traced function and the step stay through an edit, and go with a paste", async ({ app, page }) => {
  await app.visit("./?view=sccp");
  await app.paste(DOUBLING);
  await app.pin("%n", "-0x10");
  await expect(app.note("%sum =")).toHaveText("-32");
  await traceOnly(app);
  await app.annotate("an edit");
  await expect(page.locator(".chip")).toHaveCount(2);
  await app.seek(1);

  await app.paste(folding(42));
  await expect(app.note("%answer =")).toHaveText("42");
  await expect(page.locator(".chip")).toHaveCount(0);
});

test("a pasted log does not take the dump's number of the one before", async ({ app, page }) => {
  const log = (...answers: number[]) => answers.map((it) => `; *** IR Dump After P on f ***\n${folding(it)}`).join("");
  await app.visit();
  await app.paste(log(1, 2, 3));
  await page.getByLabel("Pass dump").selectOption({ index: 3 });
  await app.paste(log(4, 5));
  await expect(page.getByRole("list", { name: "Problems in the source" })).toContainText("2 dumps; choose one");
});

test("a mistyped pin stays in its dialog, and the earlier one holds", async ({ app }) => {
  await app.visit("./?view=sccp");
  await app.paste(DOUBLING);
  await app.pin("%n", "1e3");
  await expect(app.note("%sum =")).toHaveText("2000");
  await app.pin("%n", "seven");
  await expect(app.dialog.getByRole("alert")).toContainText("expected an integer");
  await app.press("Close");
  await expect(app.note("%sum =")).toHaveText("2000");
});

test("Export gives the whole module after the pass, and none while the text has errors", async ({ app, page }) => {
  await app.visit("./?view=sccp");
  await app.paste(many(2));
  await traceOnly(app);
  await app.press("Export");
  const after = String(await app.download(entry(app, /after the pass/).getByRole("button", { name: "Download" })));
  expect(after).toMatch(/ret i32 1\b.*ret i32 2\b/s);
  await app.press("Close");

  await app.show("Rewrite");
  await app.source.press("ControlOrMeta+End");
  await page.keyboard.insertText("oops");
  await app.idle();
  await app.press("Download");
  await expect(app.toast).toContainText("has errors");
  await app.press("Export");
  await expect(app.dialog).toContainText("has errors");
  await expect(app.dialog.locator(".entry-title")).toHaveText(["The input, as it is"]);
});

test("a lesson that is traced in part does not warn of its own notes", async ({ app, page }) => {
  await app.visit("./?example=across-calls");
  const all = await app.steps();
  await traceOnly(app);
  expect(await app.steps()).toBeLessThan(all);
  await expect(page.getByText("No step matches")).toHaveCount(0);
});

test("a double click promotes once", async ({ app }) => {
  await app.visit("./?example=clang-unoptimized");
  await app.button("Drop optnone and promote the slots").dblclick();
  await app.opened("clang-unoptimized.new.ll");
  await app.press("Drafts");
  await expect(app.dialog.locator(".entry-title")).toHaveText(["clang-unoptimized.new.ll"]);
});

test("Copy hands the clipboard its content within the click", async ({ app, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.addInitScript(() => {
    // As Safari does. A click's own task has not ended before the timer fires.
    let clicking = false;
    addEventListener("click", () => ((clicking = true), setTimeout(() => (clicking = false))), true);
    const write = navigator.clipboard.write.bind(navigator.clipboard);
    navigator.clipboard.writeText = () => Promise.reject(new Error("not now"));
    navigator.clipboard.write = (items) => (clicking ? write(items) : Promise.reject(new Error("not now")));
  });
  await app.visit("./?view=sccp");
  await app.paste(folding(42));
  await app.press("Export");
  await entry(app, /after the pass/)
    .getByRole("button", { name: "Copy" })
    .click();
  await expect(app.dialog.getByRole("status")).toContainText("Copied");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("ret i32 42");
});
