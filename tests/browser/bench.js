// Prints the page's figures as rows of a Markdown table. Run it with scripts/bench-page.
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";
import { chromiumOptions } from "../../playwright.config.js";
import { WORKLOADS, largeCluster, thirtyNodes } from "./clusters.js";
import { Podyard, examples, fragment } from "./podyard.js";
import { DIST, ROOT, serve } from "./site.js";

const NATIVE = process.env.PODYARD_NATIVE ?? join(ROOT, "target/release/podyard");
const ENGINE = `${readdirSync(DIST).find((name) => name.startsWith("assets-"))}/podyard-wasm.js`;
const PATIENCE = { timeout: 600_000 };

const browser = await chromium.launch(chromiumOptions);
const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
const seconds = (milliseconds) => `${(milliseconds / 1000).toFixed(2)} s`;

/** Runs `work` in a browser with empty caches. */
async function fresh(work, pace) {
  const site = await serve({ directory: DIST, files: { "blank.html": "<!doctype html>" }, pace });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  try {
    return await work(new Podyard(page, site));
  } finally {
    await page.close();
    await site.close();
  }
}

async function median(times, measure) {
  const values = [];
  while (values.length < times) values.push(await measure());
  return percentile(values, 0.5);
}

async function speed() {
  for (const workload of WORKLOADS) {
    const text = largeCluster({ nodes: 5000, pods: 10_000, workload, steps: ["sleep 3000", "kubectl get pods --no-headers"] });
    const native = await median(3, () => {
      const start = performance.now();
      execFileSync(NATIVE, ["run", "-"], { input: text, maxBuffer: 2 ** 28 });
      return performance.now() - start;
    });
    const inChromium = async ({ page, site }) => {
      await page.goto(`${site.url}blank.html`);
      return page.evaluate(
        async ([engine, text]) => {
          const { startEngine, completeEngine } = await import(new URL("engine.js", engine));
          await startEngine();
          await completeEngine();
          const { Simulation } = await import(engine);
          const start = performance.now();
          const cluster = new Simulation(text);
          cluster.finish();
          const time = performance.now() - start;
          const running = cluster.run("kubectl get pods").stdout.match(/Running/g).length;
          if (running !== 10_000) throw new Error(`${running} pods run`);
          return time;
        },
        [site.url + ENGINE, text],
      );
    };
    const wasm = await median(3, () => fresh(inChromium));
    row(`\`${workload}\` in Chromium`, `${seconds(wasm)}, ${(wasm / native).toFixed(1)} times native (${seconds(native)})`, "3 times");
  }
}

async function importCluster(podyard, options) {
  await podyard.open("?t=0");
  await podyard.click("Paste my problem");
  const buffer = Buffer.from(largeCluster(options));
  await podyard.page.locator("input[type=file]").setInputFiles({ name: "large.json", mimeType: "application/json", buffer });
  await podyard.page.locator(".overview").waitFor(PATIENCE);
}

const memory = () =>
  fresh(async (podyard) => {
    // The page takes a story to end at a command that waits for 15 minutes, so the wait comes in parts.
    await importCluster(podyard, { nodes: 5000, pods: 150_000, steps: Array(18).fill("sleep 500") });
    await podyard.click("Go to the end of the story");
    await podyard.page.waitForFunction(() => document.querySelector(".clock").dataset.now >= 9_000_000, null, PATIENCE);
    await podyard.page.getByText("150000 pods").first().waitFor();
    const bytes = await podyard.page
      .workers()[0]
      .evaluate(async (engine) => (await (await import(engine)).default()).memory.buffer.byteLength, podyard.site.url + ENGINE);
    row("5,000 nodes and 150,000 pods: the engine's memory in the page", `${Math.round(bytes / 1e6)} MB`, "1,000 MB");
  });

