// How the scripts get a tool, tried against a folder that stands in for its makers' releases.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, test } from "@playwright/test";
import { ROOT } from "./site.js";

test("a ready build is taken where it runs, and the crate is compiled where it does not", () => {
  const folder = mkdtempSync(join(tmpdir(), "podyard-"));
  const env = { ...process.env, PODYARD_CACHE: join(folder, "cache"), PODYARD_RELEASES: `file://${folder}` };
  const bash = (line) =>
    execFileSync("bash", ["-c", `set -euo pipefail; . scripts/lib/tools.sh; cargo() { echo compiled; }; ${line}`], { cwd: ROOT, env, encoding: "utf8", stdio: "pipe" });
  const release = (version, script) => {
    const archive = join(folder, bash(`ready_build_of wasm-bindgen ${version}`).trim());
    mkdirSync(dirname(archive), { recursive: true });
    mkdirSync(join(folder, version));
    writeFileSync(join(folder, version, "wasm-bindgen"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    execFileSync("tar", ["-czf", archive, "-C", folder, version]);
  };
  const need = (version) => `need_program wasm-bindgen wasm-bindgen-cli ${version}`;
  release("0.0.1", "echo wasm-bindgen 0.0.1");
  release("0.0.2", "exit 1");

  expect(bash(`${need("0.0.1")}; wasm-bindgen --version`)).toBe("wasm-bindgen 0.0.1\n");
  expect(bash(need("0.0.2"))).toBe("compiled\n");
  expect(bash(need("0.0.3"))).toBe("compiled\n");
  rmSync(folder, { recursive: true });
});
