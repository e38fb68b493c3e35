// Each view, stepped in both directions, with the values that it shows.
import { execFileSync } from "node:child_process";
import { llvm } from "./harness.ts";
import { expect, expectRows, type Playground, test } from "./playground.ts";

async function start(app: Playground, view: string, text: string): Promise<void> {
  await app.visit(`./?view=${view}`);
  await app.open("case.ll", text);
  await app.seek(0);
}

const SUM = `@total = global i32 5
define i32 @add(i32 %a) {
entry:
  %sum = add i32 %a, 9
  ret i32 %sum
}`;

test("value IDs fill the tables and appear in the source", async ({ app }) => {
  await start(app, "ids", SUM);
  const values = app.panel("Values");
  await expectRows(values, []);
  await app.forwardTo(/^@add gets/);
  await expectRows(values, ["0 | ptr @total | variable", "1 | ptr @add | function"]);
  await app.forwardTo(/^%sum gets/);
  await expect(app.note("%sum =")).toHaveText("ID 5");
  await expectRows(values, [/@total/, /@add/, /^2 \| i32 5/, /^3 \| i32 %a/, /^4 \| i32 9/, /^5 \| i32 %sum/]);
  await expectRows(app.panel("Types"), ["0 | ptr", "1 | i32", "2 | i32 (i32)", "3 | metadata", "4 | void"]);
  await app.move(-1);
  await expect(app.note("%sum =")).toBeHidden();
  await expect(values).not.toContainText("%sum");
});

test("a table can be searched and saved", async ({ app }) => {
  await start(app, "ids", SUM);
  await app.press("Last step");
  const values = app.panel("Values");
  await values.getByRole("searchbox").fill("%sum");
  await expectRows(values, [/^5 \| i32 %sum/]);
  expect(String(await app.download(values.getByRole("button", { name: "TSV" })))).toContain("5\ti32 %sum");
  const json = String(await app.download(values.getByRole("button", { name: "JSON" })));
  expect(JSON.parse(json)).toEqual([{ ID: "5", Value: "i32 %sum", Kind: "instruction", Function: "@add" }]);
});

test("the DXIL profile starts with i8*, and a comparison names the rule", async ({ app, page }) => {
  await start(app, "ids", SUM);
  await page.getByLabel("Profile").selectOption("DXIL");
  await app.idle();
  await app.seek(0);
  await app.move(1);
  await app.move(1);
  await expectRows(app.panel("Types"), ["0 | i8", "1 | typedptr(i8, 0)"]);
  await app.move(-1);
  await expectRows(app.panel("Types"), ["0 | i8"]);

  await page.getByLabel("Compare with").selectOption("LLVM 22");
  await app.idle();
  await app.press("Last step");
  const moved = (await app.show("Comparison")).getByRole("row", { name: /^ptr \d/ });
  await expect(moved.getByRole("gridcell")).toHaveText(["ptr", "2", "0", /leading i8\*/]);
  await expect(moved).toHaveAttribute("data-tone", "changed");
});

test("the LLVM 3.9 profile numbers typed pointers, and offers the others for opaque ones", async ({ app, page }) => {
  await start(app, "ids&profile=llvm3.9", "@g = global i32 0\ndefine i32* @f() {\n  ret i32* @g\n}");
  await app.move(1);
  await app.forwardTo(/^The type i32\*/);
  await expect(app.panel("Types").getByRole("row", { name: "1 i32*" })).toBeVisible();
  await app.press("First step");
  await expectRows(app.panel("Types"), []);

  await app.paste("define ptr @f(ptr %p) {\n  ret ptr %p\n}");
  await app.press("Use the LLVM 22 profile");
  await expect(page.getByLabel("Profile")).toHaveValue("LLVM 22");
  await expect(app.panel("Types").getByRole("row", { name: "0 ptr", exact: true })).toBeVisible();
});

