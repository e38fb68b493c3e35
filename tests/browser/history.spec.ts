// Back, Forward and a reload return to the same text, as it was left.
import { expect, folding, Playground, test } from "./playground.ts";

const answer = (app: Playground, value: number) => expect(app.note("%answer =")).toHaveText(String(value));

test("Back from an example, a link, a file and a paste returns to the draft", async ({ app, page }) => {
  await app.visit();
  const link = await app.shared();
  await app.paste(folding(42));
  const covers = [
    async () => {
      await app.press("Examples");
      await app.press(/^Widening/);
    },
    () => page.goto(link),
    () => app.open("other.ll", folding(7)),
    () => app.paste(folding(8)),
  ];
  for (const cover of covers) {
    await cover();
    await expect(app.line("add i32 41, 1")).toBeHidden();
    await app.idle();
    await page.goBack();
    await answer(app, 42);
  }
  await page.goForward();
  await answer(app, 8);
});

test("a lesson reloads at its step and on its tab", async ({ app, page }) => {
  await app.visit("./?example=widening");
  await app.show("Values");
  await app.seek(7);
  await page.reload();
  await app.expectStep(7);
  await expect(app.panel("Values")).toBeVisible();
});

test("a paste keeps the draft that it covers, and that one reloads once it is open", async ({ app, page }) => {
  await app.visit();
  await app.paste(folding(42));
  await app.paste(folding(7));
  await page.reload();
  await answer(app, 7);
  await app.press("Drafts");
  await app.dialog.locator("button.entry").nth(1).click();
  await answer(app, 42);
  await page.reload();
  await answer(app, 42);
});

test("what another tab opens or types does not change what this one reloads", async ({ app, page, context }) => {
  /** The tab's draft, once it is stored. */
  const draft = async () => {
    const stored = () => {
      const { draft } = history.state as { draft: string };
      return `irscope.draft.${draft}` in localStorage && draft;
    };
    return (await page.waitForFunction(stored, null, { polling: 50 })).jsonValue();
  };
  await app.visit();
  await app.open("mine.ll", folding(42));
  const [pruned, other] = [await draft(), await new Playground(await context.newPage()).visit()];
  for (const value of [1, 2, 3]) await other.open(`${value}.ll`, folding(value));
  await expect.poll(draft).not.toBe(pruned);
  await page.reload();
  await answer(app, 42);

  await other.paste(folding(7));
  await app.press("Drafts");
  await app.press(/^untitled\.ll/);
  await answer(app, 7);
  const shared = await draft();
  await other.annotate("later");
  await expect.poll(draft).not.toBe(shared);
  await page.reload();
  await answer(app, 7);
  await expect(app.line("later")).toHaveCount(0);
});

test("what is typed while the page starts stays, and overwrites no draft", async ({ app, page }) => {
  await app.visit();
  await app.paste(folding(42));
  let release = (): void => undefined;
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/examples-*.json", (route) => released.then(() => route.continue()));
  await page.goto("./?view=sccp");
  await app.source.focus();
  await page.keyboard.insertText(folding(7));
  release();
  await app.press("Examples");
  await expect(app.dialog.getByText("Widening", { exact: true })).toBeVisible();
  await app.press("Close");
  await expect(app.line("add i32 6, 1")).toBeVisible();
  await app.press("Back to the draft");
  await answer(app, 42);
});

test("an edit of a Latin-1 file leaves its strings as they were", async ({ app, page }) => {
  await app.visit("./?view=ids");
  await app.open("old.ll", Buffer.from('; café\n@s = constant [4 x i8] c"café"\n', "latin1"));
  await expect(app.line("; café")).toBeVisible();
  await app.annotate("an edit");
  await expect(app.panel("Values")).toContainText('c"caf\\E9"');
  await expect(page.getByText("this is the last good result")).toBeHidden();
});
