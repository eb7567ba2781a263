// Nothing typed is lost: drafts, steps, unapplied YAML, forms, and the place that was left.
import { readFileSync } from "node:fs";
import { Podyard, expect, fixture, test } from "./podyard.js";

const PENDING = fixture("pending.yaml");
const OLD_DRAFTS = JSON.parse(fixture("drafts-0.1.0.json"));
const SECRET = "---\napiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {password: hunter2}\n";

const stored = (page) => page.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }, history.state]));
const drafts = (page) => page.locator(".draft");
const toast = (page) => page.locator(".toast");
const yaml = (page) => page.locator(".yaml textarea");

/** Fills the storage before the page has read it. */
async function store(page, site, entries) {
  await page.goto(new URL("manual/index.html", site.url).href);
  await page.evaluate((all) => all.forEach(({ key, value }) => localStorage.setItem(key, value)), entries);
}

/** Types at the end of the YAML tab, or over all of it. */
async function write(podyard, text, { replace = false } = {}) {
  const { page } = podyard;
  await podyard.click(/^YAML/);
  await page.locator(".cm-content").click();
  await page.keyboard.press(replace ? "ControlOrMeta+a" : "ControlOrMeta+End");
  await page.keyboard.insertText(text);
  await expect(podyard.story).toContainText("Not applied");
}

async function applyYaml(podyard) {
  await podyard.click("Apply", podyard.story);
  await expect(podyard.story).not.toContainText("Not applied");
}

test("two tabs never overwrite each other's draft", async ({ context, page, podyard, site }) => {
  await podyard.openText(PENDING);
  await podyard.type("kubectl cordon node-1");
  const other = new Podyard(await context.newPage(), site);
  await other.open();
  await expect(other.steps).toHaveCount(1);

  await other.click("Remove step 1");
  await other.type("kubectl cordon node-2");
  await expect(drafts(page)).toHaveCount(2);
  await page.reload();
  await expect(podyard.steps).toHaveText(["kubectl cordon node-1"]);
  await podyard.type("kubectl cordon node-3");
  await other.page.reload();
  await expect(other.steps).toHaveText(["kubectl cordon node-2"]);
});

test("a tab that has only looked at a draft begins its own when another has changed it", async ({ context, page, podyard, site }) => {
  await store(page, site, OLD_DRAFTS.slice(0, 1));
  await podyard.open();
  const other = new Podyard(await context.newPage(), site);
  await other.open();
  await other.type("kubectl cordon node-2");
  await podyard.type("kubectl cordon node-3");
  await other.page.reload();
  await expect(other.steps.last()).toHaveText("kubectl cordon node-2");
  await page.reload();
  await expect(podyard.steps.last()).toHaveText("kubectl cordon node-3");
});

test("no draft goes by itself, each has its own name, and deleting one can be undone", async ({ page, podyard, site }) => {
  const many = Array.from({ length: 25 }, (_, index) => ({ key: `podyard.draft.v1.${100 + index}`, value: OLD_DRAFTS[0].value }));
  await store(page, site, many);
  await podyard.openText(PENDING);
  await podyard.type("kubectl cordon node-1");
  await expect(drafts(page)).toHaveCount(26);
  expect(new Set(await drafts(page).allTextContents()).size).toBe(26);
  await expect(drafts(page).first()).toContainText("1 step, ending in kubectl cordon node-1");

  for (const putBack of [() => podyard.click("Undo", toast(page)), () => podyard.click("Put back")]) {
    await page.locator(".menu.examples summary").click();
    await podyard.click("Delete this draft", drafts(page).first());
    await expect(drafts(page)).toHaveCount(25);
    await putBack();
    await expect(drafts(page)).toHaveCount(26);
  }
  await page.reload();
  await expect(podyard.steps).toHaveText(["kubectl cordon node-1"]);
});

