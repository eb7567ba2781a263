// What scripts/package made, tried outside the checkout.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { Podyard, expect, fixture, fragment, test } from "./podyard.js";
import { ROOT, serve } from "./site.js";

const PENDING = fixture("pending.yaml");
const made = (ending) => {
  const directory = join(ROOT, "target/package");
  return join(directory, readdirSync(directory).find((name) => name.endsWith(ending)));
};
const doc = (name) => readFileSync(join(ROOT, "docs", name), "utf8");

let project;
const run = (program, ...args) => execFileSync(program, args, { cwd: project, encoding: "utf8" });
const library = () => import(pathToFileURL(join(project, "node_modules/podyard/library.js")).href);

test.describe.configure({ mode: "default" });
test.beforeAll(() => {
  project = mkdtempSync(join(tmpdir(), "podyard-"));
  writeFileSync(join(project, "package.json"), '{"type": "module"}');
  run("npm", "install", "--offline", "--no-audit", "--no-fund", made(".tgz"));
});
test.afterAll(() => rmSync(project, { recursive: true }));

test("the archive serves a working page", async ({ page }) => {
  run("tar", "-xzf", made(".tar.gz"));
  const site = await serve({ directory: join(project, readdirSync(project).find((name) => name.startsWith("podyard-"))) });
  const podyard = new Podyard(page, site);
  await podyard.openText(PENDING);
  await expect(podyard.running).toHaveCount(2);
  await site.close();
});

test("the manual's program passes the type checker and runs in Node", () => {
  const [, program] = doc("embedding.md").match(/```js\n(import \{ load \}[^`]*)```/);
  writeFileSync(join(project, "manual.js"), program);
  expect(stripVTControlCharacters(run("node", "manual.js"))).toMatch(/(web-\S+ +1\/1 +Running.*node-1.*\n){2}\n\[ 'node-1', 'node-1' \]/);

  const misuse = "// @ts-expect-error\ncluster.report().decisions[0].nodeName;\n// @ts-expect-error\ncluster.run('x').code;";
  writeFileSync(join(project, "manual.ts"), `import type { Report } from "podyard";\nexport let last: Report;\n${program}${misuse}`);
  run(join(ROOT, "node_modules/.bin/tsc"), "manual.ts", "--noEmit", "--strict", "--module", "nodenext");
});

test("the library takes links, variants and seeds, and refuses bad input with the cause", async () => {
  const { load } = await library();
  const storm = readFileSync(join(ROOT, "examples/host-port-retry-storm.yaml"), "utf8");
  const kinds = async (...args) => {
    const cluster = await load(...args);
    cluster.finish();
    return cluster.report().findings.map((finding) => finding.kind);
  };
  expect(await kinds(storm, { seed: 7 })).toContain("retry-storm");
  expect(await kinds(storm, { variant: "expected" })).toEqual(["unschedulable"]);
  expect(await kinds(`https://example.org/?variant=expected${fragment(storm)}`)).toEqual(["unschedulable"]);
  await expect(load("kind: [")).rejects.toThrow("line 1");
  await expect(load(storm, { variant: "expectd" })).rejects.toThrow('did you mean "expected"');
  expect((await load(storm, { release: "v1.30.2" })).report().release).toBe("1.30");
  await expect(load(storm, { release: "soon" })).rejects.toThrow("1.29 to 1.36");
  await expect(load(storm, { seed: -1 })).rejects.toThrow("seed");

  const cluster = await load(PENDING);
  expect(() => cluster.advance(NaN)).toThrow("seconds");
  cluster.advance(2.5);
  expect(cluster.seconds).toBe(2.5);
  expect(cluster.run("kubectl get node gone")).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("NotFound") });
  expect(cluster.run("kubectl drain node-1").stdout).toContain("node/node-1 drained");
  expect(cluster.svg()).toContain("Cordoned");
});

test("the tarball's library and element run in a page", async ({ page }) => {
  const html = `<!doctype html><script src="site/embed.js"></script><podyard-playground>${PENDING}</podyard-playground>`;
  const site = await serve({ directory: join(project, "node_modules/podyard"), files: { "index.html": html } });
  await page.goto(site.url);
  await expect(new Podyard(page.frameLocator("iframe")).pending).toHaveCount(1);
  const nodes = await page.evaluate(async (text) => {
    const cluster = await (await import(new URL("library.js", location).href)).load(text);
    cluster.finish();
    return cluster.report().decisions.slice(0, 3).map((decision) => decision.node);
  }, PENDING);
  expect(nodes.sort()).toEqual(["node-1", "node-2", null]);
  await site.close();
});

test("each playground of the manual runs and meets its expectations", async () => {
  const { load } = await library();
  const chapters = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md") && name !== "SUMMARY.md");
  const blocks = chapters.flatMap((name) => [...doc(name).matchAll(/^```podyard\b.*\n([^]*?)^```$/gm)].map(([, text]) => ({ name, text })));
  expect(blocks.length).toBeGreaterThan(0);
  for (const { name, text } of blocks) {
    const cluster = await load(text);
    cluster.finish();
    expect(cluster.report().expectations.filter((check) => !check.holds), name).toEqual([]);
  }
  expect(chapters.filter((name) => !doc("SUMMARY.md").includes(`(${name})`)), "pages that the manual lacks").toEqual([]);
});
