// Motion tells what happened to a pod: it drops into its node, comes over from the tray, rises out
// of its node when it goes, or bounces off when the kubelet rejects it.

/** More pods than this at once are a new picture, not a move. */
const MOST_MOVES = 24;
const EASING = "cubic-bezier(.2, .7, .2, 1)";

/** @type {WeakSet<HTMLElement>} */
const landed = new WeakSet();

/** @param {HTMLElement} root */
export function animatePods(root) {
  const reduced = matchMedia("(prefers-reduced-motion: reduce)");
  new MutationObserver((changes) => {
    if (!reduced.matches) animate(changes);
  }).observe(root, { childList: true, subtree: true, attributeFilter: ["data-count"], attributeOldValue: true });
}

/** @param {MutationRecord[]} changes */
function animate(changes) {
  const added = changes.flatMap((change) => podsAmong(change.addedNodes)).filter((pod) => pod.matches(".node .pod"));
  const removed = changes.flatMap((change) => {
    const gone = podsAmong(change.removedNodes).filter((pod) => !pod.isConnected);
    return gone.map((pod) => ({ pod, from: /** @type {HTMLElement} */ (change.target) }));
  });
  if (added.length + removed.length > MOST_MOVES) return;

  const wasPending = new Set(removed.filter(({ pod }) => pod.matches(".pending")).map(({ pod }) => pod.dataset.pod));
  const stays = new Set(added.map((pod) => pod.dataset.pod));
  for (const pod of added.filter((pod) => !pod.matches(".pile, .failed"))) arrive(pod, wasPending.has(pod.dataset.pod));
  for (const { pod, from } of removed) {
    if (from.matches(".load") && !pod.matches(".pile") && !stays.has(pod.dataset.pod)) leave(pod, from);
  }
  for (const { target, oldValue, type } of changes) {
    if (type !== "attributes" || !(target instanceof HTMLElement) || !target.matches(".failed")) continue;
    if (Number(target.dataset.count) > Number(oldValue)) bounce(target);
  }
}

/**
 * Also those of a tray that goes as a whole.
 * @param {NodeList} nodes
 */
function podsAmong(nodes) {
  const elements = [...nodes].filter((node) => node instanceof HTMLElement);
  const unpacked = elements.flatMap((element) => (element.matches(".tray") ? [...element.querySelectorAll("button")] : [element]));
  return unpacked.filter((element) => element.matches(".pod"));
}

/**
 * @param {HTMLElement} pod
 * @param {boolean} wasPending
 */
function arrive(pod, wasPending) {
  // Reordering also adds a pod to the document again.
  if (landed.has(pod)) return;
  landed.add(pod);
  const dropping = { translate: "0 calc(-0.5 * var(--height))", opacity: 0 };
  const fromTray = [{ translate: "calc(-1 * var(--width)) 0", opacity: 0 }, { ...dropping, opacity: 1 }];
  pod.animate([...(wasPending ? fromTray : [dropping]), { translate: "0 0", opacity: 1 }], { duration: 500, easing: EASING });
}

/**
 * @param {HTMLElement} pod
 * @param {HTMLElement} load
 */
function leave(pod, load) {
  const echo = document.createElement("div");
  echo.style.cssText = pod.style.cssText;
  play(echo, load, "echo", [{ opacity: 0.8 }, { translate: "0 calc(-0.6 * var(--height))", opacity: 0 }]);
}

/** @param {HTMLElement} pile */
function bounce(pile) {
  const vessel = pile.closest(".node")?.querySelector(".vessel");
  if (!vessel || vessel.querySelector(".rejected")) return;
  play(document.createElement("div"), vessel, "echo rejected", [
    { translate: "0 -100%", opacity: 0, easing: "ease-in" },
    { translate: "0 calc(0.45 * var(--height))", opacity: 1, offset: 0.45, easing: "ease-out" },
    { translate: "25% 0", rotate: "14deg", opacity: 0 },
  ]);
}

/**
 * Shows an element for as long as it moves.
 * @param {HTMLElement} element
 * @param {Element} parent
 * @param {string} className
 * @param {Keyframe[]} frames
 */
function play(element, parent, className, frames) {
  element.className = className;
  parent.append(element);
  const animation = element.animate(frames, { duration: 700 });
  animation.onfinish = animation.oncancel = () => element.remove();
}
