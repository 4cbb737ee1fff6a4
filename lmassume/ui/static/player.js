/** A grid of linked plots: pointing at a row in one marks it in all. */
import { PlotCanvas } from "./canvas.js";
import { element, setText } from "./dom.js";
import { listen } from "./gestures.js";
import { plotsIn, rowLabel } from "./scene.js";
import { Camera } from "./space.js";

/**
 * @typedef {{pick?: (row: number) => void, pickPlot?: (index: number, top: number) => void,
 *   drag?: (row: number, x: number, y: number) => void, drop?: (isFinished: boolean) => void}} Handlers
 * @typedef {Record<"figure" | "caption" | "title" | "checks" | "hint", HTMLElement> &
 *   {view: PlotCanvas, camera?: Camera}} Cell
 */

/**
 * @param {import("./scene.js").Plot} plot
 * @returns {string} What a screen reader says in place of the picture.
 */
function describe(plot) {
  const points = plot.marks.find((mark) => mark.shape === "points");
  const names = plot.marks.filter((mark) => mark.name).map((mark) => mark.name);
  const extreme = Array.from(points?.flagged ?? [], (i) => `row ${rowLabel(points, i)} at ${points.y[i].toPrecision(2)}`);
  return [
    `${plot.title}: ${plot.y.title || "a plot"} against ${plot.x.title || "position"}${plot.depth ? ` and ${plot.depth.title}` : ""}.`,
    points ? `${points.x.filter(Number.isFinite).length} points.` : "",
    names.length ? `It shows: ${names.join("; ")}.` : "",
    extreme.length ? `Most extreme: ${extreme.join(", ")}.` : "",
  ].filter(Boolean).join(" ");
}

export class Player {
  /** @type {Cell[]} */ cells = [];
  /** @type {import("./scene.js").Plot[]} */ plots = [];
  /** @type {number | null} The row under the pointer. */ marked = null;
  /** @type {{row: number, place: [number, number]} | null} The point being dragged. */ held = null;
  /** @type {import("./canvas.js").Theme} */ theme;

  /**
   * @param {HTMLElement} grid
   * @param {Record<string, string[]>} palette
   * @param {Handlers} [handlers] Only the first plot drags.
   */
  constructor(grid, palette, handlers = {}) {
    this.grid = grid;
    this.palette = palette;
    this.handlers = handlers;
    this.observer = new ResizeObserver((entries) => {
      for (const { target, contentRect } of entries) {
        const cell = this.cells.find(({ view }) => view.canvas === target);
        if (cell) cell.view.size = [contentRect.width, contentRect.height];
      }
      this.restyle();
    });
    document.fonts.ready.then(() => this.restyle());
  }

  /** Reads the page's colours and type size again. */
  restyle() {
    const style = getComputedStyle(this.grid);
    // An element on its way in or out has no theme, and would be painted black.
    if (!style.getPropertyValue("--st-background-color")) return;
    const dark = Number(style.color.match(/\d+/g)[1]) > 128;
    this.theme = {
      colours: Object.fromEntries(Object.entries(this.palette).map(([role, pair]) => [role, pair[Number(dark)]])),
      text: style.color,
      background: style.getPropertyValue("--st-background-color"),
      font: style.fontFamily,
      size: parseFloat(style.fontSize),
      fonts: document.fonts.status,
    };
    this.paint();
  }

  /**
   * @param {import("./scene.js").Scene} scene
   * @param {number} frame
   */
  show(scene, frame) {
    this.plots = plotsIn(scene, frame);
    while (this.cells.length > this.plots.length) this.cells.pop().figure.remove();
    this.plots.forEach((plot, index) => {
      const cell = (this.cells[index] ??= this.addCell(index));
      setText(cell.title, plot.title);
      setText(cell.checks, plot.checks);
      setText(cell.hint, plot.hint);
      cell.view.canvas.setAttribute("aria-label", describe(plot));
      cell.figure.classList.toggle("space", Boolean(plot.depth));
      if (plot.depth) cell.camera ??= new Camera(cell.view.canvas, () => this.paintCell(index));
    });
    this.paint();
  }

  /** Lets the axes fit the next scene afresh. */
  resetAxes() {
    for (const { view, camera } of this.cells) (camera ?? view).range = {};
  }

  paint() {
    if (!this.theme) return;
    if (this.held) this.moveHeld();
    this.plots.forEach((_, index) => this.paintCell(index));
  }

  /** @param {number} index */
  paintCell(index) {
    const [plot, { view, camera }] = [this.plots[index], this.cells[index]];
    view.paint(plot.depth ? camera.flatten(plot) : plot, this.theme, this.marked);
  }

  /** The dragged point follows the pointer at once; the fit follows when Python answers. */
  moveHeld() {
    for (const mark of this.plots[0].marks) {
      const position = mark.rows?.indexOf(this.held.row) ?? -1;
      if (position < 0) continue;
      [mark.x, mark.y] = [mark.x.slice(), mark.y.slice()];
      [mark.x[position], mark.y[position]] = this.held.place;
    }
  }

  /** @param {number | null} row */
  mark(row) {
    if (row === this.marked) return;
    this.marked = row;
    this.grid.dataset.marked = String(row ?? "");
    this.grid.classList.toggle("on-point", row !== null && Boolean(this.handlers.pick));
    this.paint();
  }

  /**
   * @param {number} index
   * @returns {Cell}
   */
  addCell(index) {
    const canvas = element("canvas", { role: "img" });
    const [title, checks, hint] = [element("b"), element("span"), element("p")];
    const caption = element("figcaption", {}, title, checks);
    const figure = element("figure", {}, caption, element("div", {}, canvas), hint);
    const view = new PlotCanvas(canvas);
    this.listen(view, index);
    this.grid.append(figure);
    this.observer.observe(canvas);
    return { figure, caption, title, checks, hint, view };
  }

  /**
   * @param {PlotCanvas} view
   * @param {number} index
   */
  listen(view, index) {
    listen(view.canvas, {
      rowAt: (left, top, byTouch) => view.rowAt(left, top, byTouch ? 22 : 10, byTouch ? this.marked : null),
      marked: () => this.marked,
      mark: (row) => this.mark(row),
      canDrag: () => index === 0 && Boolean(this.handlers.drag),
      tap: (row, top) => {
        if (row !== null) this.handlers.pick?.(Math.round(row));
        this.handlers.pickPlot?.(index, top);
      },
      move: (row, left, top) => {
        view.frozen = true;
        this.held = { row, place: view.toData(left, top) };
        this.paint();
        this.handlers.drag(row, ...this.held.place);
      },
      drop: (isFinished) => {
        view.frozen = false;
        this.held = null;
        this.handlers.drop(isFinished);
      },
    });
  }

  close() {
    this.observer.disconnect();
  }
}
