import { defineConfig } from "@playwright/test";
import tests from "../../playwright.config.ts";

export default defineConfig(tests, {
  testDir: ".",
  testMatch: "browser.ts",
  outputDir: "../../target/playwright",
  workers: 1,
  reporter: "dot",
  timeout: 900_000,
  expect: { timeout: 120_000 },
});
