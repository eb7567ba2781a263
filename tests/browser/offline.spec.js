import { cpSync, readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Podyard, expect, fixture, test } from "./podyard.js";
import { DIST } from "./site.js";

const ASSETS = () => readdirSync(DIST).find((name) => name.startsWith("assets-"));
const isKept = (page) => expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe("activated");
const loadedFrom = (page) =>
  page.evaluate(() => [...new Set(performance.getEntriesByType("resource").flatMap(({ name }) => name.match(/assets-\w+/) ?? []))]);

/** Leaves the service worker's copy as the only one. */
async function goOffline(page, site) {
  await site.close();
  await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
}

test("after one visit, examples and links open offline", async ({ page, podyard, site }) => {
  await podyard.open();
  await isKept(page);
  await goOffline(page, site);
  await podyard.open("?example=daemonset-desired-count&t=end");
  await expect(podyard.running).toHaveCount(2);
  await podyard.openText(fixture("pending.yaml"));
  await expect(podyard.pending).toHaveCount(1);
  await podyard.click("YAML");
  await expect(page.getByLabel("Scenario YAML")).toHaveValue(/node-3/);
});

test("a new release is taken whole, and replaces the offline copy", async ({ page, context, podyard, site }, info) => {
  await podyard.open();
  await isKept(page);

  site.directory = info.outputPath("release");
  cpSync(DIST, site.directory, { recursive: true });
  renameSync(join(site.directory, ASSETS()), join(site.directory, "assets-next"));
  for (const file of ["index.html", "offline.js"].map((name) => join(site.directory, name))) {
    writeFileSync(file, readFileSync(file, "utf8").replaceAll(ASSETS(), "assets-next"));
  }
  await podyard.open("?t=0");
  expect(await loadedFrom(page)).toEqual(["assets-next"]);
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await expect.poll(() => page.evaluate(async () => Boolean((await navigator.serviceWorker.ready).waiting))).toBe(true);

  // A page outside the site, from which to watch the old worker go with the last tab that it served.
  const next = await context.newPage();
  await next.goto(new URL("/", site.url).href);
  await page.close();
  await expect.poll(() => next.evaluate(() => caches.keys())).toEqual([expect.stringMatching(/assets-next$/)]);
  await goOffline(next, site);
  await new Podyard(next, site).open();
  expect(await loadedFrom(next)).toEqual(["assets-next"]);
});

test("the editor and a page of the manual work offline once they have been opened", async ({ page, podyard, site }) => {
  const visit = async () => {
    await podyard.open("?example=welcome");
    await podyard.click("YAML");
    await expect(page.locator(".cm-content")).toBeVisible();
    await page.goto(new URL("manual/commands.html", site.url).href);
    await expect(page.locator("main h1")).toHaveText("Commands");
  };
  await podyard.open();
  await isKept(page);
  await visit();
  await goOffline(page, site);
  await visit();
});

test("links open without the engine's second part, which its first use waits for", async ({ context, page, podyard }) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await context.route("**/podyard-rest.lzma", async (route) => (await held, route.continue()));
  for (const example of ["welcome", "node-failure-takes-six-minutes", "descheduler-node-affinity", "01-requests"]) {
    await podyard.open(`?example=${example}&t=end`);
    await expect(podyard.nodes.first()).toBeVisible();
  }
  await podyard.openText(fixture("pending.yaml"));
  await expect(podyard.pending).toHaveCount(1);
  await podyard.menu("More", "Run 100 seeds");
  await expect(page.getByRole("dialog")).toContainText("Starting");
  release();
  await expect(page.getByRole("dialog")).toContainText("100 seeds end");
});
