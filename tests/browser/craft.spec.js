// Accessibility, small screens, the keyboard and motion.
import AxeBuilder from "@axe-core/playwright";
import { expect, fixture, test } from "./podyard.js";

const PENDING = fixture("pending.yaml");

/** Brings each kind of thing on screen in turn, and calls `look` at it. */
async function tour(podyard, look) {
  const { page } = podyard;
  await podyard.open("?example=host-port-retry-storm&t=end");
  await podyard.inspector.locator("summary", { hasText: /^Release/ }).click();
  await look("a storm and the settings");
  await podyard.click("Compare");
  await expect(page.locator(".differences")).toBeVisible();
  await look("a comparison");

  await podyard.open("?example=descheduler-node-affinity&variant=early-return&t=end");
  await page.locator(".menu.examples summary").click();
  await look("the descheduler and a menu");

  await podyard.open("?example=01-requests&t=end");
  for (const number of [1, 2]) await podyard.click(`Show hint ${number} of 2`);
  await podyard.panel("Charts");
  await podyard.pending.first().click();
  await expect(podyard.button(/^Apply: /).first()).toBeVisible();
  await look("a lesson, charts, verdicts and fixes");

  await podyard.open("?example=welcome&t=end");
  await podyard.type("kubectl get pods -o wide");
  await podyard.click("YAML");
  await expect(page.locator(".cm-content")).toBeVisible();
  await podyard.menu("Add", "Deployment");
  await podyard.click("Tolerations");
  await podyard.click(/^Add toleration/);
  await look("the terminal, the editor and a form");
  await podyard.link();
  await look("Share");
  await podyard.click("Close", podyard.dialog);
  await podyard.click("Paste my problem");
  await look("Import");

  await podyard.open("?embed=1&example=daemonset-desired-count&t=end&panels=daemonsets&select=Node/master-1");
  await look("an embed");
}

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ page, podyard }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await tour(podyard, async (what) => {
      const { violations } = await new AxeBuilder({ page }).options({ preload: false, resultTypes: ["violations"] }).setLegacyMode().analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect.soft(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)), what).toEqual([]);
    });
  });
}

for (const width of [360, 700, 1920]) {
  test(`nothing sticks out at ${width} px`, async ({ page, podyard }) => {
    await page.setViewportSize({ width, height: 900 });
    await tour(podyard, async (what) => {
      const outside = await page.evaluate(() => {
        const isOut = (box) => box.left < 0 || box.right > innerWidth;
        const boxes = [...document.querySelectorAll(".node, dialog, .menu[open] .menu-items, .top > *")];
        const scrollers = [document.documentElement, ...document.querySelectorAll("dialog, :not(.terminal) > .scroll")];
        return [
          ...boxes.filter((element) => isOut(element.getBoundingClientRect())),
          ...scrollers.filter((element) => element.scrollWidth > element.clientWidth),
        ].map((element) => `${element.tagName} ${element.className}`);
      });
      expect.soft(outside, what).toEqual([]);
    });
  });
}

test("beside the YAML and a form, no tab is cut off and no toast covers the toolbar", async ({ page, podyard }) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await podyard.open("?example=welcome&t=1");
  await podyard.click("YAML");
  await podyard.menu("Add", "Deployment");
  await podyard.type("kubectl cordon node-1");
  const toast = await page.locator(".toast", { hasText: "later steps" }).boundingBox();
  const toolbar = await page.locator(".toolbar").boundingBox();
  expect(toast.y).toBeGreaterThanOrEqual(toolbar.y + toolbar.height);
  for (const tab of await podyard.dock.locator(".tabs button").all()) await expect(tab).toBeInViewport({ ratio: 0.95 });
});

test("on a phone, what is selected stays above the sheet", async ({ page, podyard }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await podyard.open("?example=welcome&t=end&select=Pod/default/db-0");
  const bottom = async () => {
    const chip = await page.locator(".pod[aria-pressed=true]").boundingBox();
    return chip.y + chip.height;
  };
  await expect.poll(bottom).toBeLessThan((await podyard.inspector.boundingBox()).y);
});

test("the theme can be chosen, and is kept", async ({ page, podyard }) => {
  await podyard.open();
  await podyard.menu("More", "Switch light and dark");
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});

test("a pending pod is explained and fixed by keyboard alone", async ({ page, podyard }) => {
  const tabTo = async (target) => {
    await target.waitFor();
    for (let presses = 0; !(await target.evaluate((element) => element === document.activeElement)); presses++) {
      expect(presses).toBeLessThan(80);
      await page.keyboard.press("Tab");
    }
  };
  await podyard.openText(PENDING);
  await tabTo(podyard.pending);
  await page.keyboard.press("Enter");
  await tabTo(podyard.button(/^Apply: /).first());
  await page.keyboard.press("Enter");
  await expect(podyard.steps.first()).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(podyard.inspector.getByText("Workloads")).toBeVisible();
  await tabTo(page.getByLabel("Timeline"));
  await page.keyboard.press("Home");
  await expect(podyard.clock).toHaveAttribute("data-now", "0");
  await page.keyboard.press("ArrowRight");
  await expect(podyard.clock).toHaveAttribute("data-now", "1000");
});

for (const [reducedMotion, flights] of [["no-preference", 1], ["reduce", 0]]) {
  test(`with motion set to ${reducedMotion}, ${flights} pod flies to its node`, async ({ page, podyard }) => {
    await page.emulateMedia({ reducedMotion });
    await podyard.openText(PENDING);
    await page.evaluate(() => {
      const { animate } = Element.prototype;
      window.flights = 0;
      Element.prototype.animate = function (...args) {
        window.flights += 1;
        return animate.apply(this, args);
      };
    });
    await podyard.type("kubectl taint node node-3 dedicated-");
    await expect(podyard.running).toHaveCount(3);
    expect(await page.evaluate(() => window.flights)).toBe(flights);
  });
}

test("a step and the finding that it causes have marks that can both be seen", async ({ page, podyard }) => {
  await podyard.open("?example=free-cpu-in-the-wrong-places&t=end");
  const step = await page.locator(".mark.step").boundingBox();
  const finding = await page.locator(".mark.finding").boundingBox();
  expect(finding.x + finding.width / 2).toBeCloseTo(step.x + step.width / 2, 0);
  expect(finding.y + finding.height).toBeLessThan(step.y);
});

test("a comma stays on the line of the name before it", async ({ podyard }) => {
  await podyard.open("?example=descheduler-node-affinity&t=end");
  await podyard.running.first().click();
  const names = podyard.inspector.locator("li", { hasText: "Labels do not match" });
  const { commas, strays } = await names.evaluate((item) => {
    const found = { commas: 0, strays: 0 };
    for (let width = 120; width < 320; width += 1) {
      item.style.width = `${width}px`;
      for (const name of item.querySelectorAll(".jump")) {
        if (!name.nextSibling?.textContent.startsWith(",")) continue;
        const comma = new Range();
        comma.setStart(name.nextSibling, 0);
        comma.setEnd(name.nextSibling, 1);
        found.commas += 1;
        if (comma.getBoundingClientRect().left < name.getBoundingClientRect().right - 1) found.strays += 1;
      }
    }
    return found;
  });
  expect(commas).toBeGreaterThan(0);
  expect(strays).toBe(0);
});
