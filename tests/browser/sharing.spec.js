// Links: what they restore, what they leave out, and that a stranger's stay harmless.
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { inflateRawSync } from "node:zlib";
import { Podyard, expect, fixture, fragment, test } from "./podyard.js";

const PENDING = fixture("pending.yaml");
const unpack = (link) => inflateRawSync(Buffer.from(link.split("#v1.")[1], "base64url")).toString();

test("a link restores edits, their moments and the selection in a fresh browser @main", async ({ browser, page, podyard, site }) => {
  await podyard.open("?example=host-port-retry-storm&variant=expected&t=12.3");
  await podyard.selectNode("node-1");
  await podyard.click("Drain");
  await expect(podyard.pending).toHaveCount(2);
  await podyard.pending.first().click();
  await expect(podyard.inspector.locator("h2")).toHaveText(/^router-/);
  await podyard.click("Share");
  await page.getByLabel("Open paused at").check();
  await expect(page.getByLabel("Link", { exact: true })).toHaveValue(/select=Pod\/default\/router-/);

  const stranger = new Podyard(await browser.newPage(), site);
  await stranger.open(await podyard.link());
  await expect(stranger.clock).toHaveAttribute("data-now", String(await podyard.now()));
  await expect(stranger.inspector.locator("h2")).toHaveText(await podyard.inspector.locator("h2").textContent());
  await expect(stranger.steps).toHaveText(await podyard.steps.allTextContents());
  await expect(stranger.story.locator(".steps > li").last()).toContainText("0:12");
  expect(await stranger.placement()).toEqual(await podyard.placement());
  await stranger.page.close();
});

test("a link keeps the grouping and the panel", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  await podyard.view("Group nodes by", "");
  await podyard.panel("Events");
  const link = await podyard.link();
  await page.goto("about:blank");
  await podyard.open(link);
  await expect(podyard.button(/^Events/)).toHaveAttribute("aria-pressed", "true");
  await expect(page.locator(".group-title")).toHaveCount(0);
});

test("Share drops secrets, anonymises, and offers a file and Markdown", async ({ page, podyard }) => {
  await podyard.openText(PENDING.replace("image: nginx,", "image: nginx, env: [{name: TOKEN, value: hunter2}],"));
  const link = await podyard.link();
  expect(unpack(link)).toContain("nginx");
  expect(unpack(link)).not.toContain("hunter2");
  await expect(podyard.dialog).toContainText(/Left out:.*env/);
  await expect(podyard.dialog).toContainText("works only on your machine");

  await page.getByLabel("Address of the page").fill("https://example.org/podyard/");
  await expect(podyard.dialog).not.toContainText("works only on your machine");
  const markdown = podyard.dialog.locator("details", { hasText: "Markdown for" });
  await expect(markdown).toContainText(/https:\/\/example\.org\/podyard\/#v1\.[^]*unschedulable[^]*Kubernetes 1\.34/);
  const [download] = await Promise.all([page.waitForEvent("download"), podyard.click("Download")]);
  expect(readFileSync(await download.path(), "utf8")).toBe(unpack(link));

  await page.getByLabel("Open paused at").check();
  await page.getByLabel("Anonymise").check();
  await expect.poll(async () => unpack(await podyard.link())).not.toMatch(/nginx|batch|\bweb\b/);
});

test("what is typed in the terminal stays out of the link and the Markdown", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  await podyard.type("echo -n hunter2 > password.txt");
  await podyard.type("helm install db ./db --set db.password=hunter2; kubectl cordon node-1 # password: hunter2");
  await podyard.type("DB_PASSWORD=hunter2 kubectl get pods || kubectl uncordon node-1");
  await expect(podyard.steps).toHaveCount(3);
  const text = unpack(await podyard.link());
  expect(text).toContain("kubectl cordon node-1");
  expect(text).not.toContain("hunter2");
  await expect(podyard.dialog.locator("details", { hasText: "Markdown for" })).toContainText("password.txt");
  await expect(podyard.dialog).not.toContainText(/hunter2|ends differently/);
  await page.getByLabel("Anonymise").check();
  await expect.poll(async () => unpack(await podyard.link())).not.toMatch(/hunter2|node-1/);
});

test("Share says when the link would end differently", async ({ podyard }) => {
  await podyard.openText(PENDING.replace("image: nginx,", "image: nginx, env: [{name: TOKEN, value: hunter2}],"));
  await podyard.type("kubectl get all -o yaml | grep -q unter && kubectl cordon node-1");
  await expect(podyard.steps).toHaveCount(1);
  await podyard.link();
  await expect(podyard.dialog).toContainText("step 1 ends with exit code 1, not 0");
});

