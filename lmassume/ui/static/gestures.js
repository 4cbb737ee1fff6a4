/** Tells a tap or a drag on a plot from a scroll, a pinch, a swipe or a right-click, which change nothing. */

/**
 * @typedef {object} Target
 * @property {(left: number, top: number, byTouch: boolean) => number | null} rowAt
 * @property {() => number | null} marked
 * @property {(row: number | null) => void} mark
 * @property {() => boolean} canDrag
 * @property {(row: number | null, top: number) => void} tap With the row, if it was already marked.
 * @property {(row: number, left: number, top: number) => void} move
 * @property {(isFinished: boolean) => void} drop
 */

const STILL_PX = 6;
const HOLD_MS = 350;

/**
 * A mouse drags any point. A finger drags the point that a tap has marked, or one that it has held for a moment.
 * @param {HTMLCanvasElement} canvas
 * @param {Target} target
 */
export function listen(canvas, target) {
  /** @type {{id: number, left: number, top: number, row: number | null, wasMarked: boolean, isGripped: boolean, hasMoved: boolean} | null} */
  let press = null;
  /** @type {ReturnType<typeof setTimeout>} */
  let holding;
  const end = (/** @type {boolean} */ isFinished) => {
    if (press?.isGripped && press.hasMoved) target.drop(isFinished);
    clearTimeout(holding);
    press = null;
    listeners.abort();
  };
  let listeners = new AbortController();

  canvas.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary || event.button || event.ctrlKey) return end(false);
    const byTouch = event.pointerType !== "mouse";
    const row = target.rowAt(event.offsetX, event.offsetY, byTouch);
    const wasMarked = row !== null && row === target.marked();
    const canGrip = row !== null && target.canDrag();
    press = { id: event.pointerId, left: event.offsetX, top: event.offsetY, row, wasMarked, isGripped: canGrip && (wasMarked || !byTouch), hasMoved: false };
    if (canGrip && !press.isGripped) {
      holding = setTimeout(() => {
        press.isGripped = true;
        target.mark(row);
      }, HOLD_MS);
    }
    canvas.setPointerCapture(event.pointerId);
    // A second finger anywhere, or Escape, calls it off.
    const { signal } = (listeners = new AbortController());
    addEventListener("pointerdown", (other) => other.pointerId !== event.pointerId && end(false), { signal, capture: true });
    addEventListener("keydown", ({ key }) => key === "Escape" && end(false), { signal });
  });
  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerId !== press?.id) return event.pointerType === "mouse" && target.mark(target.rowAt(event.offsetX, event.offsetY, false));
    press.hasMoved ||= Math.hypot(event.offsetX - press.left, event.offsetY - press.top) > STILL_PX;
    if (press.hasMoved) clearTimeout(holding);
    if (press.hasMoved && press.isGripped) target.move(press.row, event.offsetX, event.offsetY);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (event.pointerId !== press?.id) return;
    const { row, wasMarked, hasMoved, top } = press;
    end(!event.button);
    if (hasMoved || event.button) return;
    target.mark(row);
    target.tap(wasMarked ? row : null, top);
  });
  canvas.addEventListener("pointercancel", () => end(false));
  canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && target.mark(null));
  // While a point is gripped, the page must not scroll or open its menu.
  canvas.addEventListener("touchmove", (event) => press?.isGripped && event.cancelable && event.preventDefault(), { passive: false });
  canvas.addEventListener("contextmenu", (event) => (press?.isGripped && event.button !== 2 ? event.preventDefault() : end(false)));
}
