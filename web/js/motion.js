// Pods move visibly: a chip that appears on a node flies there from the tray of pending pods,
// through which every new pod passes.

/** More chips than this at once are a new picture, not a move. */
const MOST_MOVES = 24;

/** @type {WeakSet<HTMLElement>} */
const landed = new WeakSet();

/** @param {HTMLElement} root */
export function animatePods(root) {
  const reduced = matchMedia("(prefers-reduced-motion: reduce)");
  new MutationObserver((changes) => {
    if (reduced.matches) return;
    const chips = changes
      .flatMap((change) => [...change.addedNodes])
      .filter((node) => node instanceof HTMLElement)
      .filter((node) => node.matches(".node .pod:not(.pile)"));
    if (chips.length <= MOST_MOVES) chips.forEach(flyIn);
  }).observe(root, { childList: true, subtree: true });
}

/** @param {HTMLElement} chip */
function flyIn(chip) {
  // Reordering also adds a chip to the document again.
  if (landed.has(chip)) return;
  landed.add(chip);
  const from = chip.closest(".cluster")?.querySelector(".tray-pods")?.getBoundingClientRect();
  if (!from) return;
  const to = chip.getBoundingClientRect();
  chip.animate(
    [
      { translate: `${from.left - to.left}px ${from.top - to.top}px`, opacity: 0.4, zIndex: 3 },
      { translate: "0 0", opacity: 1, zIndex: 3 },
    ],
    { duration: 450, easing: "cubic-bezier(.2, .7, .2, 1)" },
  );
}
