// Why, what would fix it, and what if.
import { expect, fixture, test } from "./podyard.js";

const PENDING = fixture("pending.yaml");

test("two clicks lead from a pending pod to its cause and its cure @main", async ({ podyard }) => {
  await podyard.openText(PENDING);
  await podyard.pending.click();
  await expect(podyard.node("node-1").locator(".verdict")).toContainText(/anti-affinity.*app=web/);
  await expect(podyard.node("node-3").locator(".verdict")).toContainText("dedicated=batch:NoSchedule");
  await expect(podyard.inspector).toContainText("0/3 nodes are available: 1 node(s) had untolerated taint");
  await podyard.button(/^Apply: /).first().click();
  await podyard.hurry();
  await expect(podyard.running).toHaveCount(3);
  await expect(podyard.pending).toHaveCount(0);
});

test("a placed pod shows its scores, and its history leads through an eviction", async ({ podyard }) => {
  await podyard.openText(PENDING);
  await podyard.running.and(podyard.page.locator(await firstPlaced(podyard))).click();
  await expect(podyard.inspector.locator(".bars .bar")).toHaveCount(2);
  await expect(podyard.inspector).toContainText(/tie/);
  await podyard.inspector.getByText("Why was it not evicted?").click();
  await expect(podyard.inspector.locator("details[open]")).toContainText(/descheduler/i);

  await podyard.open("?example=descheduler-node-affinity&variant=expected&t=end");
  await podyard.running.first().click();
  await expect(podyard.inspector).toContainText(/evicted from worker-1/);
});

/** A selector for the chip of the pod that had two nodes to choose from. */
async function firstPlaced(podyard) {
  await podyard.panel("Decisions");
  const name = await podyard.dock.locator("tr", { hasText: "tie" }).getByRole("button", { name: /^web-/ }).textContent();
  return `[title^="${name}"]`;
}

for (const [example, finding] of [
  ["host-port-retry-storm", /Retry storm/],
  ["rollout-anti-affinity-deadlock", /Stuck rollout/],
  ["single-replica-blocks-drain", /Blocked drain/],
]) {
  test(`the first fix clears the finding of ${example}`, async ({ podyard }) => {
    await podyard.open(`?example=${example}&t=end`);
    const callout = podyard.inspector.locator(".callout", { hasText: finding });
    await podyard.click(/^Why/, callout);
    await expect(podyard.inspector.locator("ol li").first()).toBeVisible();
    await podyard.button(/^Apply: /).first().click();
    await podyard.click("Close", podyard.inspector);
    await expect(podyard.inspector.getByText("Workloads")).toBeVisible();
    await podyard.hurry();
    await expect(callout).toHaveCount(0);
  });
}

test("charts follow the clock", async ({ podyard }) => {
  await podyard.open("?example=host-port-retry-storm&t=end");
  await podyard.panel("Charts");
  await expect(podyard.dock.locator(".chart")).toContainText([/Running 2/, /Failed \d{3}/, /CPU \d+%/]);
  await podyard.click("Go to the start");
  await expect(podyard.dock).toContainText("Failed 0");
});

test("two variants run on one clock with their differences marked", async ({ page, podyard }) => {
  await podyard.open("?example=descheduler-node-affinity&t=end");
  await podyard.click("Compare");
  await expect(page.locator(".other .node.differs .node-name")).toHaveText(["worker-1", "worker-3"]);
  await expect(page.locator(".differences")).toContainText("Evictions");
  await podyard.click("Go to the start");
  await expect(page.locator(".node.differs")).toHaveCount(0);
});

test("a fork can be changed and compared with its origin", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  await podyard.menu("More", "Fork into a variant");
  await expect(page.locator(".segments button")).toHaveCount(2);
  await podyard.type("kubectl taint node node-3 dedicated-");
  await podyard.click("Compare");
  await expect(page.locator(".other .tray .pod")).toHaveCount(1);
  await expect(page.locator(".other .node.differs .node-name")).toHaveText(["node-3"]);
});

