import { serveHost } from "./framed.js";
import { easeHandling } from "./handling.js";
import { animatePods } from "./motion.js";
import init from "./podyard-web.js";
import { downloadModule } from "./unpack.js";

const embedded = new URLSearchParams(location.search).get("embed") === "1";

if (embedded) serveHost();
try {
  await init(await downloadModule("podyard-web"));
  animatePods(document.body);
  easeHandling(document.body);
} catch (error) {
  const status = document.querySelector(".loading");
  if (status) status.textContent = `Podyard could not start: ${String(error)}`;
}

// An embed stores nothing. Otherwise the copy for offline use is made once the engine is here, so
// that it comes from the browser's cache and does not compete with the first picture.
if (!embedded) {
  addEventListener("podyard-ready", () => void navigator.serviceWorker?.register("offline.js").catch(() => {}));
}
