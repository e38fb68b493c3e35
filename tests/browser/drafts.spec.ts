// Nothing that the user typed is lost.
import { readdirSync, readFileSync } from "node:fs";
import { expect, folding, many, Playground, test } from "./playground.ts";

test("a draft survives a reload, with its view and step", async ({ app, page }) => {
  await app.visit("./?example=tour");
  await app.paste(folding(42));
  await app.view("SCCP");
  await app.seek(1);
  await page.reload();
  await app.expectStep(1);
  await expect(app.button("SCCP")).toHaveAttribute("aria-pressed", "true");
  await app.press("Last step");
  await expect(app.note("%answer =")).toHaveText("42");
});

test("a draft too long for localStorage survives a reload", async ({ app, page }) => {
  await app.visit();
  await app.open("long.ll", `${folding(42)}${"; padding\n".repeat(600_000)}`);
  await app.source.focus();
  await page.keyboard.insertText("; mine\n");
  await expect.poll(() => page.evaluate(() => JSON.stringify(localStorage))).toContain('edited\\":true');
  await page.reload();
  await expect(app.line("; mine")).toBeVisible();
  await expect(app.note("%answer =")).toHaveText("42");
});

test("an example, a file and a link each leave a way back to the draft", async ({ app, page }) => {
  await app.visit();
  const link = await app.shared();
  await app.paste(folding(42));
  const covers = [
    async () => {
      await app.press("Examples");
      await app.press(/^A first tour/);
    },
    () => app.open("other.ll", folding(7)),
    () => page.goto(link),
  ];
  for (const cover of covers) {
    await cover();
    await expect(app.line("add i32 41, 1")).toBeHidden();
    await app.press("Back to the draft");
    await expect(app.note("%answer =")).toHaveText("42");
  }
});

test("editing what covers a draft starts another, and each can be deleted", async ({ app }) => {
  await app.visit();
  await app.paste(folding(42));
  await app.open("other.ll", folding(7));
  await app.annotate("mine");
  await app.press("Drafts");
  await expect(app.dialog.locator(".entry-title")).toHaveText(["other.ll", "untitled.ll"]);
  await app.press("Delete other.ll");
  await app.press("Delete for good");
  await expect(app.dialog.locator(".entry-title")).toHaveText(["untitled.ll"]);
  await app.press(/^untitled\.ll/);
  await expect(app.note("%answer =")).toHaveText("42");
});

test("two tabs do not overwrite each other", async ({ app, context }) => {
  await app.visit();
  await app.paste(folding(42));
  const second = await new Playground(await context.newPage()).visit();
  await expect(second.note("%answer =")).toHaveText("42");
  await second.paste(folding(7));
  await app.page.reload();
  await expect(app.note("%answer =")).toHaveText("42");
  await app.paste(folding(43));
  await second.page.reload();
  await expect(second.note("%answer =")).toHaveText("7");
});

test("an embed neither shows nor changes the draft", async ({ app, page }) => {
  await app.visit();
  await app.paste(folding(42));
  const stored = () => page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  const before = await stored();
  await app.visit("./?embed=1&example=tour");
  await expect(app.line("@scale").first()).toBeVisible();
  await app.paste(folding(7));
  await expect(app.note("%answer =")).toHaveText("7");
  expect(await stored()).toBe(before);
});

test("a crash restarts the worker, says so, and keeps the text", async ({ app, page, watch }) => {
  watch.allow(/out of order/);
  await app.visit();
  await app.paste(folding(42));
  const crash = () =>
    app.engine().evaluate(() => {
      // The next answer traps, as a panic in the engine does.
      TextEncoder.prototype.encode = () => {
        throw new WebAssembly.RuntimeError("out of order");
      };
    });
  await crash();
  await app.paste(folding(43));
  await expect(app.toast).toContainText(/crashed and was restarted.*out of order/);
  await expect(app.note("%answer =")).toHaveText("43");

  // The last good result outlives the worker that made it.
  await crash();
  await app.paste("define broken");
  await expect(page.getByText("this is the last good result")).toBeVisible();
});

test("a worker that ends without a word is noticed", async ({ app }) => {
  await app.visit();
  await app.engine().evaluate(() => void setTimeout(() => self.close()));
  await expect(app.toast).toContainText(/restarted.*The browser ended it/);
  await app.idle();
  await app.move(1);
});

test("the worker that held a large file makes way for a new one", async ({ app }) => {
  await app.visit();
  await app.open("large.ll", `${folding(42)}${`;${" padding".repeat(100)}\n`.repeat(3000)}`);
  const closed = app.engine().waitForEvent("close");
  await app.open("small.ll", folding(7));
  await closed;
  await expect(app.note("%answer =")).toHaveText("7");
  await expect(app.toast).toBeHidden();
});

test("an answer that the page cannot read is an error on screen", async ({ app, page }) => {
  await app.visit();
  await app.engine().evaluate(() => {
    const post = postMessage.bind(self) as (message: unknown) => void;
    self.postMessage = (reply: { id: number }) => post({ id: reply.id, value: { Frame: { step: "one" } } });
  });
  await app.press("Step forward");
  await expect(app.toast).toContainText(/A message could not be read.*expected u32/);
  await app.paste(folding(42));
  await expect(page.getByRole("alert")).toContainText("A message could not be read");
});

const FAULTS = {
  blocked: () => {
    for (const name of ["localStorage", "sessionStorage", "indexedDB"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("blocked", "SecurityError");
        },
      });
    }
  },
  full: () => {
    Storage.prototype.setItem = IDBObjectStore.prototype.put = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  },
};

for (const [fault, install] of Object.entries(FAULTS)) {
  test(`with storage ${fault}, the page works, says so, and still has a way back`, async ({ app, page }) => {
    await page.addInitScript(install);
    await app.visit();
    await app.paste(folding(42));
    await expect(app.toast).toContainText("will not survive a reload");
    await app.open("other.ll", many(1));
    await app.press("Back to the draft");
    await expect(app.note("%answer =")).toHaveText("42");
  });
}

for (const file of readdirSync("tests/browser/drafts")) {
  test(`the stored draft ${file} opens`, async ({ app, page }) => {
    const record = readFileSync(`tests/browser/drafts/${file}`, "utf8");
    await page.addInitScript((stored) => {
      localStorage.setItem("irscope.draft.kept", stored);
      localStorage.setItem("irscope.draft.damaged", "{");
    }, record);
    await app.visit();
    await app.opened("kept.ll");
    await expect(app.note("%twice =")).toHaveText("10");
  });
}
