// What the page needs from JavaScript. The worker and the editor are found relative to this file.

function startWorker() {
  const isFigure = new URLSearchParams(location.search).get("figure") === "1";
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module", name: isFigure ? "figure" : "page" });
  worker.addEventListener("message", () => dispatchEvent(new Event("podyard-ready")), { once: true });
  return worker;
}

/**
 * Started now, so that the engine downloads while the page does.
 * @type {Worker | undefined}
 */
let spare = startWorker();
spare.addEventListener("error", () => (spare = undefined));

/** @returns {Worker} */
export function takeWorker() {
  const worker = spare ?? startWorker();
  spare = undefined;
  return worker;
}

/** @type {Promise<typeof import("./editor.js") | undefined> | undefined} */
let editor;

/**
 * Puts the YAML editor over a text box and keeps it in step. Where the editor cannot be loaded, the
 * text box goes on working.
 * @param {HTMLTextAreaElement} box
 * @param {import("./editor.js").Mark[]} marks
 */
export function showInEditor(box, marks) {
  editor ??= import("./editor.js").catch(() => undefined);
  void editor.then((module) => module?.show(box, marks));
}

/**
 * Tells an element's size in rem, now and whenever it changes, but not while it is hidden.
 * @param {Element} element
 * @param {(width: number, height: number) => void} onResize
 */
export function watchSize(element, onResize) {
  const observer = new ResizeObserver(([entry]) => {
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    if (entry && entry.contentRect.width > 0) onResize(entry.contentRect.width / rem, entry.contentRect.height / rem);
  });
  observer.observe(element);
  return observer;
}

/**
 * Tells the page around an embed how things stand. See embed.js.
 * @param {object | undefined} outcome
 * @param {boolean} isAnswer
 * @param {string | undefined} error
 */
export function tellHost(outcome, isAnswer, error) {
  parent.postMessage({ podyardReport: { outcome, isAnswer, error } }, "*");
}
