import { expect, test } from "./playground.ts";

const MASKED = `define i1 @masked(i32 %x, i32 %y) {
entry:
  %small = icmp slt i32 %x, 100
  br i1 %small, label %then, label %else
then:
  %cleared = and i32 %x, -9
  %high = icmp eq i32 %cleared, 1024
  %sum = add i32 %y, %cleared
  ret i1 %high
else:
  ret i1 true
}
`;

const SHARED = `; A comment that undo brings back.
define i32 @square(i32 %n) {
  %result = mul i32 %n, %n
  ret i32 %result
}

define i32 @main() {
  %nine = call i32 @square(i32 3)
  ret i32 %nine
}
`;

test("a loss is named at its instruction, and the other causes unfold", async ({ app }) => {
  await app.visit("./?view=ipsccp");
  await app.open("case.ll", MASKED);
  await app.note("%high =").click();
  const why = app.panel("Why");
  await expect(why).toContainText(/Lost here.*%cleared is always in.*%high would be false/);
  await expect(why).not.toContainText("it is an argument");
  await why.getByText(/^%x in %then is in/).click();
  await expect(why).toContainText("it is an argument");
});

test("one click applies a remedy, and undo takes it back", async ({ app, page }) => {
  await app.visit("./?view=ipsccp");
  await app.open("case.ll", SHARED);
  await app.note("%result =").click();
  const remedy = app.panel("What would help").getByRole("listitem").first();
  await expect(remedy).toContainText(/Make @square internal.*%result becomes 9/);
  await remedy.getByRole("button", { name: "Apply" }).click();
  await expect(app.note("%result =")).toHaveText("9");
  await expect(app.panel("Why")).toContainText("it is passed 3");

  await page.getByRole("button", { name: "Undo" }).click();
  await expect(app.note("%result =")).toHaveText("overdefined");
  await expect(page.getByText("A comment that undo brings back")).toBeVisible();

  await remedy.getByRole("button", { name: "Apply" }).click();
  await expect(app.note("%result =")).toHaveText("9");
  await page.getByRole("textbox", { name: "LLVM IR source" }).focus();
  await page.keyboard.press("ControlOrMeta+z");
  await expect(app.note("%result =")).toHaveText("overdefined");
  await expect(remedy).toContainText("Make @square internal");
});

test("the reproducer of a selection keeps what it rests on", async ({ app }) => {
  await app.visit("./?example=tour");
  await app.press("Last step");
  await app.note("%result =").click();
  const text = String(await app.download(app.panel("Why").getByRole("button", { name: "Reproducer" })));
  expect(text).toContain("define internal i32 @scale");
  expect(text).toContain("; CHECK:   call void @use(i32 106)");
});
