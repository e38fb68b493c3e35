import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { SUB_PATH } from "../../tests/browser/harness.ts";
import { expect, folding, type Playground } from "../../tests/browser/playground.ts";

/** The gzipped size of each file that a first visit fetches, until it shows the result and the graph of the user's IR. */
export async function downloadToFirstResult(app: Playground): Promise<Map<string, number>> {
  const names = new Set<string>();
  app.page.context().on("request", (request) => {
    const { protocol, pathname } = new URL(request.url());
    if (protocol === "http:") names.add(pathname.slice(SUB_PATH.length) || "index.html");
  });
  await app.visit();
  await app.open("own.ll", folding(42));
  await expect(app.note("%answer =")).toHaveText("42");
  await expect(app.page.locator(".graph-node").first()).toBeAttached();
  const sizes = new Map<string, number>();
  for (const name of [...names]) sizes.set(name, gzipSync(await readFile(`dist/${name}`), { level: 9 }).length);
  return sizes;
}
