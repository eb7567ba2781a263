// Figures in an article, and the article's hold on them.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { largeCluster } from "./clusters.js";
import { PENDING, embedded, test } from "./host.js";
import { Podyard, expect, fragment } from "./podyard.js";
import { ROOT, serve } from "./site.js";

const doc = (path) => readFileSync(join(ROOT, "docs", path), "utf8");
const REQUESTS = doc("figures/requests.yaml");
const POSTER = `<img alt="Opening" src="data:image/svg+xml,${encodeURIComponent(doc("figures/requests.svg"))}">`;
const figure = (more = "") => `<podyard-playground figure ${more} link="${fragment(REQUESTS)}">${POSTER}</podyard-playground>`;
const element = (page) => page.locator("podyard-playground");
const call = (page, name, ...words) => element(page).evaluate((it, [name, words]) => it[name](...words), [name, words]);

test("a host page drives a figure, and hears the outcome @main", async ({ page, host }) => {
  await host(figure());
  await element(page).evaluate((it) => {
    window.heard = [];
    it.addEventListener("outcome", ({ detail }) => window.heard.push(detail.readyPods));
  });
  const frame = embedded(page);
  expect(await call(page, "set", "CPU request", "2000m")).toMatchObject({ readyPods: 4, pendingPods: 0, findings: [] });
  const drained = await call(page, "run", "kubectl drain node-1 node-2");
  expect(drained).toMatchObject({ readyPods: 2, pendingPods: 2, findings: ["unschedulable"], exitCode: 0 });
  expect(drained.controls).toEqual({ Replicas: "4", "CPU request": "2000m" });
  await expect(frame.page.locator("figcaption")).toContainText(drained.caption);
  expect((await call(page, "run", "kubectl get nodes")).output).toContain("SchedulingDisabled");
  expect(await call(page, "seek", 0.5)).toMatchObject({ seconds: 0.5, readyPods: 0 });
  await expect(call(page, "set", "Replicas", 99)).rejects.toThrow("Replicas has no position 99");
  await expect(frame.page.locator(".alert")).toHaveCount(0);
  expect(await call(page, "reset")).toMatchObject({ readyPods: 3, pendingPods: 1 });

  await frame.page.getByLabel("Replicas").fill("1");
  await expect.poll(() => page.evaluate(() => window.heard.at(-1))).toBe(2);
  const { seconds } = await call(page, "play");
  await expect.poll(async () => (await call(page, "run", "kubectl get pods")).seconds).toBeGreaterThan(seconds);
  const paused = await call(page, "pause");
  expect((await call(page, "run", "kubectl get pods")).seconds).toBe(paused.seconds);
});

test("attributes are live, and a scenario that does not load says so", async ({ page, host }) => {
  await host(`<podyard-playground example="host-port-retry-storm" t="3"></podyard-playground>`);
  const frame = embedded(page);
  const set = (name, value) => element(page).evaluate((it, [name, value]) => it.setAttribute(name, value), [name, value]);
  await expect(frame.clock).toHaveText("0:03");
  await set("t", "20");
  await expect(frame.clock).toHaveText("0:20");
  await set("variant", "expected");
  await expect(frame.pending).toHaveCount(1);
  await set("select", "Node/node-2");
  await expect(frame.inspector.locator("h2")).toHaveText("node-2");
  await element(page).evaluate((it) => it.addEventListener("error", ({ detail }) => (window.fault = detail.message)));
  await set("example", "no-such-example");
  await expect.poll(() => page.evaluate(() => window.fault)).toContain("unknown example");
  await expect(call(page, "seek", 1)).rejects.toThrow("unknown example");
});

test("the opening picture shows before the engine has come, and with no script", async ({ browser, page, host }) => {
  let release;
  const held = new Promise((released) => (release = released));
  await page.route("**/podyard-wasm.lzma", async (route) => (await held, route.continue()));
  await host(figure());
  await expect(page.getByAltText("Opening")).toBeVisible();
  const before = await element(page).boundingBox();
  release();
  await expect(embedded(page).nodes).toHaveCount(3);
  await expect(page.getByAltText("Opening")).toBeHidden();
  expect(await element(page).boundingBox()).toEqual(before);

  const plain = await browser.newPage({ javaScriptEnabled: false });
  await plain.goto(page.url());
  await expect(plain.getByAltText("Opening")).toBeVisible();
  await plain.close();
});

test("a figure has a clock and other resources only if asked, and its link has its settings", async ({ page, host }) => {
  await host(figure() + figure('panels="clock,resources"'));
  const [bare, full] = [embedded(page), embedded(page, 1)];
  await expect(bare.node("node-1").locator(".meter")).toHaveCount(1);
  await expect(bare.page.locator(".clock, .dock, .top, .toolbar")).toHaveCount(0);
  await expect(full.node("node-1").locator(".meter")).toHaveCount(2);
  await expect(full.clock).toBeVisible();

  await bare.page.getByLabel("Replicas").fill("7");
  await expect(bare.page.locator("figcaption")).toContainText("5 web pods are Pending");
  const link = bare.page.getByRole("link", { name: "Open in full" });
  await expect(link).not.toHaveAttribute("href", new RegExp(fragment(REQUESTS)));
  await page.goto(await link.getAttribute("href"));
  await expect(page.getByLabel("Replicas")).toHaveAttribute("aria-valuetext", "8");
});

