// A static host like GitHub Pages: a sub-path, gzip and ten minutes of caching, on a free loopback port.
import { readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const DIST = join(ROOT, "dist");

const PREFIX = "/some/path/";
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};
const packed = new Map();

function read(directory, path) {
  const file = join(directory, normalize(`/${path}`));
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
  if (!packed.has(file)) packed.set(file, gzipSync(readFileSync(file)));
  return packed.get(file);
}

/**
 * Serves `site.files` (path to text) and then `site.directory`; both may be changed meanwhile.
 * `site.requests` lists what was sent. `pace` is awaited before each piece of a response.
 */
export async function serve({ directory, files = {}, host = "127.0.0.1", pace } = {}) {
  const site = { directory, files, requests: [] };
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://host");
    const path = pathname.slice(PREFIX.length).replace(/(^|\/)$/, "$1index.html");
    const body = path in site.files ? gzipSync(site.files[path]) : site.directory && read(site.directory, path);
    if (!pathname.startsWith(PREFIX) || !body) return response.writeHead(404, { "content-type": "text/plain" }).end("Not found");
    site.requests.push({ path, bytes: body.length });
    response.writeHead(200, {
      "content-type": TYPES[extname(path)] ?? "text/plain",
      "content-encoding": "gzip",
      "content-length": body.length,
      "cache-control": "max-age=600",
    });
    const piece = pace ? 16_384 : body.length;
    for (let at = 0; at < body.length; at += piece) {
      await pace?.(Math.min(piece, body.length - at));
      response.write(body.subarray(at, at + piece));
    }
    response.end();
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  site.url = `http://${host}:${server.address().port}${PREFIX}`;
  site.close = () => {
    server.closeAllConnections();
    return new Promise((closed) => server.close(closed));
  };
  return site;
}
