// The page for everyone: by keyboard, with a screen reader, in either theme and on a small screen.
import { AxeBuilder } from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";
import { expect, folding, test } from "./playground.ts";

const VIEWS = {
  "Value IDs": "dxil",
  Metadata: "metadata-moves",
  "Use-lists": "forward-reference",
  Bitcode: "relative-ids",
  SCCP: "widening",
  IPSCCP: "tour",
  "Bool to int": "promote-bool",
};

async function expectNoViolation(page: Page, where: string): Promise<void> {
  // The quick mode opens no second page, and this one has no frames to miss.
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze();
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary ?? ""}`),
  );
  expect.soft(found, where).toEqual([]);
}

test("the source tab and its offer of the compiler have no axe violation in either theme", async ({ app, page }) => {
  await app.visit("./?example=why-still-here&step=end");
  await page.getByText("bounds check: survives").click();
  await app.press("Compile");
  await expect(app.button("Download and compile")).toBeVisible();
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    await expectNoViolation(page, colorScheme);
  }
});

for (const [view, example] of Object.entries(VIEWS)) {
  test(`${view} has no axe violation in either theme, and fits 360 px`, async ({ app, page }) => {
    await app.visit(`./?example=${example}&step=end`);
    await expect(app.button(view)).toHaveAttribute("aria-pressed", "true");
    await app
      .line(/^\s+%\S+ = /)
      .first()
      .click({ position: { x: 32, y: 10 } });
    await expect(app.selection.getByRole("heading", { level: 2 })).toBeVisible();
    for (const colorScheme of ["light", "dark"] as const) {
      await page.emulateMedia({ colorScheme });
      await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
      await expectNoViolation(page, colorScheme);
    }
    await page.setViewportSize({ width: 360, height: 740 });
    for (const name of ["Share", "First step", "Last step"])
      await expect(app.button(name)).toBeInViewport({ ratio: 1 });
    expect(await page.evaluate(() => document.body.scrollWidth)).toBe(360);
  });
}

test("the dialogs and an error have no axe violation", async ({ app, page }) => {
  await app.visit();
  await app.paste("define broken");
  await expectNoViolation(page, "an error");
  for (const name of ["Examples", "Drafts", "Export", "Share", "Help and keys"]) {
    await app.press(name);
    await expect(app.dialog).toBeVisible();
    await expectNoViolation(page, name);
    await page.keyboard.press("Escape");
  }
});

test("a whole visit by keyboard alone", async ({ app, page }) => {
  const { keyboard } = page;
  const tabTo = async (target: Locator, key = "Tab") => {
    await expect(target).toBeVisible();
    for (let presses = 0; !(await target.evaluate((element) => element.matches(":focus"))); presses++) {
      expect(presses, "Tab reaches it").toBeLessThan(80);
      await keyboard.press(key);
    }
  };
  await app.visit();
  await keyboard.press("?");
  await expect(app.dialog).toContainText("Play or pause");
  await keyboard.press("Escape");
  await tabTo(app.button("Examples"));
  await keyboard.press("Enter");
  await tabTo(app.dialog.locator(".entry").nth(1));
  await keyboard.press("Enter");
  await expect(page.locator(".file-name")).not.toHaveText("tour.ll");
  await app.idle();
  for (const [key, step] of [
    ["ArrowRight", 1],
    ["ArrowRight", 2],
    ["ArrowLeft", 1],
    ["Home", 0],
  ] as const) {
    await keyboard.press(key);
    await app.expectStep(step);
  }
  await expect(page.locator("[aria-live=polite] .sentence")).not.toBeEmpty();

  await tabTo(app.source);
  await keyboard.press("ControlOrMeta+a");
  await keyboard.insertText(folding(42));
  await expect(app.note("%answer =")).toHaveText("42");
  for (const key of ["ArrowUp", "ArrowUp", "ArrowUp", "Alt+Enter"]) await keyboard.press(key);
  await expect(app.panel("Why")).toContainText("%answer");
  await keyboard.press("Escape");
  await keyboard.press("[");
  await expect(app.sentence).toContainText("%answer");
  await keyboard.press("Escape");
  await expect(app.selection).toBeHidden();

  const handle = page.getByRole("separator", { name: "Size of the source pane" });
  const width = async () => (await page.getByRole("region", { name: "Source" }).boundingBox())?.width ?? 0;
  const before = await width();
  await tabTo(handle);
  await keyboard.press("ArrowRight");
  await expect.poll(width).toBeGreaterThan(before);

  await keyboard.press("1");
  await app.idle();
  await tabTo(page.getByRole("grid", { name: "Values" }));
  for (const key of ["PageUp", "Enter"]) await keyboard.press(key);
  await expect(app.selection.getByRole("heading", { level: 2 })).toHaveText("@f");

  await tabTo(app.button("Share"), "Shift+Tab");
  await keyboard.press("Enter");
  await expect(app.dialog.getByRole("textbox", { name: "Link" })).toHaveValue(/#v1\./);
  await keyboard.press("Escape");
  await expect(app.button("Share")).toBeFocused();
});

test("a term explains itself, and the theme is remembered", async ({ app, page }) => {
  await app.visit();
  await app.sentence.getByText("unknown").hover();
  await expect(page.getByRole("tooltip")).toContainText("optimistic");
  await app.press("Switch between light and dark");
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
});

test("with reduced motion nothing is animated", async ({ app, page }) => {
  await app.visit("./?example=none");
  await expect(app.toast).not.toHaveCSS("animation-name", "none");
  await page.emulateMedia({ reducedMotion: "reduce" });
  await expect(app.toast).toHaveCSS("animation-name", "none");
});
