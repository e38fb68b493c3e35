import { spawnSync } from "node:child_process";
import { llvm } from "./harness.ts";
import { expect, test } from "./playground.ts";

const SOURCE = `void stop(void) __attribute__((noreturn));
static int scale = 10;
void rescale(int to) { scale = to; }
int scaled(int reading) { return reading / scale; }
static int pick(const int *all, int count, int at) { if (at >= count) stop(); return all[at]; }
int first(const int *all, int count) { return count > 0 ? pick(all, count, 0) : 0; }
int second(const int *all, int count) { return count > 1 ? pick(all, count, 1) : 0; }
`;

/** The two dumps that `irscope capture` keeps. */
function dumps(): Buffer {
  const flags = ["-print-before=ipsccp", "-print-after=constmerge"].flatMap((flag) => ["-mllvm", flag]);
  const input = `#line 1 "meter.c"\n${SOURCE}`;
  return spawnSync(llvm("clang"), ["-O2", "-g", "-c", "-o", "/dev/null", "-xc", "-", ...flags], { input }).stderr;
}

test("a pipeline's dumps open on what remains, and a line leads to its cause", async ({ app, page }) => {
  await app.visit("./?view=ipsccp");
  await app.open("meter.ll", dumps());
  const overview = app.panel("Overview");
  await expect(overview.getByRole("row").filter({ hasText: "meter.c:5" })).toContainText("goes later");

  await overview.getByRole("searchbox").fill("meter.c:4");
  await expect(overview.getByText("meter.c:5")).toBeHidden();
  await overview.getByRole("row").filter({ hasText: "survives" }).getByText("meter.c:4").click();
  await expect(app.panel("Why")).toContainText(/@scale.*store.*@rescale/s);
  await expect(overview).toBeVisible();
  await expect(page.getByLabel("Pass dump").locator(":checked")).toContainText("Before IPSCCPPass");
});