test("a full storage is reported until there is room, and the work is stored then", async ({ page, podyard, site }) => {
  await store(page, site, OLD_DRAFTS.slice(1, 2));
  await page.evaluate(() => {
    for (let size = 1 << 22, count = 0; size >= 1; ) {
      try {
        localStorage.setItem(`filler${count}`, "x".repeat(size));
        count++;
      } catch {
        size >>= 1;
      }
    }
  });
  await podyard.openText(PENDING);
  await podyard.type("kubectl cordon node-1");
  const warning = page.locator(".alerts").getByRole("alert");
  await expect(warning).toContainText("Not saved");
  await podyard.menu("Examples", "New cluster");
  await expect(podyard.story.locator("h2")).toHaveText("A new cluster");
  await expect(warning).toContainText("One replica to a node");

  await page.locator(".menu.examples summary").click();
  await podyard.click("Delete this draft", drafts(page).last());
  await expect(warning).toHaveCount(0);
  expect(await stored(page)).toContain("kubectl cordon node-1");
});

test("with full storage, Download has the unapplied text too", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await podyard.click("YAML");
  await page.locator(".cm-content").click();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.insertText("# precious");
  const unapplied = page.waitForEvent("download", (file) => file.suggestedFilename() === "scenario-not-applied.yaml");
  await podyard.click("Download", page.locator(".alert"));
  expect(readFileSync(await (await unapplied).path(), "utf8")).toContain("# precious");
});

test("the browser asks before a reload drops a half-filled form", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  await podyard.menu("Add", "Deployment");
  const name = podyard.inspector.getByLabel("Name", { exact: true });
  await name.fill("half");
  const asking = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  const question = await asking;
  expect(question.type()).toBe("beforeunload");
  await question.dismiss();
  await expect(name).toHaveValue("half");
});

test("drafts of 0.1.0 open whole", async ({ page, podyard, site }) => {
  await store(page, site, OLD_DRAFTS);
  await podyard.open();
  for (const { value, steps, podsByNode } of OLD_DRAFTS) {
    const { title, at } = JSON.parse(value);
    await page.locator(".menu.examples summary").click();
    await drafts(page).getByRole("button", { name: title }).click();
    await expect(podyard.story.locator("h2")).toHaveText(title);
    await expect(podyard.clock).toHaveAttribute("data-now", String(at));
    await expect(podyard.steps).toHaveText(steps);
    for (const [node, pods] of Object.entries(podsByNode)) await expect(podyard.node(node).locator(".pod")).toHaveCount(pods);
  }
  await expect(drafts(page)).toHaveCount(OLD_DRAFTS.length);
  expect(await stored(page)).not.toContain("hunter2");
});

test("unapplied YAML of 0.1.0 joins the scenario of its tab", async ({ page, podyard, site }) => {
  await store(page, site, OLD_DRAFTS.slice(0, 1));
  await page.evaluate(() => sessionStorage.setItem("podyard.unapplied", "# half typed"));
  await podyard.open();
  await expect(yaml(page)).toHaveValue("# half typed");
  await expect.poll(() => page.evaluate(() => JSON.stringify({ ...localStorage }))).toContain("# half typed");
});

test("looking changes nothing, and a command that drops steps offers Undo", async ({ page, podyard }) => {
  await podyard.open("?example=descheduler-ownerless-pod&t=2");
  await expect(await podyard.type("kubectl get pods")).toContainText("mypod-constrained");
  await podyard.type("kubectl gte pods");
  await podyard.type("kubectl get nodes");
  await expect(podyard.steps).toHaveCount(7);
  await expect(podyard.clock).toHaveAttribute("data-now", "2000");
  await expect(drafts(page)).toHaveCount(0);

  await podyard.type("kubectl cordon worker-1");
  await expect(toast(page)).toContainText("in place of 7 later steps");
  await podyard.click("Undo", toast(page));
  await expect(podyard.steps).toHaveCount(7);
});

test("a count in the terminal leaves a paused clock where the picture is", async ({ podyard }) => {
  await podyard.open("?example=host-port-retry-storm&t=end");
  const now = await podyard.now();
  await expect(await podyard.type("kubectl get pods --no-headers | grep -c HostPortConflict")).toContainText("151");
  await podyard.type("kubectl get nodes");
  expect(await podyard.now()).toBe(now);
});

