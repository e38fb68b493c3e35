// The drawings, in the page.
import type { Locator } from "@playwright/test";
import { expect, test } from "./playground.ts";

const node = (within: Locator, title: string) =>
  within.locator(".graph-node").filter({ has: within.page().locator(".name", { hasText: new RegExp(`^${title}$`) }) });

const places = (nodes: Locator) =>
  nodes.evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON() as object));

/** A function of `count` diamonds in a row, each of three blocks, and one to return. */
function diamonds(count: number): string {
  const diamond = (n: number) =>
    `b${n}:\n  br i1 %c, label %t${n}, label %f${n}\n` +
    ["t", "f"].map((arm) => `${arm}${n}:\n  br label %b${n + 1}\n`).join("");
  return `define void @f(i1 %c) {\n${Array.from({ length: count }, (_, n) => diamond(n)).join("")}b${count}:\n  ret void\n}\n`;
}

test("blocks and edges light up, forward and back, and nothing moves", async ({ app, page }) => {
  await app.visit("./?example=both-at-once");
  const graph = page.locator(".graph");
  const bodies = graph.locator(".graph-node .body");
  const edge = graph.locator(".graph-edge", { hasText: "%loop → %latch" });
  await expect(bodies).toHaveCount(5);
  const before = await places(bodies);
  await expect(node(graph, "%latch")).toHaveAttribute("data-tone", "pending");

  await app.press("Last step");
  await expect(node(graph, "%latch")).toHaveAttribute("data-tone", "live");
  await expect(edge).toHaveAttribute("data-tone", "live");
  await expect(node(graph, "%other")).toHaveAttribute("data-tone", "dead");
  await expect(node(graph, "%other").locator(".sign")).toHaveText("✕");
  expect(await places(bodies)).toEqual(before);

  await app.press("First step");
  await expect(edge).toHaveAttribute("data-tone", "pending");
});

test("the graph pans, zooms and selects, by pointer and by key", async ({ app, page }) => {
  await app.visit("./?example=both-at-once&step=end");
  const loop = node(page.locator(".graph"), "%loop");
  const box = async () => (await loop.boundingBox())!;
  const first = await box();
  await loop.hover();
  await page.mouse.down();
  await page.mouse.move(first.x + first.width / 2 + 40, first.y + first.height / 2, { steps: 4 });
  await page.mouse.up();
  expect((await box()).x).toBeCloseTo(first.x + 40, -1);
  await app.press("Zoom in");
  expect((await box()).width).toBeGreaterThan(first.width * 1.3);
  await app.press("Fit the graph");
  expect((await box()).width).toBeCloseTo(first.width);

  await loop.click();
  await expect(app.selection).toContainText("%loop");
  await page.keyboard.press("ArrowDown");
  await expect(node(page.locator(".graph"), "%other")).toHaveClass(/selected/);
});

test("in IPSCCP the graph follows a step into the callee and back", async ({ app, page }) => {
  await app.visit("./?example=across-calls&step=change @area:%25product");
  await expect(page.locator('.graph-node[data-tone="current"] .name')).toHaveText("@area");
  await app.show("Control flow");
  await expect(page.locator(".graph-node")).toContainText(["%product = mul"]);
  await app.forwardTo(/^%fits/);
  await expect(page.locator(".graph-node")).toContainText(["%a = call"]);
});

test("the exported SVG stands alone, and names in it stay text", async ({ app, page }) => {
  await app.visit("./?example=both-at-once&step=end");
  await app.paste('define void @f() {\n"<b>&":\n  ret void\n}\n');
  await expect(page.locator(".graph .name")).toHaveText(['%"<b>&"']);
  const file = String(await app.download(app.button("SVG")));
  const drawn = await page.evaluate((file) => {
    const image = new DOMParser().parseFromString(file, "image/svg+xml");
    return [image.querySelector(".name")?.textContent, image.querySelector(".outline")?.getAttribute("stroke")];
  }, file);
  expect(drawn).toEqual(['%"<b>&"', expect.stringMatching(/^rgb/)]);
});

test("a control character in the IR leaves the SVG valid", async ({ app, page }) => {
  await app.visit("./?example=both-at-once&step=end");
  await app.paste('define void @f() {\n  call void asm "a\x01", ""()\n  ret void\n}\n');
  await expect(page.locator(".graph-node")).toContainText("asm");
  const file = String(await app.download(app.button("SVG")));
  const parsed = (file: string) => new DOMParser().parseFromString(file, "image/svg+xml").querySelector("parsererror");
  expect(await page.evaluate(parsed, file)).toBeNull();
});

