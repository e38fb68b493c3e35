// Permalinks, as the page makes and opens them.
import { createHash } from "node:crypto";
import { expect, folding, Playground, test } from "./playground.ts";

test("a permalink restores source, view, options, step and selection in a fresh context", async ({
  app,
  freshPage,
}) => {
  await app.visit("./?view=ids");
  await app.paste(folding(42));
  await app.page.getByLabel("Profile").selectOption("DXIL");
  await app.page.getByLabel("Use-list order").uncheck();
  await app.idle();
  await app.seek(3);
  await app.line("%answer =").getByText("%answer").click();
  await expect(app.selection).toContainText("%answer");
  const sentence = await app.sentence.innerText();

  const other = await new Playground(await freshPage()).visit(await app.shared());
  await other.expectStep(3);
  await expect(other.sentence).toHaveText(sentence);
  await expect(other.line("%answer = add i32 41, 1")).toBeVisible();
  await expect(other.button("Value IDs")).toHaveAttribute("aria-pressed", "true");
  await expect(other.page.getByLabel("Profile")).toHaveValue("DXIL");
  await expect(other.page.getByLabel("Use-list order")).not.toBeChecked();
  await expect(other.selection).toContainText("%answer");
});

test("the dialog copies the link and gives both snippets", async ({ app, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.visit();
  const link = await app.shared();
  expect(await app.shared("Embed as an element")).toContain(`<irscope-playground permalink="${link}">`);
  expect(await app.shared("Embed as an iframe")).toContain(`<iframe src="${link.replace("#", "?embed=1#")}"`);
  await app.press("Share");
  await app.dialog.getByRole("group", { name: "Link" }).getByRole("button", { name: "Copy" }).click();
  await expect(app.dialog.getByRole("status")).toContainText("Copied");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(link);
});

test("a link that is cut, damaged or newer says so, and the draft opens", async ({ app, page }) => {
  await app.visit();
  const link = await app.shared();
  await app.paste(folding(42));
  const broken = {
    "cut short": link.slice(0, -40),
    damaged: link.replace(/#v1\..../, "#v1.AAA"),
    newer: link.replace("#v1", "#v999"),
  };
  for (const [words, address] of Object.entries(broken)) {
    await page.goto("about:blank");
    await app.visit(address);
    await expect(app.toast).toContainText(words);
    await expect(app.note("%answer =")).toHaveText("42");
  }
});

test("a link that is too long offers one function, or the file", async ({ app, freshPage }) => {
  const noise = Array.from({ length: 400 }, (_, index) => createHash("sha256").update(String(index)).digest("hex"));
  const text = folding(42) + noise.map((name) => `declare void @f${name}()\n`).join("");
  await app.visit();
  await app.open("long.ll", text);
  await app.press("Share");
  await expect(app.dialog).toContainText("too long");
  expect(String(await app.download(app.button("Download the file")))).toBe(text);

  await app.press("Keep only @f");
  await expect(app.dialog).toContainText("the function with what it needs");
  const link = await app.dialog.getByRole("textbox", { name: "Link" }).inputValue();
  expect(link.length).toBeLessThan(1000);
  const other = await new Playground(await freshPage()).visit(link);
  await expect(other.note("%answer =")).toHaveText("42");
  await expect(other.line("declare")).toHaveCount(0);
});

test("a link keeps the tab, the debug filter and a selected block, whatever follows it", async ({ app, freshPage }) => {
  await app.visit("./?example=relative-ids&step=3");
  await app.page.getByLabel("Hide debug info").check();
  await app.panel("Records").getByText("IDENTIFICATION_BLOCK").click();
  await expect(app.selection.getByRole("heading", { level: 2 })).toHaveText("#1");
  await app.show("Bits by block");

  const other = await new Playground(await freshPage()).visit(`${await app.shared()}%29*"`);
  await expect(other.panel("Bits by block")).toBeVisible();
  await expect(other.page.getByLabel("Hide debug info")).toBeChecked();
  await expect(other.selection.getByRole("heading", { level: 2 })).toHaveText("#1");
});

test("keeping one function says which results that changes", async ({ app }) => {
  const noise = Array.from({ length: 400 }, (_, index) => createHash("sha256").update(String(index)).digest("hex"));
  await app.visit("./?view=ipsccp");
  await app.open(
    "long.ll",
    `define internal i32 @f(i32 %n) {\n  ret i32 %n\n}\ndefine i32 @main() {\n  %r = call i32 @f(i32 7)\n  ret i32 %r\n}
${noise.map((name) => `declare void @f${name}()\n`).join("")}`,
  );
  await app.line("ret i32 %n").click({ position: { x: 32, y: 10 } });
  await expect(app.selection).toBeVisible();
  await app.press("Share");
  await app.press("Keep only @f");
  await expect(app.dialog).toContainText(/changes \d+ results?: %n has 7 here, and \w+ in the link/);
});

test("a permalink that is pasted into the editor opens, but not in a comment", async ({ app, page }) => {
  await app.visit("./?example=widening&step=5");
  const link = await app.shared();
  await app.paste(`${folding(42)}; see `);
  await page.keyboard.insertText(link);
  await expect(app.line("; see http")).toBeVisible();
  await app.paste(link);
  await app.opened("shared.ll");
  await app.expectStep(5);
});
