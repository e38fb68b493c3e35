// The starter engine, and the change to the whole one.
import { downloadBeforeFirstStep } from "./download.ts";
import { expect, folding, test } from "./playground.ts";

const WHOLE_ENGINE = "irscope-engine_bg.wasm";

test("a first visit downloads under 1 MB, gzipped, before its first step", async ({ app }) => {
  const sizes = await downloadBeforeFirstStep(app);
  expect([...sizes.keys()]).toEqual(expect.arrayContaining(["irscope-starter.wasm", "irscope-app_bg.wasm"]));
  expect([...sizes.values()].reduce((sum, size) => sum + size)).toBeLessThan(1_000_000);
});

test("the last good result outlives the change to the whole engine", async ({ app, context }) => {
  const fetched: string[] = [];
  context.on("request", (request) => fetched.push(request.url()));
  await app.visit("./?example=tour&step=end");
  const [steps, sentence] = [await app.steps(), await app.sentence.innerText()];
  expect(fetched.join()).not.toContain(WHOLE_ENGINE);

  // No lesson has an error, so the starter cannot report one.
  await app.paste("define i32 @f( {");
  expect(fetched.join()).toContain(WHOLE_ENGINE);
  await app.seek(1);
  await app.seek(steps);
  await expect(app.sentence).toHaveText(sentence);

  await app.paste(folding(42));
  await expect(app.note("%answer = add")).toHaveText(/42/);
});

test("an intrinsic, whose table the starter lacks, is folded all the same", async ({ app }) => {
  await app.visit("./?example=tour&step=end");
  await app.paste(`declare i32 @llvm.smax.i32(i32, i32)
    define i32 @f() {
      %most = call i32 @llvm.smax.i32(i32 3, i32 41)
      ret i32 %most
    }`);
  await expect(app.note("%most = call")).toHaveText(/41/);
});