const longestTask = () =>
  fresh(async (podyard) => {
    await importCluster(podyard, { nodes: 5000, pods: 10_000, steps: ["sleep 600"] });
    await podyard.panel("Decisions");
    await podyard.hurry();
    const from = await podyard.now();
    const longest = await podyard.page.evaluate(async () => {
      const durations = [0];
      new PerformanceObserver((tasks) => durations.push(...tasks.getEntries().map((task) => task.duration))).observe({ type: "longtask" });
      await new Promise((over) => setTimeout(over, 15_000));
      return Math.max(...durations);
    });
    if ((await podyard.now()) <= from) throw new Error("the clock did not run");
    row("5,000 nodes, playing: the longest task of the main thread", longest ? `${longest} ms` : "Under 50 ms", "100 ms");
  });

/** In the page: milliseconds from each act until a frame that shows its result has been painted. */
async function timeActs() {
  const find = (selector) => document.querySelector(selector);
  const time = async (act, isShown) => {
    const start = performance.now();
    act();
    do {
      await new Promise(requestAnimationFrame);
      if (performance.now() - start > 20_000) throw new Error(`${location.search}: never came true: ${isShown}`);
    } while (!isShown());
    await new Promise((painted) => setTimeout(painted));
    const taken = performance.now() - start;
    await new Promise((idle) => setTimeout(idle, 60));
    return taken;
  };
  const times = { scrub: [], edit: [] };
  const slider = find(".timeline input");
  const last = slider.max - 1;
  const tries = 20;
  while (times.scrub.length < tries) {
    // Back and forth over the whole story, and last to its end.
    const share = (((times.scrub.length + 1) * 7 - 1) % tries + 1) / tries;
    const tenths = Math.round(last * share);
    const scrub = () => Object.assign(slider, { value: tenths }).dispatchEvent(new InputEvent("input", { bubbles: true }));
    times.scrub.push(await time(scrub, () => Number(find(".clock").dataset.now) === tenths * 100));
  }
  const cordon = () => [...document.querySelectorAll(".inspector button")].find((button) => /^(Unc|C)ordon$/.test(button.textContent));
  if (!find(".node").matches(".selected")) await time(() => find(".node-name").click(), cordon);
  while (times.edit.length < tries) {
    const before = find(".node").matches(".cordoned");
    times.edit.push(await time(() => cordon().click(), () => find(".node").matches(".cordoned") !== before));
  }
  return times;
}

const latency = () =>
  fresh(async (podyard) => {
    const measured = [];
    for (const name of examples()) {
      await podyard.open(`?example=${name}&t=end`);
      measured.push({ name, ...(await podyard.page.evaluate(timeActs)) });
    }
    const cluster = process.env.PODYARD_CLUSTER ? readFileSync(process.env.PODYARD_CLUSTER, "utf8") : thirtyNodes();
    await podyard.openText(cluster);
    const thirty = await podyard.page.evaluate(timeActs);
    for (const act of ["scrub", "edit"]) {
      const p95 = (times) => Math.round(percentile(times[act], 0.95));
      const slowest = measured.toSorted((a, b) => p95(b) - p95(a))[0];
      const all = { [act]: measured.flatMap((times) => times[act]) };
      const over = measured.filter((times) => p95(times) > 50).length;
      const detail = `the slowest example, \`${slowest.name}\`, ${p95(slowest)} ms; ${over} of ${measured.length} over the target`;
      row(`The examples: ${act} to the new picture, 95th percentile`, `${p95(all)} ms (${detail})`, "50 ms");
      row(`30 nodes and 300 pods: ${act} to the new picture, 95th percentile`, `${p95(thirty)} ms`, "50 ms");
    }
  });

/** One line of 10 Mbit/s that all responses share. */
function slowLine() {
  let free = 0;
  return (bytes) => {
    free = Math.max(free, performance.now() - 2) + bytes / 1250;
    return sleep(Math.max(0, free - performance.now()));
  };
}

async function coldOpen() {
  const link = fragment(readFileSync(join(ROOT, "examples/host-port-retry-storm.yaml")));
  const open = async ({ page, site }) => {
    await page.goto(site.url + link, { waitUntil: "commit" });
    return (await page.waitForFunction(() => document.querySelector(".node .pod") && performance.now())).jsonValue();
  };
  row("Opening a link, cold, at 10 Mbit/s, until pods are on nodes", seconds(await median(5, () => fresh(open, slowLine()))), "2 s");
}

