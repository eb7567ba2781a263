// The frame's side of <podyard-playground> (embed.js): it tells the host how tall it is and when the
// engine has arrived, and takes the host's theme and calls.

/** @param {unknown} theme */
function setTheme(theme) {
  if (theme === "light" || theme === "dark") document.documentElement.dataset.theme = theme;
}

export function serveHost() {
  setTheme(new URLSearchParams(location.search).get("theme"));
  const tell = (/** @type {object} */ news) => parent.postMessage(news, "*");
  new ResizeObserver(() => tell({ podyardHeight: Math.ceil(document.body.getBoundingClientRect().height) })).observe(
    document.body,
  );
  // The page's clock rests while this is set, so that a playground costs nothing out of sight.
  new IntersectionObserver((entries) => {
    document.body.toggleAttribute("data-out-of-sight", !entries.at(-1)?.isIntersecting);
    dispatchEvent(new Event("podyard-sight"));
  }).observe(document.body);
  addEventListener("podyard-ready", () => tell({ podyardReady: true }));
  addEventListener("message", (event) => {
    if (event.source !== parent) return;
    setTheme(event.data?.podyardTheme);
    const call = event.data?.podyardCall;
    if (Array.isArray(call)) dispatchEvent(new CustomEvent("podyard-call", { detail: call }));
  });
}
