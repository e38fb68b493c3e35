// A short visit in Firefox. Playwright drives only its own build of it, so these use Puppeteer, which drives the release.
import { execFileSync } from "node:child_process";
import { launch, type Browser, type Frame, type Page } from "puppeteer-core";
import { files } from "../../www/npm/server.ts";
import { adding, test as base, writeFiles } from "./embedding.ts";
import { expect, llvm } from "./harness.ts";
import { folding } from "./playground.ts";

const test = base.extend<{ tab: Page }, { firefox: Browser }>({
  firefox: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const browser = await launch({ browser: "firefox", executablePath: process.env.FIREFOX, timeout: 90_000 });
      await use(browser);
      await browser.close();
    },
    { scope: "worker" },
  ],

  tab: async ({ firefox }, use) => {
    const context = await firefox.createBrowserContext();
    const [tab, errors] = [await context.newPage(), [] as unknown[]];
    tab.on("pageerror", (error) => errors.push(error));
    await tab.setViewport({ width: 1440, height: 900 });
    await use(tab);
    await context.close();
    expect(errors).toEqual([]);
  },
});

// One Firefox serves them all.
test.describe.configure({ mode: "default" });

/** Waits until an element that matches has the text, in the page or in the editor. */
async function expectText(within: Page | Frame, selector: string, text: string | RegExp): Promise<void> {
  const texts = (selector: string) =>
    [document, document.querySelector(".editor")?.shadowRoot].flatMap((root) =>
      [...(root?.querySelectorAll(selector) ?? [])].map((element) => element.textContent),
    );
  const wanted: unknown = typeof text === "string" ? expect.stringContaining(text) : expect.stringMatching(text);
  await expect(async () => expect(await within.evaluate(texts, selector)).toContainEqual(wanted)).toPass({
    timeout: 30_000,
  });
}

async function visit(tab: Page, address: string): Promise<void> {
  await tab.goto(address);
  await tab.waitForSelector("main[aria-busy=false]");
}

const press = (tab: Page, label: string) => tab.locator(`button::-p-text(${label})`).click();

test("a lesson steps, draws its graph and says why", async ({ tab, site }) => {
  await visit(tab, `${site}?example=widening`);
  await tab.keyboard.press("End");
  await expectText(tab, ".sentence", "fixed point");
  await expectText(tab, ".graph-node[data-tone=live]", "%loop");
  await tab.click(".editor >>> .note-last[data-tone=bad]");
  await expectText(tab, "[aria-label=Why]", "overdefined");
  await press(tab, "Values");
  await expectText(tab, "[role=row]", /%next.*overdefined/);
});

test("typed text is solved, survives a reload, and is there after Back", async ({ tab, site }) => {
  await visit(tab, `${site}?view=sccp`);
  await tab.click(".editor >>> .cm-line");
  await tab.keyboard.down("Control");
  await tab.keyboard.press("a");
  await tab.keyboard.up("Control");
  await tab.keyboard.type(folding(42));
  await expectText(tab, ".note-last", /^42$/);
  await tab.reload();
  await expectText(tab, ".note-last", /^42$/);

  await press(tab, "Examples");
  await press(tab, "A first tour");
  await expectText(tab, ".file-name", "tour.ll");
  await tab.evaluate(() => history.back());
  await expectText(tab, ".note-last", /^42$/);
});

test("bitcode opens, its link opens too, and Escape closes a dialog", async ({ tab, site, folder }) => {
  await writeFiles(folder, { "sum.bc": execFileSync(llvm("llvm-as"), ["-o", "-"], { input: adding(1) }) });
  await visit(tab, `${site}?view=bitcode`);
  await (await tab.$("input[type=file]"))!.uploadFile(`${folder}/sum.bc`);
  await expectText(tab, ".cm-line", /%x = add i32 1, 1000ID \d/);

  await press(tab, "Share");
  const link = await (await tab.waitForSelector("textarea"))!.evaluate((field) => field.value);
  await press(tab, "Copy");
  await expectText(tab, "dialog [role=status]", "Copied");
  await tab.keyboard.press("Escape");
  await tab.waitForSelector("dialog:not([open])");
  await tab.goto("about:blank");
  await visit(tab, link);
  await expectText(tab, ".cm-line", /%x = add i32 1, 1000ID \d/);
});

test("an embed works in a page of another origin", async ({ tab, site, folder, serve }) => {
  await writeFiles(folder, {
    "index.html": `<!doctype html><meta charset="utf-8"><script src="${site}embed.js"></script>
      <irscope-playground view="sccp" step="end">${adding(2)}</irscope-playground>`,
  });
  await tab.goto(await serve(files(folder)));
  const frame = await (await tab.waitForSelector("irscope-playground >>> iframe"))!.contentFrame();
  await expectText(frame, ".note-last", "1002");
});
