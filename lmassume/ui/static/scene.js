/** Reads the bytes that lmassume/figures/packing.py writes. */

/**
 * @typedef {"x" | "y" | "depth"} Side
 * @typedef {Side | "top" | "rows" | "flagged"} ArrayName
 * @typedef {Float32Array | Float64Array | number[]} Numbers
 * @typedef {{title: string, span: number[] | null, ticks?: [number, string][] | null}} Axis
 * @typedef {{shape: "points" | "crosses" | "stems" | "line" | "band" | "sheet" | "text", role: string, name?: string,
 *   labels?: string[], dashed?: boolean, thin?: boolean, stretches?: boolean}} Style
 * @typedef {Style & Partial<Record<ArrayName, Numbers>> & {rowNames?: string[]}} Mark
 * @typedef {Style & {arrays: Partial<Record<ArrayName, number[]>>}} PackedMark Says where each array is in `numbers`.
 * @typedef {{title: string, checks: string, hint: string, x: Axis, y: Axis, depth: Axis | null}} Layout
 * @typedef {Layout & {marks: Mark[]}} Plot
 * @typedef {{plots: (Layout & {marks: PackedMark[]})[], numbers: Float32Array, rowNames?: string[]}} Scene
 */

/**
 * @template {Scene} [T=Scene] A page adds fields of its own to the header.
 * @param {Uint8Array} bytes
 * @returns {T}
 */
export function unpack(bytes) {
  // A copy, because a Float32Array must start on a multiple of four.
  const { buffer } = bytes.byteOffset ? new Uint8Array(bytes) : bytes;
  const length = new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  return { ...header, numbers: new Float32Array(buffer, 4 + length, (bytes.length - 4 - length) / 4) };
}

/**
 * A list has one entry for each frame, or one for all.
 * @template T
 * @param {T[]} list
 * @param {number} frame
 * @returns {T}
 */
export const inFrame = (list, frame) => list[Math.min(frame, list.length - 1)];

/** @type {(mark: Mark, position: number) => string} */
export const rowLabel = ({ rows, rowNames }, position) => rowNames?.[rows[position]] ?? String(Math.round(rows[position]));

/**
 * @param {Scene} scene
 * @param {number} frame
 * @returns {Plot[]} With each mark's arrays as they are in that frame.
 */
export function plotsIn(scene, frame) {
  /** @param {number[]} place */
  const read = ([start, frames, length, origin]) => {
    const from = start + Math.min(frame, frames - 1) * length;
    const values = scene.numbers.subarray(from, from + length);
    return origin ? Float64Array.from(values, (value) => value + origin) : values;
  };
  /** @param {PackedMark} mark */
  const resolve = (mark) => {
    /** @type {Mark} */
    const found = { ...mark, rowNames: scene.rowNames };
    for (const [name, place] of Object.entries(mark.arrays)) found[/** @type {ArrayName} */ (name)] = read(place);
    if (mark.shape === "text" && mark.labels.length > found.x.length) found.labels = [inFrame(mark.labels, frame)];
    return found;
  };
  return scene.plots.map((plot) => ({ ...plot, marks: plot.marks.map(resolve) }));
}
