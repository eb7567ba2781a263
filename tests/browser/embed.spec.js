import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { PENDING, embedded, test } from "./host.js";
import { Podyard, expect, fragment } from "./podyard.js";
import { ROOT } from "./site.js";

const engineDownloads = (site) => site.requests.filter(({ path }) => path.endsWith("podyard-wasm.lzma")).length;

test("five playgrounds of every source download the engine once", async ({ page, site, host }) => {
  await page.setViewportSize({ width: 700, height: 3000 });
  await host(`<podyard-playground example="host-port-retry-storm"></podyard-playground>
    <podyard-playground src="pending.yaml"></podyard-playground>
    <podyard-playground link="${fragment(PENDING)}"></podyard-playground>
    <podyard-playground>${PENDING.replace(/^/gm, "    ")}</podyard-playground>
    <podyard-playground><script type="text/yaml">\n${PENDING}</script></podyard-playground>`);
  await expect(embedded(page).nodes).toHaveCount(4);
  for (const index of [1, 2, 3, 4]) await expect(embedded(page, index).pending).toHaveCount(1);
  expect(engineDownloads(site)).toBe(1);
});

test("a playground loads when scrolled to, and notices when it is out of sight", async ({ page, site, host }) => {
  await host(`<div class="gap"></div><podyard-playground src="pending.yaml"></podyard-playground>`);
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  expect(await page.locator("iframe").getAttribute("src")).toBeNull();
  expect(site.requests.map(({ path }) => path)).toEqual(["embed.js"]);
  await page.locator("podyard-playground").scrollIntoViewIfNeeded();
  await expect(embedded(page).running).toHaveCount(2);
  await page.evaluate(() => scrollTo(0, 0));
  await expect(embedded(page).page.locator("body")).toHaveAttribute("data-out-of-sight");
});

test("a playground that plays goes on when it comes back into sight", async ({ page, host }) => {
  await host(`<podyard-playground example="host-port-retry-storm"></podyard-playground><div class="gap"></div>`);
  const podyard = embedded(page);
  await expect.poll(podyard.now).toBeGreaterThan(0);
  await page.evaluate(() => scrollTo(0, 3000));
  await expect(podyard.page.locator("body")).toHaveAttribute("data-out-of-sight");
  const left = await podyard.now();
  await page.evaluate(() => scrollTo(0, 0));
  await expect.poll(podyard.now).toBeGreaterThan(left + 1000);
});

test("it starts small, grows, resets and leaves no trace @main", async ({ page, host }) => {
  await page.setViewportSize({ width: 700, height: 1400 });
  await host(`<podyard-playground src="pending.yaml" t="end"></podyard-playground>`);
  const traces = () => [location.href, history.length, localStorage.length, sessionStorage.length];
  const before = await page.evaluate(traces);
  const podyard = embedded(page);
  const body = podyard.page.locator("body");
  const fits = () => body.evaluate((body) => Math.abs(body.getBoundingClientRect().height - innerHeight) <= 1);
  await expect(podyard.pending).toHaveCount(1);
  await expect(podyard.page.locator(".story, .inspector, .dock")).toHaveCount(0);
  await expect.poll(fits).toBe(true);

  await podyard.pending.click();
  await expect(podyard.button(/^Apply: /).first()).toBeVisible();
  await expect.poll(fits).toBe(true);
  await podyard.selectNode("node-3");
  await podyard.click(/^Remove.*dedicated/);
  await expect(podyard.running).toHaveCount(3);
  const full = podyard.page.getByRole("link", { name: "Open in full" });
  await expect(full).not.toHaveAttribute("href", /t=end/);
  const edited = await full.getAttribute("href");

  await podyard.click("Reset");
  await expect(podyard.pending).toHaveCount(1);
  expect(await page.evaluate(traces)).toEqual(before);

  await page.goto(edited);
  await expect(new Podyard(page).steps).toHaveText([/kubectl taint node.* node-3/]);
});

