/** Turns a plot with three axes into a flat one, as seen from a camera that the reader moves. */
import { needed, settle, ticks } from "./axes.js";

/**
 * @typedef {import("./scene.js").Mark} Mark
 * @typedef {import("./scene.js").Side} Side
 */

/** @type {Side[]} */
const SIDES = ["x", "depth", "y"];
/** @type {Record<string, [number, number]>} */
const TURNS = { ArrowLeft: [-10, 0], ArrowRight: [10, 0], ArrowUp: [0, -10], ArrowDown: [0, 10] };

export class Camera {
  yaw = -0.5;
  pitch = 0.2;
  /** @type {Partial<Record<Side, number[]>>} */ range = {};

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} repaint
   */
  constructor(canvas, repaint) {
    const turn = (/** @type {number} */ across, /** @type {number} */ down) => {
      this.yaw += across / 100;
      this.pitch = Math.max(-0.6, Math.min(Math.PI / 2, this.pitch + down / 100));
      repaint();
    };
    canvas.tabIndex = 0;
    canvas.addEventListener("pointermove", (event) => event.buttons && turn(event.movementX, event.movementY));
    canvas.addEventListener("keydown", (event) => {
      if (!TURNS[event.key]) return;
      event.preventDefault();
      turn(...TURNS[event.key]);
    });
  }

  /**
   * @param {number[]} place In the box, from -1 to 1 on each side.
   * @returns {number[]}
   */
  project([across, back, up]) {
    const [cos, sin] = [Math.cos(this.yaw), Math.sin(this.yaw)];
    return [across * cos - back * sin, (across * sin + back * cos) * Math.sin(this.pitch) + up * Math.cos(this.pitch)];
  }

  /** @type {(side: Side, value: number) => number} */
  inBox(side, value) {
    const [low, high] = this.range[side];
    return (2 * (value - low)) / (high - low) - 1;
  }

  /**
   * @param {import("./scene.js").Style} style
   * @param {number[][]} places
   * @returns {Mark}
   */
  mark(style, places) {
    const flat = places.map((place) => this.project(place));
    return { ...style, x: flat.map(([x]) => x), y: flat.map(([, y]) => y) };
  }

  /**
   * The floor, the upright edges, and each axis's labels along the edge nearest the reader.
   * @param {import("./scene.js").Plot} plot
   * @returns {Mark[]}
   */
  box(plot) {
    const [front, side] = [-Math.sign(Math.cos(this.yaw)), -Math.sign(Math.sin(this.yaw)) || 1];
    /** @type {Record<Side, (at: number, out: number) => number[]>} */
    const edges = {
      x: (at, out) => [at, front * out, -1 - (out - 1) / 2],
      depth: (at, out) => [side * out, at, -1 - (out - 1) / 2],
      y: (at, out) => [-side * out ** 0.8, front * out ** 0.8, at],
    };
    const corners = [[-1, -1], [-1, 1], [1, 1], [1, -1]];
    const outline = [...corners, corners[0]].map(([a, b]) => [a, b, -1]);
    for (const [a, b] of corners) if (a !== side || b !== front) outline.push([NaN, NaN, NaN], [a, b, -1], [a, b, 1]);
    return [this.mark({ shape: "line", role: "data", thin: true }, outline), ...SIDES.map((name) => {
      const found = ticks(plot[name], this.range[name], 4);
      const places = [...found.map(([value]) => edges[name](this.inBox(name, value), 1.12)), edges[name](0.1, 1.32)];
      return this.mark({ shape: "text", role: "data", labels: [...found.map(([, label]) => label), plot[name].title] }, places);
    })];
  }

  /**
   * @param {import("./scene.js").Plot} plot
   * @returns {import("./scene.js").Plot}
   */
  flatten(plot) {
    for (const side of SIDES) this.range[side] = settle(this.range[side], needed(plot, side), plot[side].span);
    const marks = plot.marks.map((mark) =>
      this.mark(mark, Array.from(mark.x, (_, i) => SIDES.map((side) => this.inBox(side, mark[side][i])))));
    const reach = 0.95 * Math.cos(this.pitch) + 1.4 * Math.abs(Math.sin(this.pitch));
    const [x, y] = [[-1.75, 1.6], [-reach - 0.2, reach - 0.1]].map((span) => ({ title: "", span }));
    return { ...plot, x, y, marks: [...this.box(plot), ...marks].map((mark) => ({ ...mark, stretches: false })) };
  }
}
