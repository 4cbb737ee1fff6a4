/** Where the page was scrolled to. Streamlit scrolls an element of its own, which the browser does not restore. */

const KEY = "lmassume.scroll";
const main = () => document.querySelector("[data-testid=stMain]");

/** @type {number | null} */
let wanted = null;
for (const type of ["wheel", "touchstart", "pointerdown", "keydown"]) addEventListener(type, () => (wanted = null), { capture: true, passive: true });

/** @type {() => Record<string, number>} */
const positions = () => JSON.parse(sessionStorage.getItem(KEY)) ?? {};

export const scrollToTop = () => main().scrollTo(0, 0);

/** @param {string} entry Of the history, which is being left. */
export function noteScroll(entry) {
  try {
    const latest = Object.entries({ ...positions(), [entry]: wanted ?? main().scrollTop }).slice(-100);
    sessionStorage.setItem(KEY, JSON.stringify(Object.fromEntries(latest)));
  } catch { /* Without storage, Back starts at the top. */ }
}

/**
 * A page grows as its parts arrive, so the position is held until a moment after the last, or until the visitor acts.
 * @param {string} entry
 * @param {() => boolean} isBusy
 */
export function restoreScroll(entry, isBusy) {
  const isHolding = wanted !== null;
  try {
    wanted = positions()[entry] ?? 0;
  } catch {
    wanted = 0;
  }
  let quietFrames = 0;
  const hold = () => {
    if (wanted === null) return;
    main().scrollTop = wanted;
    quietFrames = isBusy() ? 0 : quietFrames + 1;
    if (quietFrames > (Math.abs(main().scrollTop - wanted) < 1 ? 20 : 120) || !wanted) wanted = null;
    requestAnimationFrame(hold);
  };
  if (!isHolding) hold();
}
