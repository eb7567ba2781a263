import init, { unpack } from "./podyard-unpack.js";

/**
 * Downloads a WebAssembly module that the site holds packed (see crates/unpack).
 * @param {string} name
 */
export async function downloadModule(name) {
  const [response] = await Promise.all([fetch(new URL(`${name}.lzma`, import.meta.url)), init()]);
  const bytes = response.ok && unpack(new Uint8Array(await response.arrayBuffer()));
  if (!bytes) throw new Error(`${name} could not be downloaded`);
  return { module_or_path: bytes };
}