test("unapplied YAML stays with its own scenario @main", async ({ page, podyard }) => {
  await podyard.open("?example=welcome&t=end");
  await podyard.type("kubectl cordon node-1");
  await podyard.openText(PENDING);
  await write(podyard, "# not finished");
  await expect(drafts(page)).toHaveCount(2);
  await podyard.click("Share");
  await expect(podyard.dialog).toContainText("not applied, so they are left out");
  await podyard.click("Close", podyard.dialog);

  await podyard.menu("Examples", /^A small cluster.*cordon/);
  await expect(podyard.story).not.toContainText("Not applied");
  await podyard.click("YAML");
  await expect(yaml(page)).toHaveValue(/name: welcome/);
  await podyard.menu("Examples", /^One replica to a node/);
  await expect(yaml(page)).toHaveValue(`${PENDING}# not finished`);
  await page.reload();
  await expect(yaml(page)).toHaveValue(`${PENDING}# not finished`);
});

test("applying YAML keeps the steps made since, and its comments outlast later commands", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  await write(podyard, "  description:   Mine   # a remark\n");
  await podyard.type("kubectl cordon node-1");
  await podyard.type("kubectl cordon node-2");
  await applyYaml(podyard);
  await expect(toast(page)).toContainText("kept the 2 steps made since");
  await podyard.type("kubectl cordon node-3");
  await expect(yaml(page)).toHaveValue(/cordon node-1[^]*cordon node-2[^]*cordon node-3/);
  expect(await yaml(page).inputValue()).toContain(`${PENDING}  description:   Mine   # a remark\n`);
});

test("notices about the text show beside the editor, with their lines", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  const faulty = PENDING.replace("---\n", "").replace("      affinity:", "      nodeSelecter: {}\n      affinity:");
  await write(podyard, faulty, { replace: true });
  await applyYaml(podyard);
  const notices = podyard.story.getByLabel("Notices");
  await expect(notices).toContainText(/line 4: .*"---".*Node node-1 on line 1 is lost/);
  await expect(notices).toContainText(/line 23: .*nodeSelecter/);
  await expect(page.locator(".cm-lintRange-error").first()).toBeVisible();
  await podyard.click("Story");
  await expect(podyard.inspector.getByText("Part of the text is lost")).toBeVisible();
});

test("a half-filled form survives clicks, Escape, the undo key and another form", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  await podyard.type("kubectl cordon node-1");
  await podyard.menu("Add", "Deployment");
  const name = podyard.inspector.getByLabel("Name", { exact: true });
  await name.fill("half");
  await podyard.click("Tolerations");
  await page.keyboard.press("Escape");
  await page.keyboard.press("ControlOrMeta+z");
  await podyard.selectNode("node-2");
  await expect(name).toHaveValue("half");

  await podyard.click("Show it");
  await podyard.click("Add label");
  await podyard.inspector.getByLabel("Key", { exact: true }).fill("disk");
  await podyard.click("Continue");
  await expect(name).toHaveValue("half");
  await podyard.click("Apply", podyard.inspector);
  await expect(podyard.steps).toHaveText(["kubectl cordon node-1", /create/]);
  await podyard.click("Continue");
  await expect(podyard.inspector.getByLabel("Key", { exact: true })).toHaveValue("disk");
});

test("a half-typed command and pasted text survive a look elsewhere", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  await podyard.panel("Terminal");
  await page.getByLabel("Command", { exact: true }).fill("kubectl cord");
  await podyard.panel("Events");
  await podyard.panel("Terminal");
  await expect(page.getByLabel("Command", { exact: true })).toHaveValue("kubectl cord");

  await podyard.click("Paste my problem");
  await page.getByLabel("Text to import").fill("kind: Node");
  await page.keyboard.press("Escape");
  await podyard.click("Paste my problem");
  await expect(page.getByLabel("Text to import")).toHaveValue("kind: Node");
});

