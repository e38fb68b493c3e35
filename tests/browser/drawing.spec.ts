// What keeps a step quick in a large module. Nothing is timed here: tools/bench does that.
import type { Locator } from "@playwright/test";
import { expect, many, test, type Playground } from "./playground.ts";

/** Counts the calls that the page makes of its engine from now on. */
async function countCalls({ page }: Playground): Promise<() => Promise<number>> {
  const calls = await page.evaluateHandle(() => {
    const calls = { count: 0 };
    const post = Object.getOwnPropertyDescriptor(Worker.prototype, "postMessage")!.value as (message: unknown) => void;
    Worker.prototype.postMessage = function (this: Worker, message: unknown) {
      calls.count++;
      post.call(this, message);
    };
    return calls;
  });
  return () => calls.evaluate(({ count }) => count);
}

const firstCells = (table: Locator): Promise<number[]> =>
  table.locator(".rows [role=row] > :first-child").evaluateAll((cells) => cells.map((it) => Number(it.textContent)));

test("a seek asks for a frame and then for all else at once", async ({ app }) => {
  await app.visit("./?example=both-at-once&view=sccp");
  await app.open("large.ll", many(2000));
  await app.page.mouse.move(0, 0);
  // The last step but one of a function is about its sum.
  const each = (await app.steps()) / 2000;
  await app.seek(251 * each - 1);
  await expect(app.page.locator(".line-step")).toBeInViewport();

  const calls = await countCalls(app);
  await app.seek(1001 * each - 1);
  await expect(app.note("%v1000 = add")).toBeInViewport();
  await expect(app.page.locator(".graph-node")).toContainText("%v1000");
  expect(await calls()).toBe(2);
  await expect(app.note("%v991 = add")).toHaveText("992");
});

test("a table's rows stay in order as it scrolls, by a little and by a lot", async ({ app, page }) => {
  await app.visit("./?example=value-ids");
  await app.open("large.ll", many(500));
  await app.seek(300);
  const table = app.panel("Values");
  await table.getByRole("grid").hover();
  for (const pixels of [-60, -60, 60, -3000, 120]) {
    const [before] = await firstCells(table);
    await page.mouse.wheel(0, pixels);
    await expect.poll(async () => Math.sign((await firstCells(table))[0]! - before!)).toBe(Math.sign(pixels));
    const ids = await firstCells(table);
    expect(ids).toEqual(ids.map((_, row) => ids[0]! + row));
  }
  const row = table.locator(".rows [role=row]").nth(12);
  const id = await row.locator("> :first-child").innerText();
  await row.locator("> :last-child").click();
  await expect(app.selection.getByRole("heading", { level: 2 })).toHaveText(`@f${id}`);
});

test("the note of a long line stays in sight, also when the source is scrolled sideways", async ({ app, page }) => {
  await app.visit("./?example=both-at-once");
  await app.paste(`define i32 @f() {\n  %sum = add i32 40, 2 ; ${"long ".repeat(60)}\n  ret i32 %sum\n}\n`);
  const scroller = page.locator(".cm-scroller");
  const gap = async (): Promise<number> => {
    const [note, pane] = await Promise.all([app.note("%sum = add").boundingBox(), scroller.boundingBox()]);
    return pane!.x + pane!.width - (note!.x + note!.width);
  };
  for (const left of [0, 300, 0]) {
    await scroller.evaluate((element, left) => element.scrollTo(left, 0), left);
    await expect.poll(gap).toBeGreaterThan(0);
    await expect.poll(gap).toBeLessThan(30);
  }
});
