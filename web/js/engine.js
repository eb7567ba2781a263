import initUnpack, { unpack } from "./podyard-unpack.js";
import init from "./podyard-wasm.js";

/** Downloads the engine, which the site holds packed (see crates/unpack), and starts it. */
export async function startEngine() {
  const [response] = await Promise.all([fetch(new URL("podyard-wasm.lzma", import.meta.url)), initUnpack()]);
  const bytes = response.ok && unpack(new Uint8Array(await response.arrayBuffer()));
  if (!bytes) throw new Error("the engine could not be downloaded");
  return init({ module_or_path: bytes });
}
