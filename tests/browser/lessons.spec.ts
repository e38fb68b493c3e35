// Every lesson is valid IR, and each of its notes is on the step that it speaks of: the first piece of code in a note
// must be in that step's sentence.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Example } from "../../tools/site/examples.ts";
import { expect, llvm, test } from "./harness.ts";

for (const { name } of JSON.parse(readFileSync("www/examples/index.json", "utf8")) as Example[]) {
  test(`the notes of ${name} are on their steps`, async ({ page }) => {
    const file = `www/examples/${name}.ll`;
    for (const input of readFileSync(file, "utf8").split(/^(?=; \*\*\* IR Dump)/m)) {
      execFileSync(llvm("llvm-as"), ["--disable-output"], { input });
    }
    const notes = [...readFileSync(file, "utf8").matchAll(/^;; (at|ask) \S+ (.*?): (.*(?:\n;; {2}.*)*)/gm)];
    expect(notes.length).toBeGreaterThan(1);

    await page.goto(`./?example=${name}`);
    const next = page.getByRole("button", { name: /Next note|Reveal/ });
    for (const [, kind, anchor, lines] of notes) {
      const note = lines!.replace(/\n;; +/g, " ");
      if (anchor !== "start") await next.click();
      await expect(page.locator(".lesson p")).toHaveText(note.replaceAll("`", ""));
      await expect(next).toHaveText(kind === "ask" ? "Reveal" : "Next note");
      if (kind === "at" && anchor !== "start" && anchor !== "end")
        await expect(page.locator(".sentence")).toContainText(note.split("`")[1]!);
    }
    await expect(next).toBeDisabled();
  });
}
