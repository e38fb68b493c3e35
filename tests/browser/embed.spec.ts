// The custom element and the plain iframe, in host pages on another origin than the site's.
import type { Page } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { files } from "../../www/npm/server.ts";
import { adding, expectState, playgroundIn, test as base, writeFiles } from "./embedding.ts";
import { expect, llvm } from "./harness.ts";

type Host = (body: string, others?: Record<string, string | Uint8Array>, page?: Page) => Promise<void>;

const test = base.extend<{ host: Host }>({
  /** Opens a host page with this body, and with other files beside it. */
  host: async ({ page: usual, folder, serve, site }, use) => {
    const origin = await serve(files(folder));
    await use(async (body, others = {}, page = usual) => {
      const head = `<!doctype html><meta charset="utf-8"><title>Host</title><script src="${site}embed.js"></script>`;
      await writeFiles(folder, { ...others, "index.html": head + body });
      await page.goto(origin);
    });
  },
});

const embed = (attributes: string, content = "") => `<irscope-playground ${attributes}>${content}</irscope-playground>`;
const SOLVED = 'view="sccp" step="end"';
const SCREENFUL = '<div style="height: 1500px"></div>';

test("ten embeds each load when scrolled to, and show their own result", async ({ page, host }) => {
  await host(Array.from({ length: 10 }, (_, index) => embed(SOLVED, adding(index))).join(SCREENFUL));
  const embeds = page.locator("irscope-playground");
  for (let index = 0; index < 10; index++) {
    await embeds.nth(index).scrollIntoViewIfNeeded();
    await expectState(playgroundIn(embeds.nth(index)), String(1000 + index));
    await expect(page.locator("iframe")).toHaveCount(index + 1);
  }
});

test("an embed follows the release that it is told to, and says which", async ({ page, host }) => {
  await host(embed(`${SOLVED} llvm="23"`, adding(1)));
  const playground = playgroundIn(page.locator("irscope-playground"));
  await expectState(playground, "1001");
  await expect(playground.getByRole("combobox", { name: "LLVM" }).locator("option:checked")).toHaveText("23");
});

test("an embed leaves the host's focus, keys and scrolling alone", async ({ page, host }) => {
  await host(`<input autofocus><div style="height: 600px"></div>${embed('example="tour" step="end"')}${SCREENFUL}`);
  const playground = playgroundIn(page.locator("irscope-playground"));
  await expectState(playground, "106");
  await expect(playground.locator(".graph-node").first()).toBeAttached();
  await expect(page.locator("input")).toBeFocused();
  expect(await page.evaluate(() => scrollY)).toBe(0);

  await page.keyboard.type("a b");
  await page.keyboard.press("Home");
  await expect(page.locator("input")).toHaveValue("a b");
  await expect(playground.getByRole("button", { name: "Last step" })).toBeDisabled();

  await playground.locator(".graph-canvas").hover();
  const before = await page.evaluate(() => scrollY);
  await page.mouse.wheel(0, 200);
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(before);
});

test("an embed sizes itself to its source", async ({ page, host }) => {
  await host(embed(SOLVED, adding(1)) + embed(SOLVED, adding(2) + "; more\n".repeat(40)));
  const [short, long] = await page.locator("irscope-playground").all();
  await expectState(playgroundIn(short!), "1001");
  await expectState(playgroundIn(long!), "1002");
  await expect
    .poll(async () => (await long!.boundingBox())!.height - (await short!.boundingBox())!.height)
    .toBeGreaterThan(50);
});

test("src takes text or bitcode from the host's origin, and says when it is missing", async ({ page, host, watch }) => {
  watch.allow(/404.*missing\.ll/);
  const bitcode = execFileSync(llvm("llvm-as"), ["-o", "-"], { input: adding(2) });
  const sources = ["a.ll", "b.bc", "missing.ll"];
  await host(sources.map((src) => embed(`${SOLVED} src="${src}"`)).join(""), { "a.ll": adding(1), "b.bc": bitcode });
  const embeds = page.locator("irscope-playground");
  await expectState(playgroundIn(embeds.nth(0)), "1001");
  await expectState(playgroundIn(embeds.nth(1)), "1002");
  await embeds.nth(2).scrollIntoViewIfNeeded();
  await expect(embeds.nth(2).getByRole("alert")).toHaveText(/could not load missing\.ll: the server answered 404/);
});

test("attributes choose the function, step, theme and whether it can be edited", async ({ page, host }) => {
  const two = adding(1) + adding(2).replace("@f", "@second");
  await host(embed('view="sccp" function="second" step="change @second:%x" theme="dark"', two));
  const element = page.locator("irscope-playground");
  const playground = playgroundIn(element);
  await expect(playground.locator(".sentence")).toContainText("1002");
  await expect(playground.locator("html")).toHaveAttribute("data-theme", "dark");
  const source = playground.locator(".cm-content");
  await source.click();
  await page.keyboard.type("; typed");
  await expect(source).not.toContainText("typed");

  await element.evaluate((element) => {
    element.setAttribute("theme", "light");
    element.setAttribute("editable", "");
  });
  await expect(playground.locator("html")).toHaveAttribute("data-theme", "light");
  await expect(playground.locator(".sentence")).toContainText("1002");
  await source.click();
  await page.keyboard.type("; typed");
  await expect(source).toContainText("typed");
});

test("an embed says what is wrong with its view, step or function", async ({ page, host }) => {
  await host(embed('view="scp" step="change @f:%y" function="g"', adding(1)));
  const toast = playgroundIn(page.locator("irscope-playground")).locator(".toast");
  await expect(toast).toContainText(/no view “scp”.*sccp.*no step “change @f:%y”.*no function @g/);
});

test("'Open in full' gives a permalink, which opens in the element and in an iframe", async ({ page, host, site }) => {
  await host(embed(SOLVED, adding(7)));
  await expectState(playgroundIn(page.locator("irscope-playground")), "1007");
  const full = playgroundIn(page.locator("irscope-playground")).getByRole("link", { name: "Open in full" });
  await expect(full).toHaveAttribute("href", /#./);
  const [tab] = await Promise.all([page.context().waitForEvent("page"), full.click()]);
  await expectState(tab, "1007");
  await expect(tab.getByRole("button", { name: "Share", exact: true })).toBeVisible();

  const { href, hash } = new URL((await full.getAttribute("href"))!);
  const iframe = `<iframe id="plain" src="${site}?embed=1${hash}" width="900" height="480"></iframe>`;
  await host(iframe + embed(`permalink="${href}"`, "<pre>only for readers without scripts</pre>"));
  await expectState(page.locator("#plain").contentFrame(), "1007");
  await expectState(playgroundIn(page.locator("irscope-playground")), "1007");
});

test("without JavaScript the plain IR shows", async ({ host, freshPage }) => {
  const page = await freshPage({ javaScriptEnabled: false });
  await host(embed(SOLVED, `<pre>${adding(1)}</pre>`), {}, page);
  await expect(page.getByText("%x = add i32 1, 1000")).toBeVisible();
  await expect(page.locator("iframe")).toHaveCount(0);
});
