// Takes the README's picture. Run it with scripts/screenshot.
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { chromiumOptions } from "../../playwright.config.js";
import { Podyard } from "./podyard.js";
import { DIST, ROOT, serve } from "./site.js";

const site = await serve({ directory: DIST });
const browser = await chromium.launch(chromiumOptions);
const page = await browser.newPage({ viewport: { width: 1440, height: 820 }, deviceScaleFactor: 1.5, reducedMotion: "reduce" });
const podyard = new Podyard(page, site);
await podyard.open("?example=free-cpu-in-the-wrong-places&t=end");
await podyard.pending.first().click();
await podyard.button(/^Apply: /).first().waitFor();
await page.screenshot({ path: join(ROOT, "docs/screenshot.png") });
await browser.close();
await site.close();
