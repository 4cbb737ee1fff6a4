/** Where an axis starts and ends, and where its ticks go. */

/**
 * The range that must be in view.
 * @param {import("./scene.js").Plot} plot
 * @param {import("./scene.js").Side} side
 * @returns {number[]}
 */
export function needed(plot, side) {
  let [low, high] = plot[side].span ?? [Infinity, -Infinity];
  for (const mark of plot.marks) {
    if (!mark.stretches) continue;
    for (const values of side === "y" && mark.top ? [mark.y, mark.top] : [mark[side]]) {
      for (let i = 0; i < values.length; i++) {
        const value = values[i];
        if (value < low && value > -Infinity) low = value;
        if (value > high && value < Infinity) high = value;
      }
    }
  }
  if (!(low <= high)) return [0, 1];
  const tiny = high - low <= 1e-12 * Math.abs(high) ? Math.abs(high) / 10 || 1 : 0;
  return [low - tiny, high + tiny];
}

/**
 * Axes hold still from sample to sample. They move only for a point outside, or when half the room is empty.
 * @param {number[] | undefined} current
 * @param {number[]} need
 * @param {number[] | null} span An end that the span alone fixes gets no room to grow.
 * @returns {number[]}
 */
export function settle(current, [low, high], span) {
  const width = high - low;
  const fits = current && current[0] <= low - 0.01 * width && high + 0.01 * width <= current[1];
  if (fits && width > 0.5 * (current[1] - current[0])) return current;
  // An end that a point has just passed gets more room, since the point may well go on.
  const passed = (/** @type {number} */ end) => current && (end < current[0] + 0.01 * width || end > current[1] - 0.01 * width);
  const room = (/** @type {number} */ end) => width * (span?.includes(end) ? 0.04 : passed(end) ? 0.2 : 0.08);
  return [low - room(low), high + room(high)];
}

/**
 * @param {import("./scene.js").Axis} axis
 * @param {number[]} range
 * @param {number} most
 * @returns {[number, string][]}
 */
export function ticks(axis, [low, high], most) {
  if (axis.ticks) return axis.ticks.filter(([place]) => low <= place && place <= high);
  const rough = (high - low) / Math.max(most, 2);
  const power = Math.floor(Math.log10(rough));
  const step = 10 ** power * [1, 2, 5, 10].find((multiple) => multiple * 10 ** power >= 0.8 * rough);
  const decimals = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
  /** @type {[number, string][]} */
  const found = [];
  for (let count = Math.ceil(low / step); count * step <= high && found.length < 50; count++) {
    const value = count * step + 0;
    const plain = (decimals <= 5 && step < 1e7) || !value;
    const label = plain ? value.toFixed(value ? decimals : 0) : Number(value.toPrecision(10)).toExponential();
    found.push([value, label.replaceAll("-", "−")]);
  }
  return found;
}
