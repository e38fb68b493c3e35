// The playground as a user works it, for the specs.
import type { Locator, Page, Worker } from "@playwright/test";
import { readFile } from "node:fs/promises";
import { test as base, expect } from "./harness.ts";

export { expect };

export class Playground {
  readonly source: Locator;
  readonly sentence: Locator;
  readonly dialog: Locator;
  readonly toast: Locator;
  readonly selection: Locator;

  constructor(readonly page: Page) {
    this.source = page.getByRole("textbox", { name: "LLVM IR source" });
    this.sentence = page.locator(".sentence");
    this.dialog = page.getByRole("dialog");
    this.toast = page.locator(".toast");
    this.selection = page.getByRole("region", { name: "Selection" });
  }

  async visit(address = "./"): Promise<this> {
    await this.page.goto(address);
    await this.idle();
    return this;
  }

  async idle(): Promise<void> {
    await expect(this.page.locator("main")).toHaveAttribute("aria-busy", "false");
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async press(name: string | RegExp): Promise<void> {
    await this.button(name).click();
    await this.idle();
  }

  async view(title: string): Promise<void> {
    await this.page.getByRole("navigation").getByRole("button", { name: title, exact: true }).click();
    await this.idle();
  }

  /** Replaces the text, as a paste does. */
  async paste(text: string): Promise<void> {
    await this.source.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
    await this.idle();
  }

  /** Adds a comment at the start of the text, as typing does. */
  async annotate(comment: string): Promise<void> {
    await this.source.press("ControlOrMeta+Home");
    await this.page.keyboard.insertText(`; ${comment}\n`);
    await this.idle();
  }

  /** Selects the argument of this name, and submits a value in the dialog that pins it. */
  async pin(argument: string, value: string): Promise<void> {
    await this.line("define").locator(".note").first().click();
    await expect(this.selection.getByRole("heading", { level: 2 })).toHaveText(argument);
    await this.press("Pin to a value");
    await this.dialog.getByRole("textbox").fill(value);
    await this.page.keyboard.press("Enter");
  }

  async open(name: string, content: string | Buffer): Promise<void> {
    const file = { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) };
    await this.page.locator("input[type=file]").setInputFiles(file);
    await this.opened(name);
  }

  async drop(name: string, content: Buffer): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle(
      (file) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(file.bytes)], file.name));
        return transfer;
      },
      { name, bytes: [...content] },
    );
    await this.source.dispatchEvent("drop", { dataTransfer });
    await this.opened(name);
  }

  async opened(name: string): Promise<void> {
    await expect(this.page.locator(".file-name")).toHaveText(name);
    await this.idle();
  }

  engine(): Worker {
    const worker = this.page.workers().findLast((it) => it.url().includes("/worker-"));
    if (!worker) throw new Error("the engine's worker is not running");
    return worker;
  }

  line(text: string | RegExp): Locator {
    return this.page.locator(".cm-line", { hasText: text });
  }

  /** The note at the end of the line that holds `text`. */
  note(text: string | RegExp): Locator {
    return this.line(text).locator(".note-last");
  }

  panel(title: string | RegExp): Locator {
    return this.page.getByRole("region", { name: title, exact: true });
  }

  /** Brings one of the main panels to the front. */
  async show(title: string | RegExp): Promise<Locator> {
    await this.page.getByRole("group", { name: "Panels" }).getByRole("button", { name: title, exact: true }).click();
    return this.panel(title);
  }

  async step(): Promise<number> {
    return Number(await this.page.locator(".timeline").getAttribute("data-step"));
  }

  async steps(): Promise<number> {
    return Number(await this.page.getByRole("slider", { name: "Step" }).getAttribute("max"));
  }

  async expectStep(step: number): Promise<void> {
    await expect(this.page.locator(".timeline")).toHaveAttribute("data-step", String(step));
  }

  async seek(step: number): Promise<void> {
    await this.page.getByRole("slider", { name: "Step" }).fill(String(step));
    await this.expectStep(step);
  }

  async move(by: 1 | -1): Promise<void> {
    const step = await this.step();
    await this.button(by === 1 ? "Step forward" : "Step back").click();
    await this.expectStep(step + by);
  }

  /** Steps forward until the sentence matches. */
  async forwardTo(pattern: RegExp): Promise<void> {
    while (!pattern.test(await this.sentence.innerText())) {
      expect(await this.step(), `a step says ${String(pattern)}`).toBeLessThan(await this.steps());
      await this.move(1);
    }
  }

  async shared(field = "Link"): Promise<string> {
    await this.press("Share");
    const text = await this.dialog.getByRole("textbox", { name: field }).inputValue();
    await this.press("Close");
    return text;
  }

  async download(button: Locator): Promise<Buffer> {
    const started = this.page.waitForEvent("download");
    await button.click();
    return readFile(await (await started).path());
  }
}

/** Expects a table's rows to be these, each with its cells joined by ` | `. */
export async function expectRows(panel: Locator, rows: (string | RegExp)[]): Promise<void> {
  const read = (): Promise<string[]> =>
    panel
      .locator(".rows [role=row]")
      .evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.textContent).join(" | ")));
  await expect
    .poll(read)
    .toEqual(rows.map((row): unknown => (row instanceof RegExp ? expect.stringMatching(row) : row)));
}

export const test = base.extend<{ app: Playground }>({
  app: ({ page }, use) => use(new Playground(page)),
});

/** A module in which SCCP finds that `%answer` is `answer`. */
export const folding = (answer: number): string =>
  `define i32 @f() {\n  %answer = add i32 ${String(answer - 1)}, 1\n  ret i32 %answer\n}\n`;

/** A module of `count` functions, of which the one numbered N finds that `%vN` is N + 1. */
export const many = (count: number): string =>
  Array.from({ length: count }, (_, index) =>
    "define i32 @fN() {\n  %vN = add i32 N, 1\n  ret i32 %vN\n}\n".replaceAll("N", String(index)),
  ).join("");