test("100 seeds show how often each outcome happens, and open it", async ({ page, podyard }) => {
  await podyard.open("?example=cordoned-node-gets-pods&t=end");
  await podyard.menu("More", "Run 100 seeds");
  const counts = podyard.dialog.locator(".bar > :last-child");
  await expect(counts.first()).toBeVisible();
  expect((await counts.allTextContents()).reduce((sum, text) => sum + parseInt(text), 0)).toBe(100);
  await podyard.button(/^Open seed/).last().click();
  await expect(page.getByRole("status")).toContainText("Running with seed");
});

test("a lesson is failed, hinted, passed and remembered @main", async ({ page, podyard }) => {
  await podyard.open();
  await podyard.menu("Learn", "Requests");
  await expect(podyard.story).toContainText("Not yet");
  await podyard.click("Show hint 1 of 2");
  await expect(podyard.story.getByText("How many does each pod request?")).toBeVisible();
  await podyard.type("kubectl set resources deployment web --requests=cpu=1");
  await expect(podyard.story).toContainText("Goal reached");
  await podyard.click("Next lesson");
  await expect(podyard.course).toContainText("Lesson 2 of 15");

  await page.reload();
  await expect(podyard.course).toContainText("Lesson 2 of 15");
  await page.locator(".menu.lessons summary").click();
  await expect(page.locator(".menu.lessons")).toContainText("1 of 15 passed");
  await expect(podyard.button("Passed: Requests")).toBeVisible();
});

test("a trainer's link opens a course in order, and survives a reload", async ({ page, podyard }) => {
  const course = { course: ["own", "03-taints"], files: { own: `${PENDING}  goal: [{pods: {ready: true}, count: 3}]\n` } };
  await podyard.openText(JSON.stringify({ apiVersion: "podyard/v1", kind: "Scenario", metadata: { name: "day" }, spec: course }));
  await expect(podyard.course).toContainText("Lesson 1 of 2");
  await podyard.type("kubectl taint node node-3 dedicated-");
  await expect(podyard.story).toContainText("Goal reached");
  await page.reload();
  await podyard.click("Next lesson");
  await expect(podyard.course).toContainText("Lesson 2 of 2");
});

test("a guided story waits before each step", async ({ podyard }) => {
  await podyard.open("?example=host-port-retry-storm&t=0");
  await podyard.story.getByLabel("Pause before each").check();
  await podyard.hurry();
  await podyard.click("Play");
  for (const [index, at] of ["5000", "10000"].entries()) {
    const run = podyard.button("Run this step", podyard.story.locator(".steps > li").nth(index));
    await expect(run).toBeVisible();
    await expect(podyard.clock).toHaveAttribute("data-now", at);
    await run.click();
  }
  await expect(podyard.story.locator(".steps > .done")).toHaveCount(2);
});

test("a pod on the right of a comparison can be inspected, and the panel comes back", async ({ page, podyard }) => {
  await podyard.open("?example=host-port-retry-storm&t=end");
  await podyard.click("Compare");
  await page.locator(".other .tray .pod").click();
  await expect(podyard.button("expected")).toHaveAttribute("aria-pressed", "true");
  await expect(podyard.inspector).toContainText("Host port taken");
  await podyard.click("Compare");
  await expect(page.locator(".dock.open")).toBeVisible();
});

test("the tray counts the pending pods that a search hides", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  await page.getByLabel("Search nodes and pods").fill("node-1");
  await expect(page.locator(".tray")).toContainText("1 pod hidden");
});

test("a what-if gives a verdict, and a row opens its replay @main", async ({ page, podyard }) => {
  await podyard.open("?example=welcome&t=end");
  await podyard.click("What if…");
  const dialog = page.getByRole("dialog", { name: "What if" });
  await dialog.getByRole("switch").first().click();
  await dialog.getByRole("button", { name: /^What if we lose/ }).last().click();
  await expect(dialog.locator(".callout")).toContainText(/afe, in \d+ of 20 runs/);
  await dialog.locator("table button").first().click();
  await expect(dialog).toBeHidden();
  await expect(page.getByText(/ready before, \d+ at the lowest/)).toBeVisible();
});
