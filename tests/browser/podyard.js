// What every test shares: the served site, a guard for errors and outside requests, and the page's controls.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { deflateRawSync } from "node:zlib";
import { test as base, expect } from "@playwright/test";
import { DIST, ROOT, serve } from "./site.js";

export { expect };

export const fragment = (text) => `#v1.${deflateRawSync(text).toString("base64url")}`;
export const fixture = (name) => readFileSync(join(ROOT, "tests/browser/fixtures", name), "utf8");
export const examples = () =>
  readdirSync(join(ROOT, "examples"))
    .filter((file) => file.endsWith(".yaml"))
    .map((file) => file.replace(".yaml", ""));

/** Podyard in a page or in a frame. */
export class Podyard {
  constructor(page, site) {
    this.page = page;
    this.site = site;
    this.story = page.locator(".story");
    this.course = page.locator(".course");
    this.inspector = page.locator(".inspector");
    this.dock = page.locator(".dock");
    this.dialog = page.locator("dialog");
    this.clock = page.locator(".clock");
    this.nodes = page.locator(".node");
    this.pending = page.locator(".tray .pod");
    this.running = page.locator(".node .pod.running");
    this.steps = page.locator(".steps > li .step-body > code");
  }

  async open(address = "") {
    await this.page.goto(new URL(address, this.site.url).href);
    await this.clock.waitFor();
    await this.settled();
  }

  /** Waits until no seek or load is under way. */
  settled = () => this.page.locator(".toast progress").waitFor({ state: "hidden" });

  /** Opens a scenario's text, paused at its end. */
  openText = (text) => this.open(`?t=end${fragment(text)}`);

  button = (name, within = this.page) => within.getByRole("button", { name, exact: typeof name === "string" });
  click = (name, within) => this.button(name, within).click();
  node = (name) => this.page.locator(`.node[data-node="${name}"]`);
  selectNode = (name) => this.node(name).locator(".node-name").click();
  now = async () => Number(await this.clock.getAttribute("data-now"));

  async menu(title, item) {
    const menu = this.page.locator(".menu", { has: this.page.locator("summary", { hasText: title }) });
    await menu.locator("summary").click();
    await this.click(item, menu);
  }

  /** Picks an option in the View menu. */
  async view(label, option) {
    await this.page.locator(".menu.view > summary").click();
    await this.page.getByLabel(label, { exact: true }).selectOption(option);
    await this.page.keyboard.press("Escape");
  }

  async panel(title) {
    const tab = this.button(new RegExp(`^${title}`), this.dock.locator(".tabs"));
    if ((await tab.getAttribute("aria-pressed")) === "false") await tab.click();
  }

  /** Runs a command in the terminal, and returns its entry in the transcript. */
  async type(command) {
    await this.panel("Terminal");
    await this.page.getByLabel("Command", { exact: true }).fill(command);
    await this.page.getByLabel("Command", { exact: true }).press("Enter");
    const entry = this.dock.locator("pre").last();
    await expect(entry).toContainText(`$ ${command}`);
    return entry;
  }

  hurry = () => this.page.getByLabel("Speed").selectOption("30");

  async paste(text) {
    await this.click("Paste my problem");
    await this.page.getByLabel("Text to import").fill(text);
    await this.click("Load");
  }

  async link() {
    if (!(await this.dialog.isVisible())) await this.click("Share");
    return this.page.getByLabel("Link", { exact: true }).inputValue();
  }

  /** Each node's pods, by their full names and states. */
  placement = () =>
    this.nodes.evaluateAll((nodes) =>
      Object.fromEntries(nodes.map((node) => [node.dataset.node, [...node.querySelectorAll(".pod")].map((pod) => pod.title)])),
    );
}

/** Firefox's own report, when a page is left while the engine's second part is on its way. */
const DOWNLOAD_CUT_SHORT = /podyard-rest\.lzma’\. A ServiceWorker intercepted the request and encountered/;

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from the pattern.
  site: async ({}, use) => {
    const site = await serve({ directory: DIST });
    await use(site);
    await site.close();
  },
  context: async ({ context }, use) => {
    const faults = [];
    context.on("weberror", (error) => {
      const text = String(error.error());
      if (!DOWNLOAD_CUT_SHORT.test(text)) faults.push(text);
    });
    context.on("console", (message) => /Content.Security.Policy|panicked/.test(message.text()) && faults.push(message.text()));
    context.on("request", (request) => {
      if (!/^(http:\/\/(127\.0\.0\.1|localhost):|data:|blob:|about:)/.test(request.url())) faults.push(request.url());
    });
    await use(context);
    expect(faults, "script errors, policy violations and requests to other hosts").toEqual([]);
  },
  podyard: ({ page, site }, use) => use(new Podyard(page, site)),
});
