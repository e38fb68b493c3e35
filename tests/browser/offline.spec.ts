// The service worker, against a copy of the site on a server that the test can stop, stall and change.
import type { Page } from "@playwright/test";
import { cp, readdir, readFile, rename, writeFile } from "node:fs/promises";
import { assetIn } from "../../tools/site/assets.ts";
import { expectState, run, test as base } from "./embedding.ts";
import { expect, SUB_PATH, underSubPath } from "./harness.ts";

interface Copy {
  readonly address: string;
  network: "up" | "down" | "hanging";
}

const test = base.extend<{ copy: Copy }>({
  /** A copy of the site that the page has visited once. */
  copy: async ({ page, folder, serve }, use) => {
    await cp("dist", folder, { recursive: true });
    const files = underSubPath(folder);
    const origin = await serve((request, response) => {
      if (copy.network === "up") files(request, response);
      else if (copy.network === "down") response.destroy();
    });
    const copy: Copy = { address: origin + SUB_PATH, network: "up" };
    await page.goto(`${copy.address}?example=value-ids`);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await use(copy);
  },
});

test.use({ serviceWorkers: "allow" });

const releasesKept = (page: Page) => page.evaluate(async () => (await caches.keys()).length);

/** Makes a new release in place, in which the tour folds to another number. Only the new files stay. */
async function release(folder: string): Promise<void> {
  const edit = async (file: string, from: string, to: string) =>
    writeFile(`${folder}/${file}`, (await readFile(`${folder}/${file}`, "utf8")).replace(from, to));
  const [examples, host] = [assetIn(folder, "examples.json"), assetIn(folder, "host.js")];
  await edit(examples, "global i32 100", "global i32 200");
  await edit(host, examples.replace("assets/", ""), "examples-NEW.json");
  await edit("index.html", host, "assets/host-NEW.js");
  await rename(`${folder}/${examples}`, `${folder}/assets/examples-NEW.json`);
  await rename(`${folder}/${host}`, `${folder}/assets/host-NEW.js`);
  await run("tsx", ["tools/site/offline.ts", folder]);
}

test("every file of the playground but its entry points has a hashed name", async () => {
  const plain = (await readdir("dist")).filter((name) => /\.(js|css|wasm|html|json)$/.test(name));
  expect(plain.sort()).toEqual(["embed.js", "index.html", "offline.js"]);
  expect((await readdir("dist/assets")).filter((name) => !/-[A-Z0-9]{8}\.\w+$/.test(name))).toEqual([]);
});

test("the offline copy has the source tab, but not the compiler", async ({ page, copy, watch }) => {
  watch.allow(/clang\/index\.json/);
  const kept = await page.evaluate(async () => {
    const cache = await caches.open((await caches.keys())[0]!);
    return (await cache.keys()).map(({ url }) => url);
  });
  expect(kept.filter((url) => !url.includes("/assets/"))).toEqual([]);
  copy.network = "down";
  await page.goto(`${copy.address}?example=why-still-here&step=end`);
  await expect(page.getByText("bounds check: survives")).toBeVisible();
  await page.getByRole("button", { name: "Compile" }).click();
  await expect(page.getByText("the offline copy does not hold it")).toBeVisible();
});

test("after one visit the page works offline, and the next load online gets a new release", async ({
  page,
  copy,
  folder,
}) => {
  // The graph's code was not used in the first visit.
  copy.network = "down";
  await page.goto(`${copy.address}?example=tour&step=end`);
  await expectState(page, "106");
  await expect(page.locator(".graph-node").first()).toBeAttached();

  await release(folder);
  copy.network = "up";
  await page.goto(`${copy.address}?step=end&example=tour`);
  await expectState(page, "206");

  await page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    while (registration.installing ?? registration.waiting) await new Promise((resume) => setTimeout(resume, 50));
  });
  expect(await releasesKept(page)).toBe(2);
  copy.network = "down";
  await page.goto(`${copy.address}index.html?example=tour&step=end`);
  await expectState(page, "206");
});

test("when the network hangs, the page that was kept opens", async ({ page, copy }) => {
  copy.network = "hanging";
  await page.goto(`${copy.address}?example=tour&step=end`);
  await expectState(page, "106");
});
