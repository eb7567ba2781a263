// The terminal, commands that take time, and going back.
import { expect, fixture, fragment, test } from "./podyard.js";

const PENDING = fixture("pending.yaml");
const NODE = "apiVersion: v1\nkind: Node\nmetadata: {name: extra}";
const prompt = (page) => page.getByLabel("Command", { exact: true });

test("a blocked drain says that the clock is paused, and outlasts the click that frees it @main", async ({ page, podyard }) => {
  await podyard.openText(`${NODE}\n---\n${NODE.replace("extra", "spare")}`);
  await podyard.type("kubectl create deployment web --image=web --replicas=2");
  await podyard.type("kubectl create pdb web --selector=app=web --min-available=2");
  await podyard.type("kubectl drain extra");
  const drain = podyard.dock.locator("pre", { hasText: "$ kubectl drain" });
  await expect(drain).toContainText(/will retry[^]*still running/);
  await expect(podyard.dock.getByText("The clock is paused")).toBeInViewport();
  await expect(podyard.button("Run the clock to go on")).toBeInViewport();

  await podyard.click("Scale web to 3");
  await expect(page.getByRole("status")).toContainText("press Play");
  await podyard.hurry();
  await podyard.click("Run the clock");
  await expect(drain).toContainText(/will retry[^]*node\/extra drained\n$/);
  await expect(podyard.node("extra").locator(".pod")).toHaveCount(0);
});

test("wait ends as the clock runs, and Ctrl-C leaves its mark", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  const first = await podyard.type("kubectl rollout status deployment/web");
  await prompt(page).press("Control+c");
  await expect(first).toContainText("^C");
  const second = await podyard.type("kubectl wait node/node-1 --for=delete --timeout=20s");
  await podyard.hurry();
  await podyard.click("Play");
  await expect(second).toContainText("timed out");
  await expect(podyard.steps).toHaveCount(0);
});

test("a heredoc is typed line by line, and recalled whole", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  await podyard.panel("Terminal");
  const typed = `kubectl create \\\n  -f - <<EOF\n${NODE}\nEOF`;
  await prompt(page).pressSequentially(typed);
  await expect(page.locator(".prompt")).toContainText(">");
  await prompt(page).press("Enter");
  await expect(podyard.node("extra")).toBeVisible();

  await prompt(page).fill("kubectl half");
  await prompt(page).press("ArrowUp");
  await expect(prompt(page)).toHaveValue(typed);
  await prompt(page).press("ArrowDown");
  await expect(prompt(page)).toHaveValue("kubectl half");
});

test("a form's command is recalled with its input", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  await podyard.menu("Add", "Node");
  await podyard.click("Apply", podyard.inspector);
  await expect(podyard.story).toContainText("Node node-4");
  await podyard.panel("Terminal");
  await prompt(page).press("ArrowUp");
  await prompt(page).press("Enter");
  await expect(podyard.dock.locator("pre").last()).toContainText('nodes "node-4" already exists');
});

test("lines pasted from a bug report run at once", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  await podyard.panel("Terminal");
  await prompt(page).evaluate((box, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", text);
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, `[root@master ~]# cat <<EOF | oc apply -f -\n${NODE}\nEOF\n$ kubectl get nodes | grep -c extra\n`);
  await expect(podyard.dock.locator("pre").last()).toContainText("node/extra created\n1\n");
});

test("help lists clear, which empties the screen and keeps the history", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  await expect(await podyard.type("help")).toContainText("clear");
  await prompt(page).fill("clear");
  await prompt(page).press("Enter");
  await expect(podyard.dock.locator("pre")).toHaveCount(0);
  await prompt(page).press("ArrowUp");
  await prompt(page).press("ArrowUp");
  await expect(prompt(page)).toHaveValue("help");
});

test("Tab completes a pod from its workload and its suffix", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  const listed = await podyard.type("kubectl get pods -o name");
  const [, name, suffix] = /pod\/(web-\w+-(\w+))/.exec(await listed.textContent());
  for (const typed of [suffix, `web-${suffix}`]) {
    await prompt(page).fill(`kubectl describe pod ${typed}`);
    await prompt(page).press("Tab");
    await expect(prompt(page)).toHaveValue(`kubectl describe pod ${name} `);
  }
});

test("kubectl edit opens the editor, and what is saved becomes a patch", async ({ page, podyard }) => {
  await podyard.openText(PENDING);
  await podyard.panel("Terminal");
  await prompt(page).fill("kubectl edit deployment web");
  await prompt(page).press("Enter");
  await podyard.inspector.locator(".cm-line", { hasText: /^ {2}replicas: 3$/ }).first().click();
  for (const key of ["End", "Backspace", "2"]) await page.keyboard.press(key);
  await podyard.click("Apply", podyard.inspector);
  await expect(podyard.steps).toHaveText([/^kubectl patch deployment.*"replicas":2/]);
});

test("100 seeds lead with what happens in all of them", async ({ podyard }) => {
  await podyard.open("?example=host-port-retry-storm&t=end");
  await podyard.menu("More", "Run 100 seeds");
  await expect(podyard.dialog.locator(".callout").first()).toContainText(/With all 100 seeds.*Retry storm/);
});

test("undoing a fork while comparing brings the story back", async ({ podyard }) => {
  await podyard.openText(PENDING);
  await podyard.menu("More", "Fork into a variant");
  await podyard.click("Compare");
  await expect(podyard.story).toBeHidden();
  await podyard.click("Undo", podyard.page.locator(".top"));
  await expect(podyard.story).toBeVisible();
});

test("Back and Forward lead between edited links", async ({ page, podyard }) => {
  const follow = (text) => page.evaluate((hash) => (location.hash = hash), fragment(text));
  await podyard.open(fragment(PENDING));
  await podyard.type("kubectl cordon node-1");
  await follow(NODE);
  await expect(podyard.nodes).toHaveCount(1);
  await page.goBack();
  await expect(podyard.steps).toHaveText(["kubectl cordon node-1"]);

  await page.goForward();
  await expect(podyard.nodes).toHaveCount(1);
  await podyard.type("kubectl cordon extra");
  await page.goBack();
  await expect(podyard.steps).toHaveText(["kubectl cordon node-1"]);
  await page.goForward();
  await expect(podyard.steps).toHaveText(["kubectl cordon extra"]);
});
