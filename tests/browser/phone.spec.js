// What stays in sight and in reach, on a phone and on a laptop.
import { expect, fixture, test } from "./podyard.js";

const PENDING = fixture("pending.yaml");
const PHONE = { width: 390, height: 844 };
const LAPTOP = { width: 1280, height: 800 };
const FOUNDING = ["cordoned-node-gets-pods", "daemonset-desired-count", "descheduler-node-affinity", "descheduler-ownerless-pod", "host-port-retry-storm"];

test("the steps are in sight from the start, and follow the clock", async ({ page, podyard }) => {
  await page.setViewportSize(LAPTOP);
  for (const example of FOUNDING) {
    await podyard.open(`?example=${example}&t=0`);
    await expect(podyard.steps.first()).toBeInViewport({ ratio: 1 });
    await podyard.click("Go to the end of the story");
    await expect(podyard.steps.last()).toBeInViewport();
    await expect(podyard.story.locator("h2")).toBeInViewport();
  }
});

for (const size of [PHONE, LAPTOP]) {
  test(`"Run this step" is in sight for each step at ${size.width} px`, async ({ page, podyard }) => {
    await page.setViewportSize(size);
    await podyard.open("?example=descheduler-ownerless-pod&t=0");
    await podyard.story.getByLabel("Pause before each").check();
    await page.evaluate(() => scrollTo(0, 0));
    await podyard.hurry();
    await podyard.click("Play");
    for (let step = 1; step <= 7; step++) {
      await expect(podyard.clock).toHaveAttribute("data-now", String(3000 * step));
      await expect(podyard.button("Run this step").first()).toBeInViewport({ ratio: 0.95 });
      await podyard.button("Run this step").first().click();
    }
  });

  test(`a toast covers no control at ${size.width} px`, async ({ page, podyard }) => {
    await page.setViewportSize(size);
    await podyard.open("?example=host-port-retry-storm&t=1");
    await podyard.nodes.first().locator(".node-name").click();
    await podyard.click("Cordon");
    const toast = page.locator(".toast", { hasText: "later step" });
    await expect(toast).toBeInViewport({ ratio: 0.99 });
    const covered = await toast.evaluate((element) => {
      const own = element.getBoundingClientRect();
      const overlaps = (box) => box.left < own.right && own.left < box.right && box.top < own.bottom - 1 && own.top + 1 < box.bottom;
      const panes = document.querySelectorAll(".top, .toolbar, .transport, .inspector > .scroll");
      return [...panes].filter((pane) => overlaps(pane.getBoundingClientRect())).map((pane) => pane.className);
    });
    expect(covered).toEqual([]);
  });
}

test("on a phone, an edit leaves the nodes in sight", async ({ page, podyard }) => {
  await page.setViewportSize(PHONE);
  await podyard.openText(PENDING);
  await podyard.menu("Add", "Pod");
  await podyard.click("Apply", podyard.inspector);
  await expect(podyard.steps).toHaveCount(1);
  await expect(podyard.nodes.first()).toBeInViewport({ ratio: 0.5 });
});

test("on a phone, a pasted problem opens with its finding in sight", async ({ page, podyard }) => {
  await page.setViewportSize(PHONE);
  await podyard.open();
  await podyard.paste("0/12 nodes are available: 12 Insufficient cpu.");
  await expect(podyard.inspector.getByText(/fits no node/).first()).toBeInViewport();
});

test("on a phone, the sheet leaves half the screen to the cards, and keeps its Close", async ({ page, podyard }) => {
  await page.setViewportSize(PHONE);
  await podyard.open("?example=welcome&t=end&select=Pod/default/db-0");
  expect((await podyard.inspector.boundingBox()).y).toBeGreaterThan(PHONE.height / 2);
  await podyard.button("Delete", podyard.inspector).scrollIntoViewIfNeeded();
  await expect(podyard.button("Close", podyard.inspector)).toBeInViewport({ ratio: 1 });
});

test("on a phone, controls are large enough for a finger", async ({ page, podyard }) => {
  const small = () =>
    page.locator("button:not(.jump), summary, select, input[type=text], .check").evaluateAll((controls) => {
      const isSmall = ({ width, height }) => Math.min(width, height) < 43;
      const shown = controls.filter((control) => control.checkVisibility() && !control.closest(".stage > .scroll"));
      return shown.filter((control) => isSmall(control.getBoundingClientRect())).map((control) => control.outerHTML.slice(0, 90));
    });
  await page.setViewportSize(PHONE);
  await podyard.open("?example=host-port-retry-storm&t=end");
  await podyard.inspector.locator("summary", { hasText: /^Scheduler/ }).click();
  expect.soft(await small(), "the overview").toEqual([]);
  await podyard.nodes.first().locator(".node-name").click();
  await podyard.button("Cordon").waitFor();
  expect.soft(await small(), "a node").toEqual([]);
  await podyard.click("Edit", podyard.inspector);
  await podyard.click("Add taint");
  expect.soft(await small(), "a form").toEqual([]);
});