test("a reload and a new tab return to the moment, variant and view", async ({ context, page, podyard, site }) => {
  const expectPlace = async (tab) => {
    await expect(tab.clock).toHaveAttribute("data-now", "19500");
    await expect(tab.button("expected")).toHaveAttribute("aria-pressed", "true");
    await expect(tab.button(/^Events/)).toHaveAttribute("aria-pressed", "true");
    await expect(tab.page.getByLabel("Group nodes by")).toHaveValue("");
    await expect(tab.page.getByLabel("Speed")).toHaveValue("30");
    await expect(tab.inspector.locator("h2")).toHaveText("worker-2");
    await expect(tab.button("Play")).toBeVisible();
  };
  await podyard.open("?example=descheduler-ownerless-pod&t=end");
  await podyard.click("expected");
  await podyard.view("Group nodes by", "");
  await podyard.hurry();
  await podyard.panel("Events");
  await podyard.selectNode("worker-2");
  await page.getByLabel("Timeline").fill("195");
  await page.reload();
  await expectPlace(podyard);

  await podyard.click("Remove step 7");
  await expect(drafts(page)).toHaveCount(1);
  await page.close();
  const later = new Podyard(await context.newPage(), site);
  await later.open();
  await expectPlace(later);
});

test("a passed lesson is still passed after a reload, and the next one leaves its work alone", async ({ page, podyard }) => {
  await podyard.open("?example=01-requests&t=end");
  await podyard.type("kubectl set resources deployment web --requests=cpu=1");
  await podyard.click("Play");
  await expect(podyard.story).toContainText("Goal reached");
  await podyard.click("Pause");
  await page.reload();
  await expect(podyard.story).toContainText("Goal reached");
  await podyard.click("Next lesson");
  await expect(podyard.course).toContainText("Lesson 2 of 15");
  await podyard.menu("Examples", /^Requests.*set resources/);
  await expect(podyard.story).toContainText("Goal reached");
});

test("a message's Undo goes when it would undo something else", async ({ page, podyard }) => {
  await page.clock.install();
  await podyard.openText(PENDING);
  await page.clock.pauseAt(Date.now() + 3_600_000);
  await podyard.menu("More", "Fork into a variant");
  await expect(podyard.button("Undo", toast(page))).toBeVisible();
  await podyard.type("kubectl cordon node-1");
  await expect(toast(page)).toHaveCount(0);
});

test("a Secret's data is never stored", async ({ page, podyard }) => {
  await podyard.open();
  await podyard.paste(PENDING + SECRET);
  await expect(drafts(page)).toHaveCount(1);
  expect(await stored(page)).not.toContain("hunter2");

  await write(podyard, `${SECRET}half: [typed`);
  await expect.poll(() => stored(page)).toContain("half");
  await expect(podyard.story.getByLabel("Notices")).toContainText("not stored in this browser");
  expect(await stored(page)).not.toContain("hunter2");
});

test("Minimise leaves no selection of what it has cut", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  await podyard.pending.first().click();
  await podyard.inspector.getByText("Chain of causes").click();
  await podyard.click(/^Minimise/);
  await expect(toast(page)).toContainText("Minimised");
  await expect(podyard.inspector).toContainText("Findings");
});

test("controls answer before the worker does", async ({ page, podyard }) => {
  await podyard.open("?example=descheduler-ownerless-pod&t=end");
  await podyard.inspector.locator("summary", { hasText: /^Scheduler/ }).click();
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      window.release = () => {
        Worker.prototype.postMessage = post;
        this.postMessage(message);
      };
    };
  });
  const guided = podyard.story.getByLabel("Pause before each");
  const ports = page.getByRole("switch", { name: "NodePorts", exact: true });
  await guided.check();
  await podyard.click("expected");
  await ports.click();
  const states = async () => [
    await guided.isChecked(),
    await podyard.button("expected").getAttribute("aria-pressed"),
    await ports.getAttribute("aria-checked"),
  ];
  expect(await states()).toEqual([true, "true", "false"]);

  await page.evaluate(() => window.release());
  await expect(toast(page)).toContainText("Switched NodePorts off");
  expect(await states()).toEqual([true, "true", "false"]);
});
