// The service worker, against a copy of the site on a server that the test can stop and change.
import type { Page } from "@playwright/test";
import { cp, readFile, writeFile } from "node:fs/promises";
import { listen } from "../../www/npm/server.ts";
import { expectState, run, test } from "./embedding.ts";
import { expect, SUB_PATH, underSubPath } from "./harness.ts";

test.use({ serviceWorkers: "allow" });

const releasesKept = (page: Page) => page.evaluate(() => caches.keys());

test("after one visit the page works offline, and the next load online gets a new release", async ({
  page,
  folder,
  watch,
}) => {
  await cp("dist", folder, { recursive: true });
  let server = await listen(underSubPath(folder));
  const site = server.origin + SUB_PATH;
  watch.origins.add(server.origin);
  try {
    await page.goto(`${site}?example=value-ids`);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    const [first] = await releasesKept(page);

    // Neither this example nor the graph's code was used in the first visit.
    server.close();
    await page.goto(`${site}?example=tour&step=end`);
    await expectState(page, "106");
    await expect(page.locator(".graph-node").first()).toBeAttached();

    const tour = `${folder}/examples/tour.ll`;
    await writeFile(tour, (await readFile(tour, "utf8")).replace("global i32 100", "global i32 200"));
    await run("tsx", ["tools/site/offline.ts", folder]);
    server = await listen(underSubPath(folder), Number(new URL(site).port));
    await page.goto(`${site}?example=tour&step=end`);
    await expectState(page, "206");

    await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
    await expect.poll(() => releasesKept(page)).not.toContain(first);
    server.close();
    await page.goto(`${site}index.html?example=tour&step=end`);
    await expectState(page, "206");
  } finally {
    server.close();
  }
});
