// Bringing a cluster, and never losing it.
import { closeSync, ftruncateSync, openSync } from "node:fs";
import { largeCluster } from "./clusters.js";
import { expect, fixture, fragment, test } from "./podyard.js";

const PENDING = fixture("pending.yaml");
const [NODES, WORKLOAD] = [PENDING.split("---\n").slice(0, 3).join("---\n"), PENDING.split("---\n")[3]];

async function pick(podyard, files) {
  await podyard.click("Paste my problem");
  const payload = ([name, content]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
  await podyard.page.locator("input[type=file]").setInputFiles(Object.entries(files).map(payload));
}

test("pasted text loads: fenced manifests, a node table and a link @main", async ({ podyard }) => {
  await podyard.open();
  await podyard.paste(`\`\`\`yaml\n${WORKLOAD}\`\`\`\n`);
  await podyard.click("Add a starter cluster");
  await expect(podyard.running).toHaveCount(3);

  await podyard.paste("NAME   STATUS                     ROLES    AGE   VERSION\nalpha  Ready,SchedulingDisabled   <none>   5d    v1.34.1\n");
  await expect(podyard.nodes).toHaveText([/alpha.*Cordoned/]);

  await podyard.paste(`https://example.org/${fragment(PENDING)}`);
  await expect(podyard.pending).toHaveCount(1);
});

test("files are picked, as Windows saves them, or dropped, and text is pasted anywhere", async ({ page, podyard }) => {
  await podyard.open();
  await pick(podyard, { "nodes.yaml": Buffer.from(`\ufeff${NODES.replaceAll("\n", "\r\n")}`, "utf16le"), "web.yaml": WORKLOAD });
  await expect(podyard.pending).toHaveCount(1);

  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["{apiVersion: v1, kind: Node, metadata: {name: dropped}}"], "node.yaml"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  });
  await expect(podyard.nodes).toHaveText([/dropped/]);

  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, WORKLOAD);
  await page.getByLabel("Add to the open scenario").check();
  await podyard.click("Load");
  await expect(podyard.node("dropped").locator(".pod")).toHaveCount(1);
});

test("a dump opens paused, with the cluster's message beside ours", async ({ podyard }) => {
  await podyard.open();
  await podyard.click("Paste my problem");
  await expect(podyard.dialog).toContainText(/kubectl get .*nodes.* -A -o yaml/);
  await podyard.click("Close", podyard.dialog);
  await pick(podyard, { "cluster.yaml": fixture("dump.yaml") });
  await expect(podyard.inspector.locator("h2")).toHaveText("report");
  await expect(podyard.button("Play")).toBeVisible();
  await expect(podyard.inspector).toContainText("Your cluster said something else");
  await expect(podyard.inspector).toContainText("0/4 nodes are available");
  await expect(podyard.inspector).toContainText("0/1 nodes are available");
});

test("bad and oversized input is refused, and the cluster stays", async ({ page, podyard }, info) => {
  await podyard.openText(PENDING);
  await podyard.paste(WORKLOAD.replace("replicas: 3", "replicas: 2000000000"));
  await expect(podyard.dialog.getByRole("alert")).toContainText(/line 5.*2000000000/);
  await expect(page.getByLabel("Text to import")).toHaveValue(/2000000000/);

  const file = openSync(info.outputPath("huge.yaml"), "w");
  ftruncateSync(file, 65 << 20);
  closeSync(file);
  await page.locator("input[type=file]").setInputFiles(info.outputPath("huge.yaml"));
  await expect(podyard.dialog.getByRole("alert")).toContainText("limit is 64 MB");
  await expect(podyard.nodes).toHaveCount(3);
});

test("a draft survives a reload, and another link leaves it alone @main", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  await podyard.type("kubectl cordon node-1");
  await page.reload();
  await expect(podyard.node("node-1")).toContainText("Cordoned");

  await podyard.openText(NODES);
  await podyard.type("kubectl cordon node-2");
  await podyard.menu("Examples", /^One replica to a node/);
  await expect(podyard.steps).toHaveText(["kubectl cordon node-1"]);
});

test("a crashed worker restarts with the scenario intact", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  await podyard.type("kubectl cordon node-1");
  await page.workers()[0].evaluate(() => {
    setTimeout(() => self.postMessage("a simulated trap"));
  });
  await expect(page.getByRole("alert")).toContainText("restarted");
  await podyard.type("kubectl cordon node-2");
  await expect(page.locator(".node.cordoned")).toHaveCount(2);
});

test("a large cluster gets an overview, pages and search, and a small document", async ({ page, podyard }) => {
  await podyard.open();
  await pick(podyard, { "large.json": largeCluster({ nodes: 5000, pods: 1000 }) });
  await expect(page.locator(".pager")).toContainText(/Page 1 of \d+ · 5000 nodes/);
  await podyard.panel("Decisions");
  await page.locator(".cells span").last().click();
  await expect(podyard.button("Next nodes")).toBeDisabled();
  expect(await page.locator("*").count()).toBeLessThan(6000);
  await page.getByLabel("Search nodes and pods").fill("node-4321");
  await expect(podyard.nodes).toHaveText([/node-4321/]);
});

test("the namespace filter hides the other pods", async ({ page, podyard }) => {
  await podyard.openText(`${PENDING}---\n${WORKLOAD.replace("{name: web}", "{name: web, namespace: shop}")}`);
  await expect(podyard.running).toHaveCount(4);
  await podyard.view("Namespace", "shop");
  await expect(page.locator(".node .pod[class*=colour]")).toHaveCount(2);
  await expect(page.locator(".pod[title^='other namespaces']")).toHaveCount(2);
  await expect(page.locator(".menu.view > summary")).toHaveText("View: shop");
});

test("a pasted bug report opens on its cause, in a supposed cluster", async ({ podyard }) => {
  await podyard.open();
  await podyard.paste("It has been Pending since Monday.\n\n> 0/3 nodes are available: 3 Insufficient memory.\n");
  await expect(podyard.nodes).toHaveCount(3);
  await expect(podyard.pending).toHaveCount(1);
  await expect(podyard.inspector).toContainText("3 Insufficient memory");
  await expect(podyard.inspector).toContainText("supposed");
});
