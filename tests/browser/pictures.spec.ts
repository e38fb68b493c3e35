// The pictures that the engine lays out, and lessons for a class.
import { expect, test } from "./playground.ts";

const LESSON = `define i32 @f() {
  %x = add i32 2, 3
  %y = mul i32 %x, 2
  ret i32 %y
}
;; at sccp start: Begin here.
;; ask sccp change @f:%y: What is \`%y\`?
;; at scp end: A slip.
`;

test("the lattice shows the step's value, in words too, and saves as SVG", async ({ app, page }) => {
  await app.visit("./?example=undef&step=change @f:%25twice");
  const lattice = app.panel("Lattice");
  await expect(lattice.locator('.part-cell[data-tone="good"]')).toHaveText("constant");
  await expect(lattice.getByRole("paragraph")).toContainText("%twice is 14");
  const file = String(await app.download(lattice.getByRole("button", { name: "SVG" })));
  const words = (file: string) => new DOMParser().parseFromString(file, "image/svg+xml").documentElement.textContent;
  expect(await page.evaluate(words, file)).toMatch(/overdefined.*%twice/);
  expect(file).not.toContain("var(");
});

test("the call graph has states on its calls, and says them", async ({ app, page }) => {
  await app.visit("./?example=across-calls&step=end");
  await expect(page.locator(".graph-label .state")).toHaveText(["2", "10", "in [20, 51)", "5", "10", "in [20, 51)"]);
  await expect(app.panel("Calls").locator("p.unseen")).toContainText("@area, live. %width: in [2, 6); %height: 10;");
});

test("metadata is seen to move to the module, unless motion is reduced", async ({ app, page }) => {
  await app.visit("./?example=metadata-moves");
  await app.forwardTo(/ moves from /);
  const moved = app.panel("Bands").locator('.part-cell[data-tone="current"]');
  await expect(app.panel("Bands").locator('.part-cell[data-tone="dead"]')).toHaveText((await moved.textContent())!);
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await expect(moved).toHaveCSS("transition-duration", "0.4s");
  await page.emulateMedia({ reducedMotion: "reduce" });
  await expect(moved).toHaveCSS("transition-duration", "0s");
});

test("a text with notes opens in their view, and its question stops the timeline", async ({ app, page }) => {
  await app.visit("./?example=value-ids&step=end");
  await app.open("class.ll", LESSON);
  await expect(page.locator(".lesson p")).toHaveText("Begin here.");
  await expect(page.locator(".notice")).toContainText("scp");
  await app.press("Last step");
  await expect(page.locator(".lesson p")).toHaveText("What is %y?");
  await expect(app.button("Step forward")).toBeDisabled();
  await app.press("Reveal");
  await expect(app.sentence).toContainText("10");
  await app.press("Last step");
  await app.expectStep(await app.steps());
});

test("an embed keeps warnings about notes from its readers", async ({ app, page }) => {
  await page.context().route("**/class.ll", (route) => route.fulfill({ body: LESSON }));
  await app.visit("./?embed=1&src=class.ll");
  await expect(page.locator(".lesson p")).toHaveText("Begin here.");
  await expect(page.locator(".notice")).toHaveCount(0);
});
