import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { SUB_PATH } from "../../tests/browser/harness.ts";
import { expect, type Playground } from "../../tests/browser/playground.ts";

/** The gzipped size of each file that a first visit fetches, until its graph is drawn and its first step is made. */
export async function downloadBeforeFirstStep(app: Playground): Promise<Map<string, number>> {
  const names = new Set<string>();
  app.page.context().on("request", (request) => {
    const { protocol, pathname } = new URL(request.url());
    if (protocol === "http:") names.add(pathname.slice(SUB_PATH.length) || "index.html");
  });
  await app.visit();
  await expect(app.page.locator(".graph-node").first()).toBeAttached();
  await app.move(1);
  const sizes = new Map<string, number>();
  for (const name of [...names]) sizes.set(name, gzipSync(await readFile(`dist/${name}`), { level: 9 }).length);
  return sizes;
}
