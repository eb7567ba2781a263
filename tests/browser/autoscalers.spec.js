// Nodes that come and go, as the page shows them.
import { expect, test } from "./podyard.js";

const LOADED = `
{apiVersion: v1, kind: Node, metadata: {name: big}, status: {allocatable: {cpu: 16}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, annotations: {podyard/load: cpu=2}},
  spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}},
    spec: {containers: [{name: web, image: web, resources: {requests: {cpu: 500m}}}]}}}}`;

test("a refused pod gets its node through a proven fix @main", async ({ page, podyard }) => {
  await podyard.open("?example=no-scale-up-from-zero&t=end");
  await expect(page.locator(".rule")).toContainText(/Nodes\s*0\s*between 0 and 3/);
  await podyard.pending.click();
  await expect(podyard.inspector).toContainText("its template does not say so");
  await expect(podyard.inspector).toContainText("Tell the autoscaler that the nodes of batch get workload=batch");
  await podyard.button(/^Apply/, podyard.inspector).first().click();
  await podyard.hurry();
  await expect(podyard.running).toHaveCount(1, { timeout: 20_000 });
  await expect(page.locator(".rule")).toContainText(/Nodes\s*1\s*between 0 and 3/);
});

test("a node is drawn while it boots, and when it is marked to go", async ({ page, podyard }) => {
  await podyard.open("?example=no-scale-up-from-zero&variant=label-in-the-template&t=60");
  await expect(page.locator(".node.in-transit")).toContainText("Booting: ready in");
  await page.locator(".node.in-transit .node-name").click();
  await expect(podyard.inspector).toContainText("Node group batch is booting");
  await podyard.open("?example=one-replica-pins-a-node&variant=budget-allows-one&t=600");
  await expect(page.locator(".node.in-transit")).toContainText("Unneeded: goes in");
  await page.locator(".node.in-transit .node-name").click();
  await expect(podyard.inspector).toContainText("--scale-down-unneeded-time");
});

test("a pod autoscaler from the form shows its arithmetic and its chart", async ({ page, podyard }) => {
  await podyard.openText(LOADED);
  await podyard.menu("Add", "HorizontalPodAutoscaler");
  await podyard.click("Apply");
  await podyard.click("Play");
  await podyard.hurry();
  await expect(podyard.running).toHaveCount(8, { timeout: 20_000 });
  await podyard.inspector.getByRole("button", { name: "web", exact: true }).last().click();
  await expect(podyard.inspector).toContainText("250m for each of 8 pods");
  await podyard.panel("Charts");
  await expect(podyard.dock).toContainText("Demand 8");
  await podyard.click("Set the load");
  await page.getByLabel("Load", { exact: true }).fill("cpu=3");
  await page.getByLabel("Load", { exact: true }).press("Enter");
  await expect(podyard.inspector).toContainText("Raise maxReplicas of web to 12", { timeout: 20_000 });
  await podyard.click("Double it");
  await expect(podyard.inspector).toContainText("Raise maxReplicas of web to 24", { timeout: 20_000 });
});

test("a group of one fixed size counts as full", async ({ page, podyard }) => {
  await podyard.open("?example=14-cluster-autoscaler&t=end");
  await expect(page.locator(".rule")).toContainText("1 full");
});
