import init, { unpack } from "./podyard-unpack.js";

/** @param {string} name */
const addressOf = (name) => new URL(`${name}.lzma`, import.meta.url);

/**
 * @param {string} name
 * @param {ArrayBuffer | false} packed
 */
function unpacked(name, packed) {
  const bytes = packed && unpack(new Uint8Array(packed));
  if (!bytes) throw new Error(`${name} could not be downloaded`);
  return /** @type {Uint8Array<ArrayBuffer>} */ (bytes);
}

/**
 * Downloads a WebAssembly module that the site holds packed (see crates/unpack).
 * @param {string} name
 */
export async function downloadModule(name) {
  const [response] = await Promise.all([fetch(addressOf(name)), init()]);
  return { module_or_path: unpacked(name, response.ok && (await response.arrayBuffer())) };
}

/**
 * The same without returning to the event loop, for a worker that has downloaded one before.
 * @param {string} name
 */
export function downloadModuleNow(name) {
  const request = new XMLHttpRequest();
  request.open("GET", addressOf(name), false);
  request.responseType = "arraybuffer";
  request.send();
  return unpacked(name, request.status === 200 && request.response);
}
