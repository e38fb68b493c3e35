// The manual in the site, and the recipes that it gives for other people's manuals.
import type { Page } from "@playwright/test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { files } from "../../www/npm/server.ts";
import { expectState, playgroundIn, run, test, writeFiles } from "./embedding.ts";
import { expect } from "./harness.ts";

/** The files of one section of docs/embedding.md: each code block that follows a file's name. */
function recipe(heading: string, site: string): Record<string, string> {
  const sections = readFileSync("docs/embedding.md", "utf8").split("\n## ");
  const section = sections.find((text) => text.startsWith(`${heading}\n`))!;
  const blocks = section
    .replaceAll("https://example.org/irscope/", site)
    .matchAll(/`(\S+)`:\n\n(`+)\w+\n(.*?\n)\2\n/gs);
  return Object.fromEntries([...blocks].map(([, name, , content]) => [name!, content!]));
}

async function expectVectorSum(page: Page) {
  const element = page.locator("irscope-playground");
  await expectState(playgroundIn(element), "<i8 31, i8 42>");
  await expect(element.locator("pre")).toBeHidden();
}

test("the mdBook recipe works", async ({ page, folder, serve, site }) => {
  await writeFiles(folder, { ...recipe("mdBook", site), "src/SUMMARY.md": "- [Folding](chapter.md)\n" });
  await run("mdbook", ["build", folder]);
  await page.goto(`${await serve(files(join(folder, "book")))}/chapter.html`);
  await expectVectorSum(page);
});

test("the Sphinx recipe works", async ({ page, folder, serve, site }) => {
  await writeFiles(folder, recipe("Sphinx", site));
  await run(".tools/python/bin/sphinx-build", ["--fail-on-warning", folder, join(folder, "_build")]);
  await page.goto(await serve(files(join(folder, "_build"))));
  await expectVectorSum(page);
});

test("the manual has live embeds", async ({ page }) => {
  await page.goto("manual/embedding.html");
  const element = page.locator("irscope-playground").first();
  await element.scrollIntoViewIfNeeded();
  await expectState(playgroundIn(element), "5");
});

test("the manual has every page of docs/, and its links lead somewhere", () => {
  const broken = [];
  for (const source of readdirSync("docs").filter((name) => name.endsWith(".md") && name !== "SUMMARY.md")) {
    const name = source === "README.md" ? "index.html" : source.replace(/md$/, "html");
    expect(existsSync(`dist/manual/${name}`), `docs/SUMMARY.md lists ${source}`).toBe(true);
    const [content] = /<main>.*<\/main>/s.exec(readFileSync(`dist/manual/${name}`, "utf8"))!;
    for (const [, path, id] of content.matchAll(/<(?:a|img)\b[^>]* (?:href|src)="([^":#?]*)(?:#([^"]*))?"/g)) {
      const target = join("dist/manual", path === "" ? name : path!);
      if (!existsSync(target) || (id && !readFileSync(target, "utf8").includes(`id="${id}"`))) {
        broken.push(`${source}: ${path}#${id ?? ""}`);
      }
    }
  }
  expect(broken).toEqual([]);
});
