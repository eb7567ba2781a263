// The picture, as it is laid out in a real browser. What it holds is tested in crates/session.
import { largeCluster, thirtyNodes } from "./clusters.js";
import { expect, test } from "./podyard.js";

const box = (locator) => locator.boundingBox();
const STILL = { reducedMotion: "reduce" };

/** How many of the elements are cut off by the stage. */
const outOfView = (page, selector) =>
  page.locator(".stage > .scroll").evaluate((stage, selector) => {
    const room = stage.getBoundingClientRect();
    const boxes = [...stage.querySelectorAll(selector)].map((element) => element.getBoundingClientRect());
    return boxes.filter((it) => it.top < room.top || it.bottom > room.bottom || it.left < room.left || it.right > room.right).length;
  }, selector);

test("pods, a pending pod and its ghost have one scale, and the ghost passes the rim @main", async ({ page, podyard }) => {
  await page.emulateMedia(STILL);
  await podyard.open("?example=free-cpu-in-the-wrong-places&t=end");
  await podyard.pending.click();
  await expect(podyard.inspector).toContainText("report");
  const node = podyard.node("node-1");
  await expect(node.locator(".ghost")).toHaveText("1 CPU too much");
  await expect(node.locator(".verdict p")).toContainText("Needs 3 CPU");
  const [vessel, pod, ghost] = await Promise.all([".vessel", ".pod", ".ghost"].map((part) => box(node.locator(part).first())));
  expect(pod.height / vessel.height).toBeCloseTo(1 / 4, 1);
  expect((await box(podyard.pending)).height / vessel.height).toBeCloseTo(3 / 4, 1);
  expect(ghost.y + ghost.height).toBeCloseTo(vessel.y + vessel.height / 2, -1);
  expect(ghost.y).toBeLessThan(vessel.y - 10);
});

test("a few nodes fill the stage, and View sizes pods by another resource", async ({ page, podyard }) => {
  await page.emulateMedia(STILL);
  await podyard.open("?example=welcome&t=end");
  const [stage, nodes] = [await box(page.locator(".stage > .scroll")), await box(page.locator(".bands"))];
  expect((nodes.width * nodes.height) / (stage.width * stage.height)).toBeGreaterThan(0.75);
  await podyard.view("Size pods by", "memory");
  await expect(page.locator(".census")).toContainText("sized by memory");
  await expect(podyard.button(/^db-0/)).toContainText("Gi");
});

test("30 nodes and their 300 pods are all in view, by zone or pool, and fullest first", async ({ page, podyard }) => {
  await page.emulateMedia(STILL);
  await podyard.openText(thirtyNodes());
  await expect(podyard.nodes).toHaveCount(30);
  const counts = await page.locator(".node .pod").evaluateAll((pods) => pods.map((pod) => Number(pod.dataset.count ?? 1)));
  expect(counts.reduce((sum, count) => sum + count)).toBe(300);
  expect(counts.filter((count) => count === 4)).toHaveLength(30);
  expect(await outOfView(page, ".node, .pod")).toBe(0);
  await expect(page.locator(".node-name").first()).toHaveText("…0-200");
  await expect(page.locator(".group-title").first()).toHaveText(/eu-central-1a.*10 nodes · \d+ pods · \d+% of CPU/);

  await podyard.view("Group nodes by", "example.com/pool");
  await expect(page.locator(".group-title")).toHaveText([/data.*6 nodes/, /general.*24 nodes/]);
  await podyard.view("Group nodes by", "");
  await page.locator(".menu.view > summary").click();
  await page.getByLabel("Fullest nodes first").check();
  const fullness = async () => (await page.locator(".meter").allTextContents()).map((text) => parseInt(text));
  await expect.poll(async () => (await fullness()).join()).toBe((await fullness()).toSorted((a, b) => b - a).join());
});

test("an overview has a region for each zone", async ({ page, podyard }) => {
  await podyard.openText(largeCluster({ nodes: 200, pods: 100, steps: [] }));
  await expect(page.locator(".region .group-title").first()).toContainText(/zone.*\d+ nodes/);
  expect(await page.locator(".region").count()).toBeGreaterThan(1);
  await expect(page.locator(".cells span")).toHaveCount(200);
});

