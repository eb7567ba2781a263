// Changing a cluster: by clicking, in the terminal, as YAML, and back and forth in time.
import { expect, fixture, test } from "./podyard.js";

const PENDING = fixture("pending.yaml");

async function apply(podyard, values = {}) {
  for (const [label, value] of Object.entries(values)) await podyard.inspector.getByLabel(label, { exact: true }).fill(value);
  await podyard.click("Apply", podyard.inspector);
  await expect(podyard.inspector.locator("form")).toHaveCount(0);
}

test("a cluster is built and changed by clicking alone @main", async ({ podyard }) => {
  await podyard.open();
  await podyard.menu("Examples", "New cluster");
  await expect(podyard.story.locator("h2")).toHaveText("A new cluster");
  await podyard.menu("Add", "Deployment");
  await apply(podyard, { Name: "db", Replicas: "2", "Node selector": "disk=ssd" });
  await expect(podyard.pending).toHaveCount(2);

  await podyard.menu("Add", "Node");
  await apply(podyard, { Name: "fast", Labels: "disk=ssd" });
  await expect(podyard.node("fast").locator(".pod.running")).toHaveCount(2);

  await podyard.selectNode("node-1");
  await podyard.click("Add label");
  await apply(podyard, { Key: "disk", Value: "ssd" });
  await podyard.selectNode("fast");
  await podyard.click("Add taint");
  await podyard.inspector.getByLabel("Effect").selectOption("NoExecute");
  await apply(podyard, { Key: "broken" });
  await expect(podyard.node("node-1").locator(".pod.running")).toHaveCount(2);

  await podyard.click("Delete");
  await expect(podyard.node("fast")).toHaveCount(0);
  await podyard.selectNode("node-1");
  await podyard.click("Cordon");
  await expect(podyard.node("node-1")).toContainText("Cordoned");
  await podyard.click("Close", podyard.inspector);
  await podyard.click("Scale db to 3");
  await expect(podyard.pending).toHaveCount(1);

  await podyard.panel("Terminal");
  await expect(podyard.dock).toContainText("$ kubectl cordon node-1\nnode/node-1 cordoned");
});

test("a refused form names the cause and keeps what was typed", async ({ podyard }) => {
  await podyard.openText(PENDING);
  await podyard.menu("Add", "Pod");
  await podyard.inspector.getByLabel("CPU request").fill("lots");
  await podyard.click("Apply", podyard.inspector);
  await expect(podyard.inspector.getByRole("alert")).toContainText("lots");
  await expect(podyard.inspector.getByLabel("CPU request")).toHaveValue("lots");
  await expect(podyard.steps).toHaveCount(0);
});

test("a wrong field is marked, shown and given the keyboard until it is edited", async ({ podyard }) => {
  await podyard.openText(PENDING);
  await podyard.menu("Add", "Deployment");
  await podyard.click("How it behaves");
  const field = podyard.inspector.getByLabel("Ready after");
  await field.fill("soon");
  await podyard.click("How it behaves");
  await podyard.click("Apply", podyard.inspector);
  await expect(podyard.inspector.locator("[aria-invalid=true]")).toHaveValue("soon");
  await expect(field).toBeFocused();
  await expect(field).toHaveAccessibleDescription(/must be a duration/);
  await expect(podyard.inspector.getByRole("alert")).toBeInViewport();

  await field.fill("2s");
  await expect(podyard.inspector.locator("[aria-invalid], [role=alert]")).toHaveCount(0);
  await apply(podyard, { Name: "slow" });
});

test("switches turn scheduler plugins, descheduler strategies and quirks on and off", async ({ page, podyard }) => {
  const flip = async (section, name) => {
    await podyard.inspector.locator("summary", { hasText: section }).click();
    await page.getByRole("switch", { name, exact: true }).click();
  };
  await podyard.openText(PENDING);
  await flip(/^Scheduler/, "TaintToleration");
  await expect(podyard.node("node-3").locator(".pod.running")).toHaveCount(1);

  await podyard.open("?example=daemonset-desired-count&t=end");
  await flip(/^Release/, "daemonset-counts-excluded-nodes");
  await expect(podyard.dock.locator("tr", { hasText: "master-1" })).toContainText("Not desired");

  await podyard.openText(PENDING);
  await podyard.type("kubectl taint node node-3 dedicated-");
  await podyard.type("kubectl taint node node-1 old=yes:NoSchedule");
  await podyard.click("Hide the panel");
  await flip(/^Descheduler/, "RemovePodsViolatingNodeTaints");
  await podyard.click("Run a round now", podyard.dock);
  await expect(podyard.dock).toContainText("1 evicted");
  await expect(podyard.node("node-1").locator(".pod")).toHaveCount(0);
});