/** In a figure: what sticks out of it or is cut, and whether the picture had to shrink much. */
const flaws = (body) => {
  const outside = [...body.querySelectorAll(".node, .tray, .rule, .knob")].filter((part) => {
    const box = part.getBoundingClientRect();
    return box.top < -1 || box.left < 0 || box.right > innerWidth || box.bottom > innerHeight + 1;
  });
  const caption = body.querySelector("figcaption .note span");
  return [
    ...outside.map((part) => `${part.className} sticks out`),
    ...(caption.scrollHeight > caption.clientHeight + 1 ? [`cut: ${caption.textContent}`] : []),
    ...(parseFloat(body.querySelector(".fitted > div").style.scale) < 0.75 ? ["shrunk"] : []),
    ...(document.documentElement.scrollHeight > innerHeight ? ["scrolls"] : []),
  ];
};

for (const [width, height] of [[740, 412], [390, 502]]) {
  test(`the guide's figures keep their height and fit, in a window ${width} px wide`, async ({ page, site }) => {
    await page.emulateMedia({ reducedMotion: "reduce" });
    await page.setViewportSize({ width, height: 800 });
    await page.goto(`${site.url}manual/guide.html`);
    await expect(element(page)).toHaveCount(8);
    for (const one of await element(page).all()) {
      await one.scrollIntoViewIfNeeded();
      const frame = one.frameLocator("iframe");
      const slider = frame.getByRole("slider").first();
      for (const key of ["Shift", "End", "Home"]) {
        await slider.press(key);
        await one.evaluate((it) => it.pause());
        await expect.poll(() => frame.locator("body").evaluate(flaws), `${await one.getAttribute("src")} ${key}`).toEqual([]);
        expect((await one.boundingBox()).height).toBe(height);
      }
    }
  });
}

test("Share previews the figure, and its snippets keep the moment and a lesson's task", async ({ page, podyard, host }) => {
  await podyard.openText(REQUESTS);
  await podyard.click("Share");
  const part = (title) => podyard.dialog.locator("details", { hasText: title });
  await part("Embed as a figure").locator("summary").click();
  await expect(embedded(page).page.locator("figcaption")).toContainText("1 web pod is Pending");
  const asFigure = await part("Embed as a figure").locator("pre").textContent();

  await podyard.open("?example=01-requests&t=3");
  await podyard.click("Share");
  await podyard.dialog.getByLabel(/^Open paused at/).check();
  await expect(part("Embed with the element").locator("pre")).toContainText('t="3"');
  await host(asFigure + (await part("Embed with the element").locator("pre").textContent()).replace(/<script.*/, ""));
  await expect(page.locator("podyard-playground img")).toHaveAttribute("alt", /1 web pod is Pending/);
  await expect(embedded(page).page.getByLabel("Replicas")).toBeVisible();
  const lesson = embedded(page, 1);
  await expect(lesson.clock).toHaveText("0:03");
  await lesson.click("Show hint 1 of 2");
  await expect(lesson.story).toContainText(/Four web pods are ready.*Each node has 4 CPUs/s);
});

test("Share offers Minimise for a link that is too long", async ({ podyard }) => {
  await podyard.openText(largeCluster({ nodes: 3000, pods: 100 }).replaceAll('"cpu":"16"', '"cpu":"0"'));
  await podyard.click("Share");
  await expect(podyard.dialog).toContainText("may cut this link");
  await podyard.click("Minimise", podyard.dialog);
  await expect(podyard.page.locator(".toast")).toContainText("Minimised");
  expect((await podyard.link()).length).toBeLessThan(2000);
});

test("the manual's recipe for MkDocs builds a site with a live playground", async ({ page, site }, { outputDir }) => {
  const recipe = doc("embedding.md").split("**MkDocs.**")[1];
  const block = (language) => recipe.match(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "s"))[1];
  mkdirSync(join(outputDir, "docs"), { recursive: true });
  // The default theme loads its highlighter from another host.
  const head = "site_name: Docs\ntheme: {name: mkdocs, highlightjs: false}\n";
  writeFileSync(join(outputDir, "mkdocs.yml"), head + block("yaml").replace("https://example.org/podyard/", site.url));
  writeFileSync(join(outputDir, "docs/podyard.js"), block("js"));
  writeFileSync(join(outputDir, "docs/index.md"), `# Docs\n\n\`\`\`podyard\n${PENDING}\`\`\`\n`);
  execFileSync("mkdocs", ["build", "--strict", "--quiet"], { cwd: outputDir });
  const docs = await serve({ directory: join(outputDir, "site") });
  await page.goto(docs.url);
  await expect(new Podyard(page.frameLocator("iframe")).pending).toHaveCount(1);
  await docs.close();
});
