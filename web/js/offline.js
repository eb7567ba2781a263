// The service worker. scripts/lib/finish-site fills in the two constants.
//
// Each release has a cache of its own, holding an index.html and the directory of files that it names.
// A new release's worker takes over only when no tab runs the old one, so a tab never loses its files.

const ASSETS = "@ASSETS@";
const FIRST_VISIT = "@FILES@".split(" ");

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
/** One origin may hold several copies of the site. */
const FAMILY = `podyard ${scope} `;
const CACHE = FAMILY + ASSETS;

async function install() {
  const index = await fetch(scope, { cache: "no-cache" });
  if (!(await index.clone().text()).includes(ASSETS)) throw new Error("index.html is of another release");
  const cache = await caches.open(CACHE);
  await cache.addAll(FIRST_VISIT);
  await cache.put(scope, index);
}

async function activate() {
  const stale = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  await Promise.all(stale.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function fetchAndKeep(request) {
  const response = await fetch(request);
  if (response.ok) await (await caches.open(CACHE)).put(request, response.clone()).catch(() => {});
  return response;
}

/** @param {Request | string} request */
const kept = (request) => caches.match(request, { cacheName: CACHE, ignoreVary: true });

/**
 * @param {Request} request
 * @param {string} path below the scope
 */
async function respond(request, path) {
  if (path.startsWith(`${ASSETS}/`)) return (await kept(request)) ?? fetchAndKeep(request);
  const isIndex = path === "" || path === "index.html";
  try {
    // A stale index.html in the browser's own cache could name files that the host no longer has.
    return await (isIndex ? fetch(request, { cache: "no-cache" }) : fetchAndKeep(request));
  } catch {
    return (await kept(isIndex ? scope : request)) ?? Response.error();
  }
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url.slice(scope.length).replace(/[?#].*/, "");
  const isOurs = /^(|index\.html|embed\.js|manual\/.*)$/.test(path) || path.startsWith(`${ASSETS}/`);
  if (request.method === "GET" && request.url.startsWith(scope) && isOurs) event.respondWith(respond(request, path));
});
