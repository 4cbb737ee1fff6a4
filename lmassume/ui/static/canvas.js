/** Paints one plot on a canvas. */
import { needed, settle, ticks } from "./axes.js";
import { dotter } from "./dots.js";
import { rowLabel } from "./scene.js";

/**
 * @typedef {import("./scene.js").Mark} Mark
 * @typedef {{colours: Record<string, string>, text: string, background: string, font: string, size: number,
 *   fonts: FontFaceSetLoadStatus}} Theme
 * @typedef {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} Context
 */

const SIDES = /** @type {const} */ (["x", "y"]);

export class PlotCanvas {
  /** @type {import("./scene.js").Plot} */ plot;
  /** @type {Theme} */ theme;
  /** @type {ImageData} */ image;
  /** @type {ImageData} */ axes;
  /** @type {string} All that `axes` was painted from. */ axesLook;
  /** @type {number} Where the legend is. */ corner;
  // The edges of the area inside the axes, in CSS pixels.
  left = 0;
  right = 0;
  top = 0;
  bottom = 0;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d", { alpha: false });
    this.spare = new OffscreenCanvas(1, 1).getContext("2d", { alpha: false, willReadFrequently: true });
    this.size = [0, 0];
    /** @type {{x?: number[], y?: number[]}} */
    this.range = {};
    this.frozen = false;
  }

  /** @param {number} x */
  toX(x) {
    return this.left + ((x - this.range.x[0]) / (this.range.x[1] - this.range.x[0])) * (this.right - this.left);
  }

  /** @param {number} y */
  toY(y) {
    return this.bottom - ((y - this.range.y[0]) / (this.range.y[1] - this.range.y[0])) * (this.bottom - this.top);
  }

  /**
   * The data coordinates under a pointer, kept within the axes, and rounded to about a pixel.
   * @param {number} left
   * @param {number} top
   * @returns {[number, number]}
   */
  toData(left, top) {
    const along = (/** @type {number[]} */ [low, high], /** @type {number} */ share) =>
      Number((low + (high - low) * Math.min(1, Math.max(0, share))).toFixed(Math.max(0, 3 - Math.floor(Math.log10(high - low)))));
    return [
      along(this.range.x, (left - this.left) / (this.right - this.left)),
      along(this.range.y, (this.bottom - top) / (this.bottom - this.top)),
    ];
  }

  /**
   * @param {import("./scene.js").Plot} plot
   * @param {Theme} theme
   * @param {number | null} marked The row under the pointer.
   */
  paint(plot, theme, marked) {
    const { canvas, context } = this;
    const [width, height] = this.size;
    if (width < 1 || height < 1) return;
    for (const side of SIDES) {
      if (plot.depth || plot[side].title !== this.plot?.[side].title) delete this.range[side];
      if (!this.frozen) this.range[side] = settle(this.range[side], needed(plot, side), plot[side].span);
    }
    this.plot = plot;
    this.theme = theme;
    const [across, down] = this.size.map((length) => Math.round(length * devicePixelRatio));
    if (this.image?.width !== across || this.image.height !== down) {
      for (const each of [canvas, this.spare.canvas]) Object.assign(each, { width: across, height: down });
      this.image = new ImageData(across, down);
    }
    this.prepare(context);
    this.paintPoints();
    context.save();
    context.beginPath();
    context.rect(this.left, this.top, this.right - this.left, this.bottom - this.top);
    context.clip();
    for (const mark of plot.marks) {
      if (mark.shape === "points") continue;
      this.style(mark);
      this[mark.shape](mark);
    }
    context.restore();
    this.paintLabels(marked);
    this.paintLegend();
  }

  /** @param {Context} context */
  prepare(context) {
    context.setTransform(this.canvas.width / this.size[0], 0, 0, this.canvas.height / this.size[1], 0, 0);
    Object.assign(context, { font: `${this.theme.size}px ${this.theme.font}`, direction: "ltr", textBaseline: "middle" });
  }

  /** The points go on a copy of the axes, which are painted again only when they move. */
  paintPoints() {
    const { canvas: { width, height }, plot, theme } = this;
    const look = JSON.stringify([width, height, this.range, plot.x.title, plot.x.ticks, plot.y.title, plot.y.ticks, theme]);
    if (look !== this.axesLook) {
      this.prepare(this.spare);
      this.paintAxes(this.spare);
      this.axes = this.spare.getImageData(0, 0, width, height);
      this.axesLook = look;
    }
    this.image.data.set(this.axes.data);
    const [across, down] = [width / this.size[0], height / this.size[1]];
    for (const mark of plot.marks.filter(({ shape }) => shape === "points")) {
      const count = mark.x.length;
      const radius = (count > 1200 ? 1.6 : count > 400 ? 2 : count > 60 ? 2.5 : 3.6) * (theme.size / 13);
      const dot = dotter(this.image, theme.colours[mark.role], count > 1200 ? 0.4 : count > 60 ? 0.62 : 0.85, across * radius);
      for (let i = 0; i < count; i++) dot(across * this.toX(mark.x[i]), down * this.toY(mark.y[i]));
    }
    this.context.putImageData(this.image, 0, 0);
  }

  /** @param {Context} context */
  paintAxes(context) {
    const { plot, theme } = this;
    const [width, height] = this.size;
    Object.assign(context, { fillStyle: theme.background, globalAlpha: 1 }).fillRect(0, 0, width, height);
    const unit = theme.size;
    if (plot.depth) {
      [this.top, this.left, this.right, this.bottom] = [0, 0, width, height];
      return;
    }
    [this.top, this.right, this.bottom] = [2, width - 2, Math.round(height - (plot.x.title ? 2.7 : 1.5) * unit)];
    const yTicks = ticks(plot.y, this.range.y, this.bottom / (2.3 * unit));
    const widest = Math.max(1.6 * unit, ...yTicks.map(([, label]) => context.measureText(label).width));
    this.left = Math.round((plot.y.title ? 1.5 * unit : 0) + widest + 6);
    const longest = Math.max(...ticks(plot.x, this.range.x, 5).map(([, label]) => label.length), 5);
    const xTicks = ticks(plot.x, this.range.x, (this.right - this.left) / (0.85 * longest * unit));
    const [across, down] = [this.right - this.left, this.bottom - this.top];

    context.fillStyle = context.strokeStyle = theme.text;
    context.globalAlpha = 0.08;
    for (const [place] of xTicks) context.fillRect(Math.round(this.toX(place)), this.top, 1, down);
    for (const [place] of yTicks) context.fillRect(this.left, Math.round(this.toY(place)), across, 1);
    context.globalAlpha = 0.35;
    context.fillRect(this.left - 1, this.top, 1, down);
    context.fillRect(this.left - 1, this.bottom, across + 1, 1);

    context.globalAlpha = 0.85;
    context.textAlign = "right";
    for (const [place, label] of yTicks) context.fillText(label, this.left - 5, Math.max(unit / 2, this.toY(place)));
    context.textAlign = "center";
    for (const [place, label] of xTicks) {
      const half = Math.min(context.measureText(label).width, across / xTicks.length) / 2;
      context.fillText(label, Math.min(this.toX(place), width - half), this.bottom + 0.85 * unit, 2 * half + 1);
    }
    context.fillText(plot.x.title, this.left + across / 2, height - 0.65 * unit, across);
    context.save();
    context.rotate(-Math.PI / 2);
    context.fillText(plot.y.title, -height / 2 + (down > 14 * unit ? unit : 0), 0.7 * unit, height);
    context.restore();
  }

  /** @param {Mark} mark */
  style(mark) {
    const { context, theme } = this;
    const scale = theme.size / 13;
    context.fillStyle = context.strokeStyle = theme.colours[mark.role];
    context.lineWidth = (mark.thin ? 1.1 : 2.2) * scale;
    context.lineJoin = "bevel";
    context.globalAlpha = mark.thin && mark.role === "data" ? 0.45 : 1;
    context.setLineDash(mark.dashed ? [6 * scale, 4 * scale] : []);
  }

  /** @param {Mark} mark */
  crosses(mark) {
    mark.x.forEach((x, i) => this.cross(this.toX(x), this.toY(mark.y[i])));
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  cross(x, y) {
    const arm = this.theme.size / 3;
    this.context.stroke(new Path2D(`M${x - arm} ${y - arm}l${2 * arm} ${2 * arm}m0 ${-2 * arm}l${-2 * arm} ${2 * arm}`));
  }

  /** @param {Mark} mark */
  stems(mark) {
    const base = this.toY(0);
    this.context.globalAlpha = 0.5;
    mark.x.forEach((x, i) => this.context.fillRect(this.toX(x) - 0.5, base, 1, this.toY(mark.y[i]) - base));
  }

  /** @param {Mark} mark */
  line(mark) {
    const { context } = this;
    const near = (/** @type {number} */ value, /** @type {number} */ far) =>
      Number.isFinite(value) ? value : Math.min(far, Math.max(0, value));
    /** @type {(number[] | null)[]} */
    let [previous, labelled] = [null, null];
    context.beginPath();
    for (let i = 0; i < mark.x.length; i++) {
      const place = [near(this.toX(mark.x[i]), this.right), near(this.toY(mark.y[i]), this.bottom)];
      const [x, y] = place;
      if (Number.isNaN(x + y)) {
        previous = null;
        continue;
      }
      // Dashing a stretch that is far out of view is slow, and shows nothing.
      const unseen = previous && (Math.max(y, previous[1]) < 0 || Math.min(y, previous[1]) > this.bottom || Math.min(x, previous[0]) > this.right);
      if (previous && !unseen) context.lineTo(x, y);
      else context.moveTo(x, y);
      if (this.left <= x && x <= this.right && this.top + this.theme.size <= y && y <= this.bottom) labelled = place;
      previous = place;
    }
    context.stroke();
    if (!mark.labels || !labelled) return;
    context.textAlign = "right";
    context.fillText(mark.labels[0], labelled[0] - 3, labelled[1] - 0.6 * this.theme.size);
  }

  /** @param {Mark} mark */
  band(mark) {
    const { context } = this;
    const height = (/** @type {number} */ y) => Math.min(1e4, Math.max(-1e4, this.toY(y)));
    context.beginPath();
    for (let start = 0, end = 0; start < mark.x.length; start = ++end) {
      while (end < mark.x.length && !Number.isNaN(mark.x[end] + mark.y[end])) end++;
      context.moveTo(this.toX(mark.x[start]), height(mark.y[start]));
      for (let i = start; i < end; i++) context.lineTo(this.toX(mark.x[i]), height(mark.top[i]));
      for (let i = end - 1; i >= start; i--) context.lineTo(this.toX(mark.x[i]), height(mark.y[i]));
    }
    context.globalAlpha = 0.24;
    context.fill();
    context.globalAlpha = 0.5;
    context.lineWidth = 0.75;
    context.stroke();
  }

  /** @param {Mark} mark */
  sheet(mark) {
    const { context } = this;
    context.beginPath();
    mark.x.forEach((x, i) => context[Number.isNaN(mark.x[i - 1]) ? "moveTo" : "lineTo"](this.toX(x), this.toY(mark.y[i])));
    context.globalAlpha = 0.13;
    context.fill();
    Object.assign(context, { globalAlpha: 0.55, lineWidth: 0.75 }).stroke();
  }

  /** @param {Mark} mark */
  text(mark) {
    const { context } = this;
    context.textAlign = "center";
    mark.labels.forEach((label, i) => {
      const half = context.measureText(label).width / 2;
      const x = Math.max(this.left + half, Math.min(this.right - half, this.toX(mark.x[i])));
      context.fillText(label, x, this.toY(mark.y[i]));
    });
  }

  /** @param {number | null} marked */
  paintLabels(marked) {
    /** @type {number[][]} */
    const taken = [];
    for (const mark of this.plot.marks) {
      if (!mark.rows) continue;
      for (const i of mark.flagged ?? []) taken.push([this.toX(mark.x[i]), this.toY(mark.y[i]), 0.33 * this.theme.size]);
      const position = marked === null ? -1 : mark.rows.indexOf(marked);
      if (position >= 0) this.ring(mark, position, this.theme.text, 0.55, taken);
      for (const i of mark.flagged ?? []) if (i !== position) this.ring(mark, i, this.theme.colours.flagged, 0.33, taken);
    }
  }

  /**
   * Circles a point and writes its row on the first side that is free.
   * @param {Mark} mark
   * @param {number} i
   * @param {string} colour
   * @param {number} radius In text heights.
   * @param {number[][]} taken
   */
  ring(mark, i, colour, radius, taken) {
    const { context, theme } = this;
    const [x, y, unit] = [this.toX(mark.x[i]), this.toY(mark.y[i]), theme.size];
    if (!Number.isFinite(x + y)) return;
    Object.assign(context, { globalAlpha: 1, strokeStyle: colour, lineWidth: radius * 4.5, textAlign: "center" });
    context.setLineDash([]);
    context.beginPath();
    context.arc(x, y, radius * unit, 0, 2 * Math.PI);
    context.stroke();
    const label = rowLabel(mark, i);
    const half = context.measureText(label).width / 2;
    const gap = half + radius * unit + 3;
    const sides = [[x + gap, y], [x - gap, y], [x, y - 1.1 * unit], [x, y + 1.1 * unit], [x - gap, y - unit], [x - gap, y + unit], [x, y + 2.1 * unit]];
    const free = sides.find(([left, top]) => left + half < this.right && left - half > this.left && top > unit / 2 &&
      taken.every(([a, b, other]) => Math.abs(a - left) > half + other || Math.abs(b - top) > 0.9 * unit));
    const [left, top] = free ?? sides[3];
    taken.push([left, top, half]);
    Object.assign(context, { strokeStyle: theme.background, fillStyle: colour, lineWidth: 3, lineJoin: "round" });
    context.strokeText(label, left, top);
    context.fillText(label, left, top);
  }

  /** In the corner that hides the fewest points. */
  paintLegend() {
    const { context, theme } = this;
    const named = this.plot.marks.filter((mark) => mark.name);
    if (!named.length) return;
    const unit = theme.size;
    const width = 2.3 * unit + Math.max(...named.map((mark) => context.measureText(mark.name).width));
    const height = 1.15 * unit * named.length + 2;
    const corners = [this.top, this.bottom - height - 2].flatMap((top) => [[this.left + 3, top], [this.right - width, top]]);
    const hidden = corners.map(([left, top]) => this.plot.marks.reduce((count, mark) => count + (mark.rows ? 30 : 1) * (mark.stretches ? mark.x : []).filter((x, i) => {
      const [across, down] = [this.toX(x) - left, this.toY((mark.top ?? mark.y)[i]) - top];
      return across > -4 && across < width + 4 && down > -4 && down < height + 4;
    }).length, 0));
    if (!(hidden[this.corner] <= Math.min(...hidden))) this.corner = hidden.indexOf(Math.min(...hidden));
    const [left, top] = corners[this.corner];
    Object.assign(context, { globalAlpha: 0.6, fillStyle: theme.background }).fillRect(left, top, width, height);
    named.forEach((mark, row) => {
      const y = top + 1.15 * unit * (row + 0.6);
      this.style(mark);
      if (mark.shape === "line") context.stroke(new Path2D(`M${left} ${y}h${1.6 * unit}`));
      else if (mark.shape === "crosses") this.cross(left + 0.8 * unit, y);
      else if (mark.shape === "points") context.fill(new Path2D(`M${left + 0.55 * unit} ${y}a3.5 3.5 0 1 0 0 -0.1`));
      else Object.assign(context, { globalAlpha: 0.35 }).fillRect(left, y - 0.35 * unit, 1.6 * unit, 0.7 * unit);
      Object.assign(context, { globalAlpha: 0.9, fillStyle: theme.text, textAlign: "left" });
      context.fillText(mark.name, left + 2 * unit, y);
    });
    context.setLineDash([]);
  }

  /**
   * @param {number} left
   * @param {number} top
   * @param {number} reach In pixels.
   * @param {number | null} marked A finger is too broad to find the same point twice, so this one wins if in reach.
   * @returns {number | null} The row of the nearest point.
   */
  rowAt(left, top, reach, marked) {
    /** @type {[number, number | null]} */
    let [best, row] = [reach, null];
    for (const mark of this.plot?.marks ?? []) {
      for (let i = 0; i < (mark.rows?.length ?? 0); i++) {
        const distance = Math.hypot(this.toX(mark.x[i]) - left, this.toY(mark.y[i]) - top);
        if (distance < reach && mark.rows[i] === marked) return marked;
        if (distance < best) [best, row] = [distance, mark.rows[i]];
      }
    }
    return row;
  }

  /**
   * For stacked lines, which lie closer than a pointer can aim: a flagged one wins if it is near.
   * @param {number} top
   * @returns {number}
   */
  rowLevelWith(top) {
    const found = this.plot.marks.flatMap((mark) => Array.from(mark.rows ?? [], (row, i) =>
      [Math.abs(this.toY(mark.y[i]) - top) - (mark.role === "flagged" ? 3 : 0), row]));
    return found.sort(([first], [second]) => first - second)[0][1];
  }
}