test("a function of 1,000 blocks is drawn, and the step's block is kept in sight", async ({ app, page }) => {
  await app.visit("./?example=both-at-once");
  await app.open("large.ll", diamonds(333));
  await app.show("Control flow");
  await expect(node(page.locator(".graph"), "%b0")).toBeAttached();
  await app.seek((await app.steps()) >> 1);
  const current = page.locator('.graph-node[data-tone="current"]');
  await expect(current).toBeInViewport();
  expect((await current.boundingBox())!.width).toBeGreaterThan(80);
  expect(await page.locator(".graph-node").count()).toBeLessThan(50);
  await app.press("Fit the graph");
  const sketched = (paths: Element[]) => paths.flatMap((path) => path.getAttribute("d")?.match(/M/g) ?? []).length;
  await expect.poll(() => page.locator(".graph-sketch .nodes").evaluateAll(sketched)).toBe(1000);
  await expect(page.locator(".graph-node")).toHaveCount(1);
  expect(
    String(await app.download(page.getByTitle("Download the graph as SVG"))).match(/class="graph-node"/g),
  ).toHaveLength(1000);
});

test("a click on a sketched graph selects the block under it", async ({ app, page }) => {
  await app.visit("./?example=both-at-once");
  await app.open("large.ll", diamonds(60));
  await app.show("Control flow");
  await expect(node(page.locator(".graph"), "%b0")).toBeAttached();
  await app.press("Fit the graph");
  await expect(page.locator(".graph-sketch .nodes").first()).toBeAttached();
  const corner = await page
    .locator(".graph-sketch .nodes")
    .first()
    .evaluate((path: SVGPathElement) => {
      const { x, y } = path.getPointAtLength(0).matrixTransform(path.getScreenCTM()!);
      return { x, y };
    });
  await page.mouse.click(corner.x + 2, corner.y + 1.5);
  await expect(app.selection.getByRole("heading", { level: 2 })).toHaveText("%b0");
});

test("a range that wraps is two bars when read as signed, and one as unsigned", async ({ app, page }) => {
  await app.visit("./?example=branch-facts&step=end");
  await app.note("%moved = add").click();
  const lattice = page.locator(".lattice");
  const members = () =>
    lattice.locator(".lattice-bar").evaluateAll((bars) => bars.map((bar) => bar.getAttribute("title")).sort());
  await expect.poll(members).toEqual(["-128 to -127", "120 to 127"]);
  await lattice.getByRole("button", { name: "Unsigned" }).click();
  await expect.poll(members).toEqual(["120 to 129"]);
  await lattice.getByRole("listitem").last().getByRole("button").click();
  await expect(app.sentence).toHaveText(/^%moved/);
});

test("the shuffle is drawn as LLVM writes it", async ({ app, page }) => {
  await app.visit("./?example=forward-reference");
  await app.press("Next note");
  await app.press("Next note");
  await expect(page.locator(".shuffle-reader .shuffle-index")).toHaveText(["2", "1", "0"]);
  await expect(page.locator(".shuffle-strands path")).toHaveCount(3);
});

test("the drawing of a long shuffle is the start of its table", async ({ app, page }) => {
  const order = Array.from({ length: 50 }, (_, index) => (index + 20) % 50);
  await app.visit("./?view=uselist");
  await app.paste(`define void @f(i32 %x) {
${order.map((index) => `  %u${index} = add i32 %x, 1\n`).join("")}  ret void
  uselistorder i32 %x, { ${order.join(", ")} }\n}\n`);
  const shuffles = app.panel("Shuffles");
  await shuffles.getByRole("link", { name: "%x" }).click();
  await expect(page.locator(".shuffle-reader .shuffle-index")).toHaveText(order.slice(0, 40).map(String));
  expect(String(await app.download(shuffles.getByRole("button", { name: "TSV" })))).toContain(order.join(", "));
});

test("the bytes pane marks a record's fields, lowest bit first", async ({ app, page }) => {
  await app.visit("./?example=relative-ids&step=record @f:%25sum");
  await page.locator(".bytes-fields li", { hasText: "left" }).locator(".bytes-run").hover();
  // The relative ID 2, in six bits.
  await expect.poll(async () => (await page.locator(".bytes-grid .pointed").allTextContents()).join("")).toBe("010000");
});
