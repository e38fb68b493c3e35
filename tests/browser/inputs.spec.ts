// Input as people bring it: typed, pasted, opened, broken, huge or hostile.
import { expect, folding, many, test } from "./playground.ts";

test.beforeEach(({ app }) => app.visit());

test("results follow the text, and errors leave the last good one, marked as stale", async ({ app, page }) => {
  await app.paste(folding(42));
  await expect(app.note("%answer =")).toHaveText("42");
  await app.paste(folding(42).replace("add", "plus"));
  await expect(page.locator(".underline-error")).toHaveText("plus");
  await expect(page.locator(".problem")).toBeVisible();
  await expect(page.getByRole("list", { name: "Problems in the source" })).toContainText("2:13");
  await expect(page.getByText("this is the last good result")).toBeVisible();
  expect(await app.steps()).toBeGreaterThan(0);

  await app.paste(folding(7));
  await expect(app.note("%answer =")).toHaveText("7");
  await expect(page.getByText("this is the last good result")).toBeHidden();
  await expect(page.locator(".problem")).toBeHidden();
});

test("a file with errors does not show the result of the file before it", async ({ app, page }) => {
  await app.open("hello.ll", '#include <stdio.h>\nint main(void) { puts("hello"); }\n');
  await expect(page.locator(".notice")).toContainText("-emit-llvm");
  expect(await app.steps()).toBe(0);
});

test("UTF-16 with CRLF is shown as text", async ({ app }) => {
  await app.drop("windows.ll", Buffer.from(`\ufeff${folding(42).replaceAll("\n", "\r\n")}`, "utf16le"));
  await expect(app.note("%answer = add i32 41, 1")).toHaveText("42");
});

test("a paste is repaired with a warning, unless Strict is on", async ({ app, page }) => {
  await app.paste(`Look at this:\n\`\`\`llvm\n${folding(42)}\`\`\`\n`);
  await expect(app.note("%answer =")).toHaveText("42");
  await expect(page.locator(".notice")).toContainText("Warning:");
  await page.getByLabel("Strict").check();
  await expect(page.locator(".notice").first()).toContainText("Error:");
  await expect(app.line("Look at this:")).toBeVisible();
});

test("IR that is quoted, numbered and introduced is solved in place, and a loop's dump is named", async ({ app }) => {
  const lines = folding(42).trimEnd().split("\n");
  await app.paste(`You wrote:\n${lines.map((line, index) => `> ${index + 1}  ${line}\n`).join("")}`);
  await expect(app.note("> 2    %answer =")).toHaveText("42");
  await app.paste("; Preheader:\nentry:\n  br label %loop\n\n; Loop:\nloop:\n  br label %loop\n");
  await expect(app.page.locator(".problem")).toContainText("-print-module-scope");
});

test("one of several pass dumps can be picked", async ({ app, page }) => {
  const dump = (pass: string, answer: number) => `; *** IR Dump After ${pass} on f ***\n${folding(answer)}`;
  await app.paste(dump("SROAPass", 42) + dump("GVNPass", 7));
  await page.getByLabel("Pass dump").selectOption({ index: 2 });
  await expect(app.note("add i32 6, 1")).toHaveText("7");
  await page.getByLabel("Pass dump").selectOption({ index: 1 });
  await expect(app.note("add i32 41, 1")).toHaveText("42");
  await expect(app.note("add i32 6, 1")).toBeHidden();
});

test("the debug filter hides debug info and keeps !range", async ({ app, page }) => {
  await app.paste(`define i8 @f(ptr %p) !dbg !3 {
  %v = load i8, ptr %p, !dbg !5, !range !6
  ret i8 %v
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !4, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 1, scope: !3)
!6 = !{i8 0, i8 2}`);
  await page.getByLabel("Hide debug info").check();
  await expect(app.source).not.toContainText(/!DI|!dbg/);
  await expect(app.source).toContainText("!6 = !{i8 0, i8 2}");
  await expect(app.note("load i8, ptr %p, !range !6")).toContainText("[0, 2)");
  await page.getByLabel("Hide debug info").uncheck();
  await expect(app.source).toContainText("!DILocation");
});

