// The engine comes in two parts (see scripts/lib/split-engine). A link opens with the first, and a
// call into the second goes to a placeholder until that is here.
import init from "./podyard-wasm.js";
import { downloadModule, downloadModuleNow } from "./unpack.js";

const REST = "podyard-rest";

/** @type {WebAssembly.Exports} */
let primary;
let hasRest = false;

/** It puts its functions in the placeholders' places. @param {WebAssembly.Module} module */
function addRest(module) {
  if (!hasRest) new WebAssembly.Instance(module, { primary });
  hasRest = true;
}

/** The engine is in the middle of a call, which cannot wait in any other way. @param {number} place */
function awaitFunction(place) {
  const tables = Object.values(primary).filter((table) => table instanceof WebAssembly.Table);
  const entries = () => tables.map((table) => (place < table.length ? table.get(place) : undefined));
  const before = entries();
  addRest(new WebAssembly.Module(downloadModuleNow(REST)));
  return entries().find((entry, index) => entry !== before[index]);
}

export async function startEngine() {
  /** @type {ProxyHandler<object>} */
  const placeholders = { get: (_, place) => (/** @type {unknown[]} */ ...values) => awaitFunction(Number(place))(...values) };
  Object.assign(globalThis, { podyardPlaceholders: new Proxy({}, placeholders) });
  const exports = await init(await downloadModule("podyard-wasm"));
  primary = /** @type {WebAssembly.Exports} */ (/** @type {unknown} */ (exports));
  return exports;
}

export async function completeEngine() {
  if (!hasRest) addRest(await WebAssembly.compile((await downloadModule(REST)).module_or_path));
}