test("metadata moves to the module when a second function uses it", async ({ app }) => {
  const user = (name: string, more = "") => `define void @${name}() {\n  ret void, !both !0${more}\n}\n`;
  await start(app, "metadata", `${user("f", ", !own !1")}${user("g")}!0 = !{}\n!1 = distinct !{}`);
  await app.forwardTo(/!0 moves/);
  await expect(app.note("!0 =")).toContainText("moved to module");
  await app.move(-1);
  await expect(app.note("!0 =")).toContainText("@f");
  await app.press("Last step");
  await expect(app.note("!0 =")).toContainText("ID 0");
  await expect(app.note("!1 =")).toHaveText("ID 1 · @f");
  await expectRows(await app.show("Groups"), [/Module/, /^0 .*!0 = .*from @f/, /@f/, /^1 .*!1 = .*distinct/]);
});

test("a use-list is drawn in both orders, with its shuffle", async ({ app, page }) => {
  await start(
    app,
    "uselist",
    `define i32 @f(i32 %x) {
  %a = add i32 %x, 1
  %b = mul i32 %x, %a
  %c = sub i32 %x, %b
  ret i32 %c
  uselistorder i32 %x, { 1, 2, 0 }
}`,
  );
  await app.forwardTo(/\{\d, \d, \d\}/);
  await expectRows(app.panel("Shuffles"), ["%x | {1, 2, 0} | @f"]);
  const order = (name: string) => page.getByRole("list", { name }).getByRole("listitem");
  await expect(order("Order that a reader would build")).toHaveText([/%c/, /%b/, /%a/]);
  await expect(order("Order in memory")).toHaveText([/%a/, /%c/, /%b/]);
  await app.move(-1);
  await expectRows(app.panel("Shuffles"), []);
});

const BRANCH = `define i32 @f(i32 %n) {
entry:
  %two = add i32 1, 1
  %yes = icmp eq i32 %two, 2
  br i1 %yes, label %live, label %never
never:
  ret i32 0
live:
  %sum = add i32 %n, %two
  ret i32 %sum
}`;

test("SCCP shows states, the worklist and dead blocks", async ({ app }) => {
  await start(app, "sccp", BRANCH);
  await app.forwardTo(/^%yes/);
  await expect(app.note("%two =")).toHaveText("2");
  await expect(app.note("%yes =")).toHaveText("true");
  await app.move(-1);
  await expect(app.note("%yes =")).not.toHaveText("true");
  await app.forwardTo(/becomes feasible/);
  await expectRows(app.panel("Block worklist"), [/%live/]);
  await app.press("Last step");
  await expect(app.note("%sum =")).toHaveText("overdefined");
  await expect(app.note("never:")).toHaveText("dead");
  await expect(app.line("ret i32 0")).toHaveClass(/line-dead/);
  await expectRows(app.panel("Block worklist"), []);
});

test("a click says why, each cause leads to its step, and a pin answers 'what if'", async ({ app, page }) => {
  await start(app, "sccp", BRANCH);
  await app.press("Last step");
  await app.note("%sum =").click();
  const root = app.panel("Why").getByRole("listitem").last();
  await expect(root).toContainText(/%n.*argument/);
  const step = root.getByRole("link", { name: /^step/ });
  const number = Number((await step.innerText()).replace("step ", ""));
  await step.click();
  await app.expectStep(number);
  await app.press("Next step that touches it");
  await expect(app.sentence).toContainText("%sum");

  await app.press("Last step");
  await root.getByRole("link", { name: "%n" }).first().click();
  await app.press("Pin to a value");
  await app.dialog.getByRole("textbox").fill("-3");
  await page.keyboard.press("Enter");
  await expect(app.note("%sum =")).toHaveText("-1");
  await expect((await app.show("Changed by pins")).getByRole("row", { name: /%sum.*overdefined.*-1/ })).toBeVisible();
  await page.getByRole("checkbox", { name: "Unsigned" }).check();
  await expect(app.note("%sum =")).toHaveText("4294967295");
  await app.press("@f:%n=-3");
  await expect(app.note("%sum =")).toHaveText("overdefined");
});