/** The guide's eight figures, and two storms that play for as long as they are in sight. */
async function openArticle({ page, site }) {
  const names = readdirSync(join(DIST, "manual/figures")).filter((name) => name.endsWith(".yaml"));
  const figures = names.map((name) => {
    const path = `manual/figures/${name.replace(".yaml", "")}`;
    return `<podyard-playground figure src="${path}.yaml"><img src="${path}.svg" alt="" elementtiming="poster"></podyard-playground>`;
  });
  const storm = '<podyard-playground example="host-port-retry-storm"></podyard-playground>';
  const gap = '<p style="height: 1200px">Text</p>';
  site.files["article.html"] = `<!doctype html><script src="embed.js"></script>${[...figures, storm, storm].join(gap)}${gap}${gap}`;
  await page.goto(`${site.url}article.html`, { waitUntil: "commit" });
}

/** In the page: milliseconds from the navigation until the first image was painted. */
const timePoster = () =>
  new Promise((painted) => new PerformanceObserver((list) => painted(list.getEntries()[0].startTime)).observe({ type: "element", buffered: true }));

/** In the page: scrolls to each playground, and gives the milliseconds until it is live. */
async function visitAll() {
  const times = [];
  for (const playground of document.querySelectorAll("podyard-playground")) {
    const start = performance.now();
    playground.scrollIntoView();
    if (!playground.outcome) await new Promise((live) => playground.addEventListener("outcome", live));
    times.push(performance.now() - start);
  }
  return times;
}

/** In the page: moves a slider of the first figure, and gives the milliseconds until each answer. */
async function moveSlider() {
  const figure = document.querySelector('[src*="requests"]');
  figure.scrollIntoView();
  const times = [];
  for (let turn = 0; turn < 20; turn++) {
    await new Promise((idle) => setTimeout(idle, 100));
    const start = performance.now();
    await figure.set("Replicas", 1 + (turn % 6));
    times.push(performance.now() - start);
  }
  return times;
}

/** The processor time that the browser's pages and workers take in so many seconds. */
async function processorTimeIn(duration) {
  const session = await browser.newBrowserCDPSession();
  const spent = async () => {
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    return processInfo.filter(({ type }) => type === "renderer").reduce((sum, { cpuTime }) => sum + cpuTime * 1000, 0);
  };
  const before = await spent();
  await sleep(duration * 1000);
  return Math.round((await spent()) - before);
}

async function figures() {
  const showPoster = async (podyard) => {
    await openArticle(podyard);
    return podyard.page.evaluate(timePoster);
  };
  row("A figure's image, cold, at 10 Mbit/s", seconds(await median(5, () => fresh(showPoster, slowLine()))), "0.5 s");
  await fresh(async (podyard) => {
    const { page } = podyard;
    await openArticle(podyard);
    await page.waitForLoadState();
    const [first, ...later] = await page.evaluate(visitAll);
    row("A figure is live", `${seconds(first)} for the first, ${seconds(percentile(later, 0.5))} for a later one`, "");
    const playing = await processorTimeIn(10);
    row("Ten on a page: a control's answer, 95th percentile", `${Math.round(percentile(await page.evaluate(moveSlider), 0.95))} ms`, "50 ms");
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    // Until the engines have collected their garbage.
    await sleep(30_000);
    row("Ten out of view: processor time in 10 s", `${await processorTimeIn(10)} ms, against ${playing} ms with a storm in view`, "None");
  }, slowLine());
}

const measures = { speed, memory, longestTask, latency, coldOpen, figures };
const chosen = process.argv.slice(2);
row("Measure", "Result", "Target");
row("---", "---", "---");
for (const name of chosen.length > 0 ? chosen : Object.keys(measures)) await measures[name]();
await browser.close();
