// The menu of releases, and two of them side by side.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./podyard.js";
import { ROOT } from "./site.js";

const BIG_POD = `{apiVersion: v1, kind: Node, metadata: {name: a}, status: {nodeInfo: {kubeletVersion: v1.33.4-eks-1a2b3c}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: big}, spec: {resources: {requests: {cpu: 9}}, containers: [{name: c, image: i}]}}`;
const menu = (page) => page.locator(".releases > summary");

test("the nodes set the release, and the menu another", async ({ page, podyard }) => {
  await podyard.openText(BIG_POD);
  await expect(menu(page)).toHaveText("Kubernetes 1.33");
  await expect(podyard.inspector).toContainText("Kubernetes 1.33, by the version of its nodes");
  await menu(page).click();
  await page.getByRole("button", { name: /^1\.34/ }).click();
  await expect(menu(page)).toHaveText("Kubernetes 1.34");
  await expect(podyard.pending).toHaveCount(1);
  await page.reload();
  await expect(menu(page)).toHaveText("Kubernetes 1.34");
});

test("Compare names the difference that moved a pod", async ({ page, podyard }) => {
  await podyard.openText(BIG_POD);
  await menu(page).click();
  await page.getByRole("button", { name: "Compare with 1.36" }).click();
  await expect(page.locator(".differences")).toContainText("New in 1.34: A pod's own resources count");
  await expect(page.locator(".differences")).toContainText("with 1.36 it stays Pending");
});

test("a dump's comparison asks what becomes of new pods", async ({ page, podyard }) => {
  await podyard.openText(readFileSync(join(ROOT, "tests/reference/dumps/shop.dump.yaml"), "utf8"));
  await menu(page).click();
  await page.getByRole("button", { name: "Compare with 1.29" }).click();
  await podyard.click("What becomes of new pods on 1.29?");
  await expect(page.getByRole("dialog")).toContainText("to 1.29?");
});

test("the address chooses a release", async ({ page, podyard }) => {
  await podyard.open("?example=welcome&release=OpenShift%204.18");
  await expect(menu(page)).toHaveText("Kubernetes 1.31");
});