test("the rewrite is a diff, and it and a reproducer download as valid IR", async ({ app }) => {
  await start(app, "sccp", BRANCH);
  await app.press("Last step");
  const diff = await app.show("Rewrite");
  await expect(diff.locator("[data-tone=added]", { hasText: "%sum" })).toContainText("add i32 %n, 2");
  await app.press("Export");
  const saved = async (label: RegExp) => {
    const button = app.dialog
      .getByRole("listitem")
      .filter({ hasText: label })
      .getByRole("button", { name: "Download" });
    const input = await app.download(button);
    execFileSync(llvm("llvm-as"), ["-disable-output"], { input });
    return String(input);
  };
  expect(await saved(/after the pass/)).not.toContain("never:");
  expect(await saved(/Reproducer/)).toContain("; RUN: opt");
});

test("IPSCCP follows a step into the callee and back", async ({ app, page }) => {
  await start(
    app,
    "ipsccp",
    `define i32 @main() {
  %got = call i32 @twice(i32 21)
  ret i32 %got
}
define internal i32 @twice(i32 %x) {
  %double = mul i32 %x, 2
  ret i32 %double
}`,
  );
  await app.forwardTo(/^%double/);
  await expect(page.locator(".picker")).toHaveText("@twice");
  await expect(app.note("%double =")).toHaveText("42");
  await app.forwardTo(/^%got/);
  await expect(page.locator(".picker")).toHaveText("@main");
  await expect(app.note("%got =")).toHaveText("42");
  await app.move(-1);
  await expect(app.note("%got =")).not.toHaveText("42");
});

test("one click makes -O0 output foldable, and leaves a way back", async ({ app }) => {
  await start(
    app,
    "sccp",
    `define i32 @f() noinline optnone {
  %slot = alloca i32
  store i32 41, ptr %slot
  %old = load i32, ptr %slot
  %answer = add i32 %old, 1
  ret i32 %answer
}`,
  );
  await app.press("Drop optnone and promote the slots");
  await expect(app.note("%answer =")).toHaveText("42");
  await app.press("Back to the draft");
  await expect(app.line("alloca")).toBeVisible();
});

test("BoolRetToInt widens a phi step by step, to the width that was chosen", async ({ app }) => {
  await start(
    app,
    "bool-to-int",
    `define i1 @f(i1 %c) {
entry:
  br i1 %c, label %yes, label %done
yes:
  br label %done
done:
  %flag = phi i1 [ false, %entry ], [ true, %yes ]
  ret i1 %flag
}`,
  );
  await app.forwardTo(/%flag gets a twin/);
  await expect(app.note("%flag =")).toHaveText("widened to i64");
  await app.move(-1);
  await expect(app.note("%flag =")).toHaveText("promotable");
  await app.press("Last step");
  await app.press("Run as 32-bit");
  const added = (await app.show("Before and after")).locator("[data-tone=added]");
  await expect(added).toContainText([/phi i32 \[ 0, %entry \], \[ 1, %yes \]/, /trunc i32/]);
});

test("the timeline plays to the end, skips by phase and runs to a line", async ({ app, page }) => {
  await start(app, "sccp", BRANCH);
  await page.locator(".cm-gutterElement", { hasText: /^4$/ }).click();
  await expect(app.sentence).toContainText(/^%yes/);
  const phase = await page.locator(".phase").innerText();
  await app.press("Next phase");
  await expect(page.locator(".phase")).not.toHaveText(phase);

  await app.seek(0);
  await page.getByLabel("Speed").selectOption("50×");
  await app.press("Play");
  await app.expectStep(await app.steps());
  await expect(app.button("Play")).toBeVisible();
});
