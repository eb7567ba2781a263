// Settings and forms: what they do, what they show, and where the keyboard goes.
import { expect, fixture, test } from "./podyard.js";

const PENDING = fixture("pending.yaml");
const NODES = ["a", "b", "c"].map((name) => `{apiVersion: v1, kind: Node, metadata: {name: ${name}}}`).join("\n---\n");
const field = (podyard, label) => podyard.inspector.getByLabel(label, { exact: true });

test("one switch packs a Deployment onto one node", async ({ page, podyard }) => {
  await podyard.openText(NODES);
  const summary = podyard.inspector.locator("summary", { hasText: /^Scheduler/ });
  await summary.click();
  await page.getByRole("switch", { name: "Pack pods" }).click();
  await expect(summary).toContainText("packs pods");
  await podyard.type("kubectl create deployment web --image=web --replicas=4");
  await expect(page.locator(".node .pod")).toHaveCount(4);
  await expect(page.locator(".node:has(.pod)")).toHaveCount(1);
});

test("a node's zone has a field, and a selector suggests each next label", async ({ podyard }) => {
  await podyard.openText(NODES);
  await podyard.menu("Add", "Node");
  await field(podyard, "Zone").fill("d");
  await podyard.click("Apply", podyard.inspector);
  await podyard.menu("Add", "Pod");
  await field(podyard, "Node selector").fill("disk=ssd, zo");
  const offered = () => field(podyard, "Node selector").evaluate((box) => [...box.list.options].map((option) => option.value));
  await expect.poll(offered).toContain("disk=ssd, topology.kubernetes.io/zone=d");
});

for (const delay of [0, 150]) {
  test(`a double click of ${delay} ms applies a form or a fix once`, async ({ page, podyard }) => {
    await podyard.openText(PENDING);
    await podyard.pending.click();
    await podyard.button(/^Apply: /).first().dblclick({ delay });
    await expect(podyard.pending).toHaveCount(0);
    const ofTheFix = await podyard.steps.allTextContents();
    expect([...new Set(ofTheFix)]).toEqual(ofTheFix);
    await podyard.menu("Add", "Node");
    await field(podyard, "How many").fill("2");
    await podyard.button("Apply", podyard.inspector).dblclick({ delay });
    await podyard.type("kubectl get nodes");
    await expect(podyard.nodes).toHaveCount(5);
    await expect(podyard.steps).toHaveCount(ofTheFix.length + 1);
    await expect(page.getByRole("alert")).toHaveCount(0);
  });
}

test("quick clicks on + all count", async ({ podyard }) => {
  await podyard.openText(PENDING);
  await podyard.button("Scale web to 4").evaluate((plus) => [1, 2, 3].forEach(() => plus.click()));
  await expect(podyard.steps).toHaveText([/=4$/, /=5$/, /=6$/]);
});

test("a quota's refusal shows at the form's foot until something is changed", async ({ podyard }) => {
  await podyard.openText(NODES);
  await podyard.type("kubectl create quota small --hard=requests.cpu=100m");
  await podyard.menu("Add", "Pod");
  await podyard.click("Apply", podyard.inspector);
  await expect(podyard.inspector.locator(".foot").getByRole("alert")).toContainText("exceeded quota");
  await field(podyard, "CPU request").fill("50m");
  await expect(podyard.inspector.getByRole("alert")).toHaveCount(0);
});

test("the keyboard stays in its pane when its control goes", async ({ page, podyard }) => {
  const press = async (target) => {
    await target.focus();
    await page.keyboard.press("Enter");
  };
  const inInspector = page.locator(".inspector:focus-within");
  await podyard.openText(PENDING);
  await podyard.pending.click();
  await press(podyard.button(/^Apply: /).first());
  await expect(podyard.button(/^Apply: /)).toHaveCount(0);
  await expect(inInspector).toBeVisible();

  await podyard.type("kubectl taint node node-1 old:NoSchedule");
  await podyard.selectNode("node-1");
  await press(podyard.button(/^Remove.*old/));
  await expect(podyard.button(/^Remove.*old/)).toHaveCount(0);
  await expect(inInspector).toBeVisible();

  await podyard.button("Cordon").focus();
  await page.keyboard.press("Escape");
  await expect(podyard.button("Cordon")).toHaveCount(0);
  await expect(podyard.node("node-1").locator(".node-name")).toBeFocused();

  const last = await podyard.steps.count();
  await press(podyard.button(`Remove step ${last}`));
  await expect(podyard.steps).toHaveCount(last - 1);
  await expect(page.locator(".story:focus-within")).toBeVisible();

  await podyard.menu("More", "Run 100 seeds");
  await page.keyboard.press("Escape");
  await expect(page.locator(".top summary", { hasText: "More" })).toBeFocused();
});

test("after a fix to a Deployment, the inspector shows the Deployment", async ({ podyard }) => {
  await podyard.open("?example=01-requests&t=end");
  for (const number of [1, 2]) await podyard.click(`Show hint ${number} of 2`);
  await podyard.pending.first().click();
  const patch = podyard.inspector.locator(".callout", { hasText: /kubectl (patch|set resources) deployment/ });
  await patch.first().evaluate((card) => card.querySelector("button").click());
  await expect(podyard.inspector.locator("h2")).toHaveText("web");
});

/** The values that their boxes cut short, and the words that wrap in their middle. */
function cutText(pane) {
  const pen = document.createElement("canvas").getContext("2d");
  const cut = [];
  for (const box of pane.querySelectorAll("input[type=text], select")) {
    const text = box.selectedOptions?.[0].text ?? box.value;
    pen.font = getComputedStyle(box).font;
    const frame = box.selectedOptions ? 36 : 16;
    if (!text.includes(", ") && pen.measureText(text).width + frame > box.clientWidth) cut.push(text);
  }
  const texts = document.createTreeWalker(pane, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    if (texts.currentNode.parentElement.closest("pre")) continue;
    for (const word of texts.currentNode.data.matchAll(/[A-Za-z]{2,}/g)) {
      const range = new Range();
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      if (range.getClientRects().length > 1) cut.push(word[0]);
    }
  }
  return cut;
}

for (const width of [360, 1280]) {
  test(`no value or word is cut in forms and panels at ${width} px`, async ({ page, podyard }) => {
    const look = async (what) => {
      for (const pane of [podyard.inspector, podyard.dock]) expect.soft(await pane.evaluate(cutText), what).toEqual([]);
    };
    await page.setViewportSize({ width, height: 800 });
    await podyard.open("?example=descheduler-node-affinity&t=end&select=Node/master-1");
    await look("a tainted node");
    await podyard.click("Edit", podyard.inspector);
    await field(podyard, "Effect").selectOption("PreferNoSchedule");
    await look("its form");
    await podyard.click("Cancel");
    await podyard.menu("Add", "Deployment");
    for (const name of ["Spread", "Add constraint", "Keep away from other pods", "Add rule"]) await podyard.click(name);
    await look("a spread and an anti-affinity");
    await podyard.click("Cancel");
    await podyard.open("?example=welcome&t=end&select=Pod/default/db-0");
    await podyard.panel("Decisions");
    await look("a pod and its decision");
    await podyard.open("?example=daemonset-desired-count&variant=plain-kubernetes&t=end&select=DaemonSet/logging/agent");
    await look("a DaemonSet");
  });
}
