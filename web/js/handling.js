// What makes the picture and the list of workloads good to handle, and needs no state of the page's.

/** @param {HTMLElement} root */
export function easeHandling(root) {
  root.addEventListener("keydown", moveByArrow);
  root.addEventListener("click", rememberPlace, { capture: true });
  root.addEventListener("keydown", returnToPicture);
  root.addEventListener("click", holdListStill, { capture: true });
}

/** @type {HTMLElement | null} */
let placeInPicture = null;

/** @param {MouseEvent} event */
function rememberPlace({ target }) {
  if (target instanceof Element && !target.closest(".inspector")) placeInPicture = target.closest(".cluster button");
}

/**
 * Selecting takes the keyboard to the inspector, and Escape brings it back to what was selected.
 * @param {KeyboardEvent} event
 */
function returnToPicture({ target, key }) {
  const isInExplanation = target instanceof Element && target.closest(".inspector:not(:has(form))");
  if (key === "Escape" && isInExplanation) placeInPicture?.focus({ preventScroll: true });
}

/**
 * Left and right go from node to node. Up and down go through a node's pods.
 * @param {KeyboardEvent} event
 */
function moveByArrow(event) {
  const { target, key } = event;
  if (!(target instanceof HTMLElement) || event.altKey || event.metaKey) return;
  const node = target.closest(".node, .tray");
  const cluster = target.closest(".cluster");
  if (!node || !cluster) return;
  let next;
  if (key === "ArrowLeft" || key === "ArrowRight") {
    const nodes = [...cluster.querySelectorAll(".node, .tray")];
    next = nodes[nodes.indexOf(node) + (key === "ArrowRight" ? 1 : -1)]?.querySelector("button");
  } else if (key === "ArrowUp" || key === "ArrowDown") {
    const buttons = [...node.querySelectorAll("button")].sort(fromTheFloorUp);
    next = buttons[buttons.findIndex((button) => button === target) + (key === "ArrowUp" ? 1 : -1)];
  } else {
    return;
  }
  event.preventDefault();
  next?.focus();
}

/**
 * @param {Element} one
 * @param {Element} other
 */
function fromTheFloorUp(one, other) {
  const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
  return Math.round(b.bottom - a.bottom) || a.left - b.left;
}

/**
 * Scaling a workload may raise a finding, which would push the list down, and the next click would
 * scale another. So the findings keep their height until the pointer goes elsewhere.
 * @param {MouseEvent} event
 */
function holdListStill({ target, detail: clicks }) {
  const list = target instanceof Element && target.matches("button.small") && target.closest(".workloads");
  const findings = document.querySelector(".inspector .findings");
  if (!list || clicks === 0 || !(findings instanceof HTMLElement) || findings.style.height) return;
  findings.style.height = `${findings.getBoundingClientRect().height}px`;
  const holding = new AbortController();
  /** @param {PointerEvent} event */
  const release = (event) => {
    if (event.target instanceof Node && list.contains(event.target)) return;
    findings.style.height = "";
    holding.abort();
  };
  addEventListener("pointerover", release, { signal: holding.signal });
}
