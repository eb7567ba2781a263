// The keys and the smaller promises of docs/page.md.
import { expect, fixture, fragment, test } from "./podyard.js";

const PENDING = fixture("pending.yaml");

async function replaceYaml(podyard, text) {
  await podyard.click(/^YAML/, podyard.story);
  await podyard.story.locator(".cm-content").click();
  await podyard.page.keyboard.press("ControlOrMeta+a");
  await podyard.page.keyboard.insertText(text);
}

test("keys redo, move the clock back, and close one thing after another", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  await podyard.selectNode("node-1");
  await podyard.click("Cordon");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(podyard.steps).toHaveCount(0);
  await page.keyboard.press("ControlOrMeta+Shift+z");
  await expect(podyard.steps).toHaveCount(1);

  await page.getByLabel("Timeline").fill("30");
  await page.getByLabel("Timeline").press("ArrowLeft");
  await expect(podyard.clock).toHaveAttribute("data-now", "2000");

  await podyard.click("Add label");
  await expect(podyard.inspector.locator("form")).toBeVisible();
  await page.locator(".menu.examples summary").click();
  for (const open of [page.locator(".menu[open]"), podyard.inspector.locator("form"), podyard.button("Add label")]) {
    await expect(open).toBeVisible();
    await page.keyboard.press("Escape");
    await expect(open).toHaveCount(0);
  }
  await podyard.link();
  await page.keyboard.press("Escape");
  await expect(podyard.dialog).toHaveCount(0);
});

test("the editor's keys apply, offer snippets and leave it", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  await replaceYaml(podyard, "{apiVersion: v1, kind: Node, metadata: {name: only}}\n");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(podyard.nodes).toHaveCount(1);
  await page.keyboard.press("Control+Space");
  await expect(page.getByRole("option", { name: /^Deployment/ }).first()).toBeVisible();
  for (const key of ["Escape", "Escape", "Tab"]) await page.keyboard.press(key);
  await expect(page.locator(".cm-content")).not.toBeFocused();
});

test("a refused command leaves the steps that are still to run", async ({ podyard }) => {
  await podyard.open("?example=descheduler-ownerless-pod&t=2");
  await expect(await podyard.type("kubectl cordon nowhere")).toContainText("not found");
  await expect(podyard.steps).toHaveCount(7);
});

test("JSON becomes YAML at the first change", async ({ page, podyard }) => {
  await podyard.openText(JSON.stringify({ apiVersion: "v1", kind: "Node", metadata: { name: "a" } }));
  await podyard.type("kubectl cordon a");
  await podyard.click("YAML");
  await expect(page.locator(".cm-content")).toContainText("kind: Node");
});

test("Share does without unapplied text, and that text wins over a change made since", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  await replaceYaml(podyard, PENDING.replace("One replica to a node", "From the text"));
  await podyard.link();
  await expect(podyard.dialog).toContainText(/not applied|unapplied/i);
  await expect(podyard.dialog).not.toContainText("From the text");
  await page.keyboard.press("Escape");

  await podyard.menu("More", "Edit title and description");
  await podyard.inspector.getByLabel("Title").fill("From the form");
  await podyard.click("Apply", podyard.inspector);
  await podyard.click("Apply", podyard.story);
  await podyard.click("Story");
  await expect(podyard.story.locator("h2")).toHaveText("From the text");
});

test("a wrong value in another variant, and a missing colon, are refused with their lines", async ({ podyard }) => {
  const node = "{apiVersion: v1, kind: Node, metadata: {name: a}, status: {allocatable: {cpu: much}}}";
  const faults = [
    [`${PENDING}  variants:\n  - name: one\n  - {name: two, objects: [${node}]}\n`, /line 38.*much/],
    [PENDING.replace("replicas: 3", "replicas 3"), /line 19.*colon/],
  ];
  await podyard.openText(PENDING);
  for (const [text, complaint] of faults) {
    await replaceYaml(podyard, text);
    await podyard.click("Apply", podyard.story);
    await expect(podyard.story.getByRole("alert")).toContainText(complaint);
  }
});

test("a pasted link opens at its moment and selection, or joins the open scenario", async ({ page, podyard }) => {
  await podyard.open();
  await podyard.paste(`https://example.org/?t=3&select=Node/node-2${fragment(PENDING)}`);
  await expect(podyard.inspector.locator("h2")).toHaveText("node-2");
  await expect(podyard.clock).toHaveAttribute("data-now", "3000");

  await podyard.click("Paste my problem");
  await expect(podyard.dialog).toContainText("kubectl get");
  await page.getByLabel("Text to import").fill(`https://example.org/${fragment("{apiVersion: v1, kind: Node, metadata: {name: more}}")}`);
  await podyard.dialog.getByLabel(/^Add/).check();
  await podyard.click("Load");
  await expect(podyard.nodes).toHaveCount(4);
});

test("the browser asks before a reload drops pasted text that is not loaded", async ({ page, podyard }) => {
  await podyard.open();
  await podyard.click("Paste my problem");
  await page.getByLabel("Text to import").fill("kind: Node");
  const asked = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  expect((await asked).type()).toBe("beforeunload");
  await (await asked).dismiss();
  await expect(page.getByLabel("Text to import")).toHaveValue("kind: Node");
});

test("the public address is kept, and t alone opens the welcome", async ({ page, podyard }) => {
  await podyard.open("?example=welcome");
  const title = await podyard.story.locator("h2").textContent();
  await podyard.link();
  await page.getByLabel("Address of the page").fill("example.org/play/");
  await expect.poll(() => podyard.link()).toContain("https://example.org/play/");
  await podyard.openText(PENDING);
  await podyard.type("kubectl cordon node-1");
  await podyard.open("?t=2");
  await expect(podyard.story.locator("h2")).toHaveText(title);
  await expect.poll(() => podyard.link()).toContain("https://example.org/play/");
});
