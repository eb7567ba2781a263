// Writing lessons and courses by clicks, a learner's progress, and the projector's view.
import { Podyard, expect, test } from "./podyard.js";

/** Someone else, with a browser of their own. */
async function another(browser, site, link) {
  const podyard = new Podyard(await browser.newPage({ viewport: { width: 1440, height: 900 } }), site);
  await podyard.open(link);
  return podyard;
}

test("a lesson is written, put into a course, passed and handed in, by clicks alone", async ({ browser, page, podyard, site }) => {
  await podyard.open("?t=0");
  await podyard.menu("Examples", "New cluster");
  await expect(podyard.story).toContainText("A new cluster");
  await podyard.menu("More", "Write a lesson");
  await podyard.menu("Add", "Deployment");
  await podyard.inspector.getByLabel("Name", { exact: true }).fill("shop");
  await podyard.inspector.getByLabel("Replicas").fill("3");
  await podyard.inspector.getByLabel("CPU request").fill("3");
  await podyard.selectNode("node-3");
  await podyard.click("Show it");
  await podyard.click("Cordon");
  await podyard.click("Continue");
  await podyard.click("Apply", podyard.inspector);
  await expect(podyard.pending).toHaveCount(1);
  await podyard.click("Make this the start");
  await expect(podyard.steps).toHaveCount(0);

  await podyard.pending.click();
  await podyard.click("Add a goal");
  await podyard.click("Apply", podyard.inspector);
  await podyard.click("Add a goal");
  await podyard.inspector.getByLabel("How many").fill("2");
  await podyard.inspector.getByLabel("It must hold all the time").check();
  await podyard.click("Apply", podyard.inspector);
  await expect(podyard.story).toContainText(/shop has 3 ready pods or more.*shop has 2 ready pods or more at all times/s);
  await podyard.click("Write the task and hints");
  await podyard.inspector.getByLabel("Title").fill("A closed node");
  await podyard.click(/Add hint/i, podyard.inspector);
  await podyard.inspector.getByLabel("Hint", { exact: true }).fill("Look at node-3.");
  await podyard.click("Apply", podyard.inspector);
  await podyard.selectNode("node-3");
  await podyard.click("Uncordon");
  await podyard.click("Save as solution");
  await expect(podyard.story.locator(".row .badge", { hasText: "Yes" })).toHaveCount(3);

  await podyard.menu("More", "Make a course");
  await podyard.dialog.getByLabel("Title").fill("Day one");
  await podyard.dialog.getByLabel("Add to the course").selectOption({ label: "Example: A small cluster has a busy day" });
  await podyard.dialog.getByLabel("Add to the course").selectOption({ label: "Your draft: A closed node" });
  await podyard.click("Move up part 2");
  await podyard.click("Check, and make the link");
  const learner = await another(browser, site, await page.getByLabel("Link", { exact: true }).inputValue());

  await expect(learner.course).toContainText(/Day one.*Lesson 1 of 2.*Goals 1\/2.*Hints 0\/1/s);
  await learner.pending.click();
  await expect(learner.inspector).toContainText("once you have used the lesson's hints");
  await learner.click("Show hint 1 of 1");
  await expect(learner.button(/^Apply: /).first()).toBeVisible();
  await learner.running.first().click();
  await learner.click("Delete");
  await expect(learner.story).toContainText("Broken");
  await learner.page.locator(".top").getByRole("button", { name: "Undo" }).click();
  await learner.selectNode("node-3");
  await learner.click("Uncordon");
  await expect(learner.course).toContainText(/Goals 2\/2.*Hints 1\/1/s);
  await learner.page.reload();
  await expect(learner.course).toContainText(/Day one.*Goals 2\/2.*Hints 1\/1/s);

  await learner.click("Hand in");
  await learner.dialog.getByLabel("Your name").fill("Seat 4");
  await podyard.open(await learner.page.getByLabel("Link", { exact: true }).inputValue());
  await expect(podyard.course).toContainText(/handed in by Seat 4.*Goals 2\/2.*Hints 1\/1/s);
  await expect(podyard.button("1. A closed node: passed, hints used: 1")).toBeVisible();
  await expect(podyard.steps).toHaveText(["kubectl uncordon node-3"]);
  await learner.page.keyboard.press("Escape");
  await learner.click("Next lesson");
  await expect(learner.course).toContainText("Demonstration 2 of 2");
  await learner.page.close();
});

test("hints stay with their lesson, and someone's solved lesson is not yours", async ({ browser, podyard, site }) => {
  await podyard.open("?example=01-requests");
  for (const number of [1, 2]) await podyard.click(`Show hint ${number} of 2`);
  await podyard.story.getByText("Solution", { exact: true }).click();
  await podyard.click("Run the solution");
  await expect(podyard.story).toContainText("Goal reached");
  const friend = await another(browser, site, (await podyard.link()).replace("#", "?t=end#"));
  await expect(friend.story).toContainText("Goal reached");
  await expect(friend.button(/^1\. Requests: not passed/)).toBeVisible();
  await friend.page.close();

  await podyard.page.keyboard.press("Escape");
  await podyard.click("Next lesson");
  await expect(podyard.course).toContainText(/Lesson 2 of 15.*Hints 0\/2/s);
  await expect(podyard.story.getByText(/^(Hint 1|Solution)$/)).toHaveCount(0);
});

// A window of 1920 by 1080 is 960 by 540 at 200% zoom.
for (const [width, height] of [[1920, 1080], [960, 540]]) {
  test(`P presents a story step by step, in a window ${width} px wide`, async ({ page, podyard }) => {
    await page.setViewportSize({ width, height });
    await podyard.open("?example=welcome");
    await page.keyboard.press("p");
    const words = page.locator(".presentation .words");
    await expect(words).toContainText("A small cluster has a busy day");
    await expect(page.locator(".top, .story, .inspector, .dock")).toHaveCount(0);
    await page.keyboard.press("Space");
    await expect(words).toContainText(/--replicas=9.*Traffic rises/s);
    await expect(podyard.running).toHaveCount(15);
    await page.keyboard.press("PageDown");
    await expect(words).toContainText("kubectl drain node-2");
    await expect(podyard.node("node-2").locator(".pod")).toHaveCount(1);
    await page.keyboard.press("PageUp");
    await expect(page.locator(".node.cordoned")).toHaveCount(0);
    for (const key of ["ArrowRight", "ArrowDown", "ArrowLeft"]) await page.keyboard.press(key);
    await expect(page.locator(".presentation nav")).toContainText("2 / 4");
    await expect(page.locator(".node.cordoned")).toHaveCount(1);

    const note = await words.evaluate((it) => ({ size: parseFloat(getComputedStyle(it).fontSize), isCut: it.scrollHeight > it.clientHeight }));
    expect(note.size / height).toBeGreaterThan(1 / 32);
    expect(note.isCut).toBe(false);
    expect((await page.locator(".cluster").boundingBox()).height / height).toBeGreaterThan(0.65);
    await page.keyboard.press("Escape");
    await expect(podyard.story.getByLabel("Pause before each")).not.toBeChecked();
  });
}
