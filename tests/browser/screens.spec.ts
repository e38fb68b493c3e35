// The page on screens of every size: no part covers another, and each can be reached.
import type { Page } from "@playwright/test";
import { expect, folding, test } from "./playground.ts";

const WIDTHS = [320, 400, 559, 560, 640, 667, 720, 721, 900, 1100, 1440];
const HEIGHTS = [256, 360, 375, 520, 521, 640, 900];

/** What is wrong with the layout: parts that are too low, or whose visible boxes overlap. */
function faults(page: Page): Promise<string[]> {
  return page.evaluate(() => {
    const visible = (element: Element) => {
      let { left, top, right, bottom } = element.getBoundingClientRect();
      for (let outer = element.parentElement; outer; outer = outer.parentElement) {
        const { overflow, display } = getComputedStyle(outer);
        if (overflow === "visible" || display === "contents") continue;
        const box = outer.getBoundingClientRect();
        [left, top] = [Math.max(left, box.left), Math.max(top, box.top)];
        [right, bottom] = [Math.min(right, box.right), Math.min(bottom, box.bottom)];
      }
      return { left, top, right, bottom, name: element.className };
    };
    const all = (selector: string) => [...document.querySelectorAll(selector)];
    const parts = all(`.top, .source-bar, .editor, .view-tabs, .options, .segments, .panel-head, .graph, .table,
      .panel-body, .selection, .step, .lesson, .moves, .slider, .counter, .toast, .way-back`).map(visible);
    const found = parts.flatMap((a, index) =>
      parts
        .slice(0, index)
        .filter((b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1)
        .filter((b) => Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1)
        .map((b) => `${a.name} overlaps ${b.name}`),
    );
    for (const part of all(".editor, .panels, .graph, .table")) {
      if (part.clientHeight < 50) found.push(`${part.className} is ${part.clientHeight} px high`);
    }
    for (const part of all(".top .button, .transport > *")) {
      if (part.getBoundingClientRect().right > innerWidth) found.push(`${part.className} is past the edge`);
    }
    return found;
  });
}

for (const [name, query] of [
  ["a graph with Why", "example=widening&step=end"],
  ["the bitcode's tables", "example=relative-ids&step=end"],
  ["an embed", "example=widening&step=9&embed=1"],
]) {
  test(`${name} has no overlap at any size`, async ({ app, page }) => {
    await app.visit(`./?${query}`);
    await app.line(/%(next|sum) = /).click({ position: { x: 32, y: 10 } });
    await expect(app.selection.getByRole("heading", { level: 2 })).toBeVisible();
    const found = [];
    for (const width of WIDTHS) {
      for (const height of HEIGHTS) {
        await page.setViewportSize({ width, height });
        found.push(...(await faults(page)).map((fault) => `${width}×${height}: ${fault}`));
      }
    }
    expect(found).toEqual([]);
  });
}

test("the way back to a draft and a failure cover nothing", async ({ app, page }) => {
  await app.visit();
  await app.paste(folding(42));
  await app.visit("./?example=tour&function=none");
  await expect(app.button("Back to the draft")).toBeVisible();
  await expect(app.toast).toBeVisible();
  for (const width of [400, 700, 1440]) {
    await page.setViewportSize({ width, height: 800 });
    await expect.poll(() => faults(page)).toEqual([]);
  }
});

test("every argument of a long define line is in sight, with its note", async ({ app, page }) => {
  await app.visit("./?view=ids");
  const parameters = Array.from({ length: 8 }, (_, index) => `i64 noundef %argument${index}`);
  await app.paste(`define void @f(${parameters.join(", ")}) {\n  ret void\n}\n`);
  const notes = app.line("define").locator(".note");
  await expect(notes).toHaveCount(9);
  for (const note of await notes.all()) await expect(note).toBeInViewport({ ratio: 1 });
  await expect(page.locator(".note-last[style]")).toHaveCount(0);
});

test("a meaning that does not fit is cut at its start, and keeps its answer", async ({ app, page }) => {
  await page.setViewportSize({ width: 1100, height: 900 });
  await app.visit("./?example=relative-ids&step=record @f:%25sum");
  await expect(app.panel("INST_BINOP").getByRole("link", { name: "%a" })).toBeInViewport({ ratio: 1 });
});

test("a dialog keeps the keys after the button that had the focus is gone", async ({ app, page }) => {
  await app.visit();
  await app.paste(folding(42));
  await app.press("Drafts");
  await app.press("Delete untitled.ll");
  await app.press("Delete for good");
  await page.keyboard.press("1");
  await page.keyboard.press("Escape");
  await expect(app.dialog).toBeHidden();
  await expect(app.button("IPSCCP")).toHaveAttribute("aria-pressed", "true");
});
