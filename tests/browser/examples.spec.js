// The five bug reports in every variant, and the first visit.
import { examples, expect, test } from "./podyard.js";

const stat = (podyard, name) => podyard.dock.locator(".stats > div", { hasText: name }).locator("dd");
const on = (podyard, node, state = "running") => podyard.node(node).locator(`.pod.${state}`);

const REPORTS = {
  "host-port-retry-storm": {
    async reported(podyard) {
      await expect(podyard.running).toHaveCount(2);
      await expect(podyard.nodes.locator(".pod.failed.pile")).toHaveText([/HostPortConflict.*×\d\d/, /HostPortConflict.*×\d\d/]);
      await expect(stat(podyard, "Rejected")).toHaveText(/^\d{3}$/);
      await expect(podyard.dock).toContainText("PodFitsPorts");
    },
    async expected(podyard) {
      await expect(podyard.running).toHaveCount(2);
      await expect(podyard.pending).toHaveCount(1);
      await expect(podyard.nodes.locator(".pod.failed")).toHaveCount(0);
    },
  },
  "daemonset-desired-count": {
    async reported(podyard) {
      await expect(stat(podyard, "Desired")).toHaveText("3");
      await expect(stat(podyard, "Current")).toHaveText("2");
      await expect(podyard.dock.locator("tr", { hasText: "master-1" })).toContainText("Desired, no pod");
      await expect(podyard.pending).toHaveCount(0);
    },
    async expected(podyard) {
      await expect(stat(podyard, "Desired")).toHaveText("2");
      await expect(stat(podyard, "Current")).toHaveText("2");
    },
    async "plain-kubernetes"(podyard) {
      await expect(stat(podyard, "Current")).toHaveText("3");
      await expect(podyard.pending).toHaveCount(1);
    },
  },
  "descheduler-node-affinity": {
    async reported(podyard) {
      await expect(on(podyard, "worker-1")).toHaveCount(2);
      await expect(podyard.dock).toContainText("0 evicted");
    },
    expected: (podyard) => expect(on(podyard, "worker-3")).toHaveCount(2),
    async "early-return"(podyard) {
      await expect(on(podyard, "worker-1")).toHaveCount(2);
      await expect(podyard.page.locator(".node.cordoned")).toHaveCount(1);
    },
  },
  "descheduler-ownerless-pod": {
    async reported(podyard) {
      await expect(podyard.running).toHaveCount(3);
      await expect(podyard.inspector).toContainText(/Protected pod evicted/i);
    },
    expected: (podyard) => expect(podyard.running).toHaveCount(4),
    async annotated(podyard) {
      await expect(podyard.running).toHaveCount(3);
      await expect(podyard.inspector).not.toContainText(/Protected pod evicted/i);
    },
  },
  "cordoned-node-gets-pods": {
    async reported(podyard) {
      await expect(podyard.page.locator(".node.cordoned .pod.running").first()).toBeVisible();
      await expect(podyard.story).toContainText("hypothesis");
    },
    expected: (podyard) => expect(podyard.page.locator(".node.cordoned .pod")).toHaveCount(0),
  },
};

for (const [name, variants] of Object.entries(REPORTS)) {
  test(`${name} shows its outcome in every variant @main`, async ({ page, podyard }) => {
    await podyard.open(`?example=${name}&t=end`);
    await expect(page.locator(".segments button")).toHaveText(Object.keys(variants));
    for (const [variant, check] of Object.entries(variants)) {
      await podyard.click(variant);
      await expect(podyard.button(variant)).toHaveAttribute("aria-pressed", "true");
      await podyard.settled();
      await check(podyard);
    }
  });
}

test("a first visit opens a running cluster, and the clock obeys its controls @main", async ({ page, podyard }) => {
  await podyard.open();
  await expect(podyard.running.first()).toBeVisible();
  await podyard.click("Pause");
  await podyard.click("Go to the start");
  await expect(podyard.clock).toHaveAttribute("data-now", "0");
  await podyard.click("Step forward");
  await expect.poll(podyard.now).toBeGreaterThan(0);
  await podyard.click("Go to the end of the story");
  await expect(podyard.story.locator(".steps > li:not(.done)")).toHaveCount(0);
  await page.getByLabel("Speed").selectOption("300");
  await podyard.click("Play");
  await expect.poll(podyard.now).toBeGreaterThan(600_000);
});

test("every example opens from the menu, plays to its end and makes a short link", async ({ page, podyard }) => {
  await podyard.open();
  const entries = page.locator(".menu.examples .kicker:last-of-type ~ button");
  await expect(entries).toHaveCount(examples().length);
  for (const title of await entries.allTextContents()) {
    await podyard.menu("Examples", title);
    await expect(podyard.story.locator("h2")).toHaveText(title);
    await podyard.click("Go to the end of the story");
    await expect(podyard.story.locator(".steps > li:is(.ahead, .running)")).toHaveCount(0);
    expect((await podyard.link()).length, title).toBeLessThan(4000);
    await podyard.click("Close", podyard.dialog);
    await expect(podyard.inspector).not.toContainText("The story expected something else");
    await expect(page.getByRole("alert")).toHaveCount(0);
  }
});
