// A selection means one thing, however it is made.
import { expect, folding, many, Playground, test } from "./playground.ts";

const selected = (app: Playground) => app.selection.getByRole("heading", { level: 2 });

test("a tap selects what is under the finger", async ({ freshPage }) => {
  const app = await new Playground(await freshPage({ hasTouch: true })).visit("./?example=widening");
  for (const name of ["%i", "%next", "%more"]) {
    await app.line(`${name} = `).tap({ position: { x: 30, y: 10 } });
    await expect(selected(app)).toHaveText(name);
  }
});

test("a constant that two functions use keeps to the function that it was clicked in", async ({ app, page }) => {
  await app.visit("./?view=bitcode");
  await app.paste(`define i32 @f(i32 %a) {\n  %x = add i32 %a, 77\n  ret i32 %x\n}
define i32 @g(i32 %a, i32 %b) {\n  %y = add i32 %a, 77\n  ret i32 %y\n}\n`);
  await app.line("%y = ").click({ position: { x: 30, y: 10 } });
  await app.panel("INST_BINOP").getByRole("link", { name: "i32 77" }).click();
  await expect(app.selection).toContainText("Defines value 4 = i32 77");

  await app.view("Value IDs");
  await app.line("%x = ").click({ position: { x: 30, y: 10 } });
  await expect(page.locator(".picker")).toHaveText("@f");
  await app.panel("Values").getByText("i32 77").click();
  await expect(app.selection.locator(".badge")).toHaveText("ID 3");
  await expect(page.locator(".picker")).toHaveText("@f");
});

test("in the picker, Enter opens the function of exactly that name", async ({ app, page }) => {
  await app.visit();
  await app.paste(folding(1).replace("@f", "@mallocMutex") + folding(2).replace("@f", "@malloc"));
  await page.locator(".picker").click();
  await app.dialog.getByRole("searchbox").fill("free");
  await expect(app.dialog.getByText("Nothing is called free.")).toBeVisible();
  await app.dialog.getByRole("searchbox").fill("malloc");
  await page.keyboard.press("Enter");
  await expect(page.locator(".picker")).toHaveText("@malloc");
});

test("the editor goes to the pass dump that is chosen", async ({ app, page }) => {
  const dump = (answer: number) => `; *** IR Dump After Pass${answer} on f ***\n${folding(answer)}${";\n".repeat(90)}`;
  await app.visit();
  await app.paste(dump(10) + dump(20) + dump(30));
  for (const index of [2, 1, 3]) {
    await page.getByLabel("Pass dump").selectOption({ index });
    await expect(app.note(`add i32 ${index * 10 - 1}, 1`)).toBeInViewport();
  }
});

test("a search finds rows of other functions, says when there are none, and hides no selection", async ({ app }) => {
  await app.visit("./?view=sccp");
  await app.paste(many(3));
  const values = await app.show("Values");
  await values.getByRole("searchbox").fill("nothing");
  await expect(values.getByText("No row matches.")).toBeVisible();
  await values.getByRole("searchbox").fill("%v1");
  await values.getByRole("link", { name: "%v1" }).click();
  await expect(app.page.locator(".picker")).toHaveText("@f1");

  await app.view("Bitcode");
  const records = app.panel("Records");
  await records.getByRole("searchbox").fill("INST_RET");
  await records.getByRole("link", { name: "%v2" }).click();
  await expect(records.getByRole("row", { selected: true })).toContainText("%v2 = INST_BINOP");
  await expect(records.getByRole("searchbox")).toHaveValue("");
});