test("a public address gives a working link however it is typed", async ({ page, podyard, site }) => {
  await podyard.open("?example=host-port-retry-storm&variant=expected");
  await podyard.link();
  const link = page.getByLabel("Link", { exact: true });
  const address = page.getByLabel("Address of the page");
  for (const [typed, start] of [
    ["example.org/play/", "https://example.org/play/?variant=expected"],
    ["https://example.org/?lang=de&example=welcome#top", "https://example.org/?lang=de&variant=expected"],
    ["", `${site.url}?variant=expected`],
  ]) {
    await address.fill(typed);
    await expect.poll(async () => (await link.inputValue()).split("#v1.")[0]).toBe(start);
  }
  for (const [typed, complaint] of [
    ["javascript://alert(1)", "not a web address"],
    ["https://me:hunter2@example.org/p", "a user name or a password"],
    ["not a url", "not a web address"],
    ["me:hunter2@example.org", "a user name or a password"],
  ]) {
    await address.fill(typed);
    await expect(podyard.dialog).toContainText(complaint);
    await expect(link).toHaveCount(0);
  }
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("hunter2");
});

test("options work after the # too", async ({ page, podyard }) => {
  await podyard.open("#t=3&select=Node/node-2");
  await expect(podyard.clock).toHaveAttribute("data-now", "3000");
  await expect(podyard.inspector.locator("h2")).toHaveText("node-2");
  await expect(page.locator(".alert")).toHaveCount(0);
});

test("a long link is advised against", async ({ podyard }) => {
  await podyard.openText(`${PENDING}  description: x${randomBytes(9000).toString("hex")}\n`);
  await podyard.link();
  await expect(podyard.dialog).toContainText("may cut this link");
});

test("a link says when its outcome has changed since", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  const text = unpack(await podyard.link());
  await page.goto("about:blank");
  await podyard.openText(text.replace(/digest: .*/, "digest: another"));
  await expect(podyard.inspector).toContainText("The outcome has changed");
});

test("a damaged link names the cause and keeps the user's work", async ({ page, podyard, site }) => {
  await podyard.openText(PENDING);
  await podyard.type("kubectl cordon node-1");
  for (const [address, cause] of [
    [fragment(PENDING).slice(0, 60), "cut short"],
    [fragment("kind: ["), "line 1"],
    ["?example=welcom", 'did you mean "welcome"'],
  ]) {
    await page.goto(site.url + address);
    await expect(page.getByRole("alert")).toContainText(cause);
    await expect(podyard.steps).toHaveText(["kubectl cordon node-1"]);
  }
});

test("a stranger's markup stays text", async ({ page, podyard }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const description = `${markup} ![far](https://example.org/a.png) [run](javascript:alert(1)) [fine](https://example.org/)`;
  const spec = { title: markup, description, steps: [{ run: markup, note: markup }], variants: [{ name: `">${markup}` }, { name: "b" }] };
  await podyard.openText(JSON.stringify({ apiVersion: "podyard/v1", kind: "Scenario", metadata: { name: "x" }, spec }));
  await expect(podyard.story.locator("h2")).toHaveText(markup);
  await podyard.panel("Terminal");
  await podyard.link();
  await expect(page.locator("#podyard :is(img, script, [href^='javascript'])")).toHaveCount(0);
  await expect(podyard.story.getByRole("link", { name: "fine" })).toHaveAttribute("href", "https://example.org/");
  const snippets = await podyard.dialog.locator("details", { hasText: "Embed with" }).locator("pre").allTextContents();
  expect(snippets.map((snippet) => snippet.includes("<img"))).toEqual([false, false]);
});

test("Minimise shrinks a scenario to its finding", async ({ podyard }) => {
  await podyard.openText(PENDING);
  await podyard.menu("Add", "DaemonSet");
  await podyard.click("Apply", podyard.inspector);
  await expect(podyard.steps).toHaveCount(1);
  await podyard.pending.click();
  await podyard.inspector.getByText("Chain of causes").click();
  await podyard.click(/^Minimise/);
  await expect(podyard.page.getByRole("status")).toContainText("Minimised");
  await expect(podyard.steps).toHaveCount(0);
  await expect(podyard.pending).toHaveCount(1);
  await expect(podyard.nodes).toHaveCount(2);
});
