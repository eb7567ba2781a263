import { defineConfig } from "@playwright/test";

// The tests serve dist/ themselves, on a free port and under a sub-path: see tests/browser/site.js.
export default defineConfig({
  testDir: "tests/browser",
  forbidOnly: true,
  fullyParallel: true,
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    screenshot: "only-on-failure",
    actionTimeout: 20_000,
    launchOptions: {
      executablePath: process.env.PODYARD_CHROMIUM,
      args: ["--disable-background-networking", "--disable-component-update"],
    },
  },
});