test("the terminal completes, recalls and reports errors", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  await expect(await podyard.type("kubectl get nodes")).toContainText(/node-3 +Ready/);
  await expect(await podyard.type("kubectl get node gone")).toContainText('nodes "gone" not found');
  const prompt = page.getByLabel("Command", { exact: true });
  await prompt.press("ArrowUp");
  await prompt.press("ArrowUp");
  await expect(prompt).toHaveValue("kubectl get nodes");
  await prompt.fill("kubectl cord");
  await prompt.press("Tab");
  await expect(prompt).toHaveValue("kubectl cordon ");
});

test("the editor loads on first use, marks a bad line and offers snippets @main", async ({ page, podyard, site }) => {
  await podyard.openText(PENDING);
  expect(site.requests.filter(({ path }) => path.endsWith("editor.js"))).toEqual([]);
  await podyard.click("YAML");
  const editor = page.locator(".cm-content");
  await expect(editor).toContainText("node-1");
  const retype = async (text) => {
    await editor.click();
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.press("Backspace");
    await expect(editor).toHaveText("");
    await page.keyboard.type(text);
  };
  await retype("{apiVersion: v1, kind: Node, metadata: {name: a}, status: {allocatable: {cpu: much}}}");
  await podyard.click("Apply");
  await expect(podyard.story.getByRole("alert")).toContainText(/line 1.*much/);
  await expect(page.locator(".cm-lintRange-error").first()).toBeVisible();
  await expect(podyard.nodes).toHaveCount(3);

  await page.reload();
  await expect(editor).toContainText("much");
  await retype("Node");
  await page.getByRole("option", { name: /^Node/ }).click();
  await podyard.click("Apply");
  await expect(podyard.nodes).toHaveText([/node-9/]);
});

test("an edit in the past drops later steps, and undo brings them back", async ({ page, podyard }) => {
  await podyard.open("?example=welcome&t=end");
  const [steps, end] = [await podyard.steps.allTextContents(), await podyard.placement()];
  await expect(page.locator(".mark.eviction").first()).toBeVisible();
  await page.getByLabel("Timeline").fill("15");
  await expect(podyard.clock).toHaveAttribute("data-now", "1500");
  await podyard.selectNode("node-1");
  await podyard.click("Cordon");
  await expect(podyard.steps).toHaveText(["kubectl cordon node-1"]);

  await page.keyboard.press("ControlOrMeta+z");
  await expect(podyard.steps).toHaveText(steps);
  await podyard.click("Go to the end of the story");
  await expect.poll(podyard.placement).toEqual(end);
  await podyard.click("Redo");
  await expect(podyard.steps).toHaveText(["kubectl cordon node-1"]);
});

test("steps can be edited, moved and removed", async ({ podyard }) => {
  await podyard.openText(PENDING);
  await podyard.type("kubectl cordon node-1");
  await podyard.type("kubectl uncordon node-1");
  await podyard.click("Move up step 2");
  await expect(podyard.steps).toHaveText(["kubectl uncordon node-1", "kubectl cordon node-1"]);
  await podyard.click("Edit step 2");
  await apply(podyard, { Command: "kubectl cordon node-2" });
  await podyard.click("Remove step 1");
  await expect(podyard.steps).toHaveText(["kubectl cordon node-2"]);
  await podyard.click("Go to the end of the story");
  await expect(podyard.page.locator(".node.cordoned")).toHaveText([/node-2/]);
});

test("Ctrl-C ends a running command, and the prompt says when one runs", async ({ page, podyard }) => {
  await podyard.openText("{apiVersion: v1, kind: Node, metadata: {name: node-1}}");
  const prompt = page.getByLabel("Command", { exact: true });
  for (const command of ["kubectl wait node/node-1 --for=delete --timeout=9m", "kubectl cordon node-1; sleep 500"]) {
    await podyard.type(command);
    await expect(prompt).toHaveAttribute("placeholder", /Ctrl-C/);
    await prompt.press("Control+c");
    await expect(prompt).toHaveAttribute("placeholder", "kubectl …");
  }
});
