import { defineConfig } from "@playwright/test";

export const chromiumOptions = {
  executablePath: process.env.PODYARD_CHROMIUM,
  args: ["--disable-background-networking", "--disable-component-update"],
};

const firefox = process.env.PODYARD_FIREFOX;

// The tests serve dist/ themselves, on a free port and under a sub-path: see tests/browser/site.js.
// The limits are long because nothing here is timed; they only end a test that is stuck.
export default defineConfig({
  testDir: "tests/browser",
  forbidOnly: true,
  fullyParallel: true,
  workers: 2,
  reporter: "list",
  timeout: 240_000,
  expect: { timeout: 45_000 },
  use: { viewport: { width: 1440, height: 900 }, screenshot: "only-on-failure", actionTimeout: 45_000 },
  projects: [
    { name: "chromium", use: { launchOptions: chromiumOptions } },
    {
      name: "firefox",
      grep: /@main/,
      // An installed Firefox lacks the patches of Playwright and is driven over WebDriver BiDi. Playwright
      // is pinned in package.json because 1.66 sends a command that Firefox ESR 153 does not know.
      use: { browserName: "firefox", channel: firefox && "moz-firefox", launchOptions: { executablePath: firefox } },
    },
  ],
});
