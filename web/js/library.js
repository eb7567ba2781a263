// The npm package's entry. Its types are generated: this file's by tsc, the engine's from the Rust.
import init, { Simulation } from "./podyard-wasm.js";

/** @type {Promise<unknown> | undefined} */
let engine;

function startEngine() {
  const url = new URL("podyard-wasm_bg.wasm", import.meta.url);
  // Node's fetch does not read files. Asking for the module this way keeps bundlers from following it.
  const files = url.protocol === "file:" ? globalThis.process?.getBuiltinModule("node:fs") : undefined;
  return init({ module_or_path: files?.readFileSync(url) ?? url });
}

/**
 * Loads a scenario and stops at second 0. Rejects with the cause if the scenario is refused.
 * @param {string} scenario YAML or JSON, or a Podyard link
 * @param {{variant?: string, seed?: number, release?: string}} [options]
 * @returns {Promise<Simulation>}
 */
export async function load(scenario, { variant, seed, release } = {}) {
  await (engine ??= startEngine());
  return new Simulation(scenario, variant, seed, typeof release === "number" ? Number(release).toFixed(2) : release);
}
