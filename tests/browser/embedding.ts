// What the specs of embeds, figures and packages share.
import type { FrameLocator, Locator, Page } from "@playwright/test";
import { execFile } from "node:child_process";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { test as base, expect } from "./harness.ts";

export const run = promisify(execFile);

/** A function whose `%x` folds to `a + 1000`. */
export const adding = (a: number) => `define i32 @f() {\n  %x = add i32 ${a}, 1000\n  ret i32 %x\n}\n`;

export const playgroundIn = (element: Locator) => element.locator("iframe").contentFrame();

/** Waits until the source shows `state` beside a value. */
export async function expectState(playground: Page | FrameLocator, state: string | RegExp) {
  await expect(playground.locator(".cm-line .note-last").filter({ hasText: state }).first()).toBeAttached();
}

export async function writeFiles(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
}

export const test = base.extend<{ folder: string }>({
  /** An empty folder outside the checkout. */
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  folder: async ({}, use) => {
    const folder = await mkdtemp(join(tmpdir(), "irscope-"));
    await use(folder);
    await rm(folder, { recursive: true, force: true });
  },
});
