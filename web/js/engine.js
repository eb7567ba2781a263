import init from "./podyard-wasm.js";
import { downloadModule } from "./unpack.js";

export async function startEngine() {
  return init(await downloadModule("podyard-wasm"));
}