test("rules are drawn: a lid, a budget, a spread, a repelling pod, a disk and thresholds", async ({ page, podyard }) => {
  const drawn = [
    ["03-taints", ".lid.shut", "gpu=true"],
    ["single-replica-blocks-drain", ".rule", "Needs 1, so none may go"],
    ["control-plane-counts-as-domain", ".rule", "maxSkew 1"],
    ["rollout-anti-affinity-deadlock", ".node:has(.pod .sign) .note", "Repels"],
    ["statefulset-tied-to-its-disk&select=Pod/default/db-0", ".node .note", "Disk data-db-0 is here"],
    ["large-pod-eviction-loop", ".threshold", "underused below 25%"],
  ];
  for (const [example, selector, words] of drawn) {
    await podyard.open(`?example=${example}&t=end`);
    await expect(page.locator(selector).first()).toContainText(words);
    expect(await outOfView(page, selector), example).toBe(0);
  }
});

test("each state but running has a sign", async ({ page, podyard }) => {
  await podyard.open("?example=host-port-retry-storm&t=end");
  for (const state of ["starting", "failed"]) await expect(page.locator(`.pod.${state} svg:visible`).first()).toBeVisible();
  await expect(page.locator(".census")).toContainText("151 failed");
  await podyard.open("?example=01-requests&t=end");
  await expect(podyard.pending.first().locator("> svg")).toBeVisible();
});

/** Notes what is moved by script, as the class of each element. */
const watchMotion = (page) =>
  page.evaluate(() => {
    window.moved = new Set();
    const animate = Element.prototype.animate;
    Element.prototype.animate = function (...options) {
      window.moved.add(this.matches(".pod") ? "pod" : this.className);
      return animate.apply(this, options);
    };
  });
const moved = (page) => page.evaluate(() => [...window.moved].toSorted());

test("pods drop in, rise out, bounce off and strain at a budget, unless motion is reduced", async ({ page, podyard }) => {
  const drain = async () => {
    await podyard.open("?example=welcome&t=7");
    await watchMotion(page);
    await podyard.click("Play");
    await expect(podyard.node("node-2").locator(".pod")).toHaveCount(1);
  };
  await drain();
  await expect.poll(() => moved(page)).toEqual(["echo", "pod"]);
  await podyard.open("?example=host-port-retry-storm&t=5");
  await watchMotion(page);
  await podyard.click("Play");
  await expect.poll(() => moved(page)).toContain("echo rejected");
  await podyard.open("?example=single-replica-blocks-drain&t=end");
  await expect(page.locator(".pod.refused")).toHaveCSS("animation-name", "refused");

  await page.emulateMedia(STILL);
  await expect(page.locator(".pod.refused")).toHaveCSS("animation-name", "none");
  await drain();
  expect(await moved(page)).toEqual([]);
});

test("arrow keys go from node to node and through the pods", async ({ page, podyard }) => {
  await podyard.openText(thirtyNodes());
  const second = podyard.nodes.nth(1);
  await page.locator(".node-name").first().focus();
  await page.keyboard.press("ArrowRight");
  await expect(second.locator(".node-name")).toBeFocused();
  await page.keyboard.press("ArrowUp");
  const pod = second.locator(".pod:focus");
  const name = (await pod.getAttribute("title")).split(":")[0];
  await page.keyboard.press("Enter");
  await expect(podyard.inspector.locator("h2")).toHaveText(name);
  await page.keyboard.press("Escape");
  await expect(pod).toBeFocused();
});

test("the list of workloads is whole, sorts, and stays under the pointer", async ({ page, podyard }) => {
  await podyard.openText(thirtyNodes());
  const names = page.locator(".workloads .row .jump");
  await expect(names).toHaveCount(24);
  await podyard.click("Sort by name");
  await expect(names.first()).toHaveText("logs-agent");
  await page.getByLabel("Search nodes and pods").fill("daemonset");
  await expect(names).toHaveCount(4);

  await podyard.open("?example=welcome&t=end");
  const row = page.locator(".workloads .row", { hasText: "StatefulSet" });
  const plus = await box(podyard.button(/^Scale db to 2/));
  for (let wanted = 2; wanted <= 12; wanted++) {
    await page.mouse.click(plus.x + plus.width / 2, plus.y + plus.height / 2);
    await expect(row).toContainText(`/${wanted} ready`);
  }
  await expect(page.locator(".findings .callout")).toContainText("Unschedulable");
  expect((await box(podyard.button(/^Scale db to 13/))).y).toBeCloseTo(plus.y, 0);
  await page.mouse.move(600, 300);
  await expect.poll(async () => (await box(row)).y).toBeGreaterThan(plus.y + 20);
});