test("an embed on the site's own origin stores nothing", async ({ page, podyard, site }) => {
  await page.goto(`${site.url}?embed=1&panels=terminal&t=end${fragment(PENDING)}`);
  const address = page.url();
  await podyard.type("kubectl cordon node-1");
  const stored = async () => [localStorage.length, sessionStorage.length, (await navigator.serviceWorker.getRegistrations()).length];
  expect(await page.evaluate(stored)).toEqual([0, 0, 0]);
  expect(page.url()).toBe(address);
});

test("it follows the host's theme, unless it is given one", async ({ page, host }) => {
  await host(`<podyard-playground src="pending.yaml"></podyard-playground>
    <podyard-playground src="pending.yaml" theme="light"></podyard-playground>`);
  const root = (index) => embedded(page, index).page.locator("html");
  await expect(embedded(page, 1).nodes).toHaveCount(3);
  await expect(root(0)).toHaveAttribute("data-theme", "light");
  await page.evaluate(() => document.body.classList.add("dark"));
  await expect(root(0)).toHaveAttribute("data-theme", "dark");
  await expect(root(1)).toHaveAttribute("data-theme", "light");
});

test("options choose panels, the variant, pausing and read-only", async ({ page, host }) => {
  await host(`<podyard-playground example="host-port-retry-storm" variant="expected" panels="story,events,terminal"
    autoplay="false" release="1.31" readonly></podyard-playground>`);
  const podyard = embedded(page);
  await expect(podyard.button("expected")).toHaveAttribute("aria-pressed", "true");
  await expect(podyard.button("Play")).toBeVisible();
  await expect(podyard.story).toBeVisible();
  await expect(podyard.story.locator(".releases > summary")).toHaveText("Kubernetes 1.31");
  await podyard.click("Go to the end of the story");
  await expect(podyard.dock.locator(".tabs button")).toHaveText([/Events/, /Terminal/]);
  await podyard.nodes.first().locator(".node-name").click();
  await expect(podyard.inspector.locator("h2")).toBeVisible();
  await podyard.panel("Terminal");
  await expect(podyard.button(/Cordon|Drain|Delete|Edit|Remove/)).toHaveCount(0);
  await expect(podyard.page.getByRole("textbox")).toHaveCount(0);
});

test("a missing file and a bad scenario say why", async ({ page, host }) => {
  await host(`<podyard-playground src="gone.yaml"></podyard-playground><podyard-playground>kind: [</podyard-playground>`);
  await expect(page.getByRole("alert")).toContainText("gone.yaml answered 404");
  await expect(embedded(page).page.getByRole("alert")).toContainText("line 1");
});

test("both snippets of Share work on another site", async ({ page, podyard, host }) => {
  await podyard.openText(PENDING);
  await podyard.link();
  const snippet = (title) => podyard.dialog.locator("details", { hasText: title }).locator("pre").textContent();
  await host((await snippet("Embed with the element")) + (await snippet("Embed with an iframe")));
  for (const index of [0, 1]) await expect(embedded(page, index).pending).toHaveCount(1);
});

test("the manual's blocks become playgrounds", async ({ page, site }) => {
  const blocks = (file) => readFileSync(join(ROOT, "docs", file), "utf8").match(/^```podyard\b/gm)?.length ?? 0;
  const chapters = readdirSync(join(ROOT, "docs")).filter((file) => file.endsWith(".md") && blocks(file) > 0);
  expect(chapters).toContain("index.md");
  for (const chapter of chapters) {
    await page.goto(`${site.url}manual/${chapter.replace(".md", ".html")}`);
    await expect(page.locator("podyard-playground")).toHaveCount(blocks(chapter));
    for (let index = 0; index < blocks(chapter); index++) {
      await page.locator("podyard-playground").nth(index).scrollIntoViewIfNeeded();
      await expect(embedded(page, index).nodes.first()).toBeVisible();
    }
  }
});