test("a file over the limit is refused, and the text stays", async ({ app, page }) => {
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(64 * 2 ** 20 + 1)], "huge.ll"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  });
  await expect(app.toast).toContainText("limit of 64 MB");
  await app.opened("tour.ll");
});

test("a long run shows progress, and ends at Cancel or at an edit", async ({ app, page }) => {
  const stall = () =>
    app.engine().evaluate(() => {
      // The next input keeps the worker busy for good.
      TextEncoder.prototype.encode = () => {
        for (;;);
      };
    });
  const type = async (text: string) => {
    await app.source.press("ControlOrMeta+a");
    await page.keyboard.insertText(text);
    await expect(page.getByRole("progressbar")).toBeVisible();
  };
  await stall();
  await type(folding(42));
  await app.press("Cancel");
  await expect(page.getByRole("alert")).toContainText("cancelled");
  await app.press("Run again");
  await expect(app.note("%answer =")).toHaveText("42");

  await stall();
  await type(folding(43));
  await app.paste(folding(44));
  await expect(app.note("%answer =")).toHaveText("44");
});

test("opening a large file shows the share of the work that is done", async ({ app, page }) => {
  await app.engine().evaluate(() => {
    // Every report is due, and the worker stops for good at the first that is past a fifth.
    let now = performance.now();
    performance.now = () => (now += 1000);
    const post = postMessage.bind(self);
    self.postMessage = (reply: { progress?: { percent: number } }) => {
      post(reply);
      while ((reply.progress?.percent ?? 0) >= 20);
    };
  });
  const file = { name: "large.ll", mimeType: "text/plain", buffer: Buffer.from(many(5000)) };
  await page.locator("input[type=file]").setInputFiles(file);
  await expect(page.getByRole("progressbar")).toHaveJSProperty("position", 0.2);
  await expect(page.locator(".progress")).toContainText(/Parsing\s*20%/);
  await app.press("Cancel");
  await app.press("Run again");
  await expect(page.getByRole("progressbar")).toBeHidden();
  await expect(app.note("%v1 =")).toHaveText("2");
});

test("a large module is drawn by window, and the picker finds demangled names", async ({ app, page }) => {
  await app.open("large.ll", many(5000) + folding(42).replace("@f", "@_ZN5shape4areaEv"));
  await page.locator(".picker").click();
  await app.dialog.getByRole("searchbox").fill("shape::area");
  await expect(app.dialog.locator(".entry-title")).toHaveText(["shape::area()"]);
  await page.keyboard.press("Enter");
  await expect(app.note("%answer =")).toHaveText("42");
  await app.view("Value IDs");
  expect(await page.locator(".cm-line, [role=row]").count()).toBeLessThan(400);

  const all = await app.steps();
  await page.locator(".picker").click();
  await app.dialog.getByLabel("Trace only it").check();
  await app.dialog.getByRole("searchbox").fill("f4321");
  await page.keyboard.press("Enter");
  await expect(app.button("only @f4321")).toBeVisible();
  await expect.poll(() => app.steps()).toBeLessThan(all / 2);
  await expect(app.line("%v4321 =")).toBeInViewport();
});

test("names, strings and comments are never markup", async ({ app, page }) => {
  const tag = "<img src=x onerror=alert(1)>";
  await app.paste(`; </pre></irscope-playground>${tag}
define i1 @"${tag}"(i1 %"${tag}a") {
"${tag}b":
  %"${tag}c" = xor i1 %"${tag}a", true
  ret i1 %"${tag}c", !note !0
}
!0 = !{!"${tag}"}`);
  for (const tab of await page.getByRole("navigation").getByRole("button").allInnerTexts()) {
    await app.view(tab);
    await app.line("= xor").click({ position: { x: 60, y: 10 } });
    await expect(app.selection.getByRole("heading", { level: 2 })).toContainText(tag);
    await expect(page.locator("img[src]")).toHaveCount(0);
  }
  const snippet = await app.shared("Embed as an element");
  expect(snippet).toContain("&lt;/pre&gt;&lt;/irscope-playground&gt;&lt;img");
  expect(snippet).not.toContain("<img");
});

test("the Content-Security-Policy stops inline script", async ({ page, watch }) => {
  watch.allow(/Content Security Policy/);
  await page.evaluate(() => {
    document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
  });
  await expect(page).toHaveTitle(/irscope/);
});
