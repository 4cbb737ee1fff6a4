/** Plots on any page but the Lab, with a slider of their own when there are several frames. */
import * as browser from "./browser.js";
import { element, keep, setText, slider } from "./dom.js";
import { Player } from "./player.js";
import { inFrame, unpack } from "./scene.js";

/**
 * @typedef {import("./dom.js").Component} Component
 * @typedef {import("./dom.js").Settings} Settings
 * @typedef {import("./scene.js").Scene & {columns: number, height: number, captions: string[], steady: string,
 *   picks?: {page: string, changes: browser.Change[], row: string}, place?: string,
 *   slider?: {label: string, steps: string[], start: number}}} GalleryScene
 */

class Gallery {
  /** @type {GalleryScene} */ scene;
  /** @type {HTMLLabelElement} */ control;
  /** @type {HTMLInputElement} */ slider;
  /** @type {HTMLElement} */ value;

  /**
   * @param {Component} component
   * @param {Settings} settings
   */
  constructor(component, settings) {
    this.page = browser.page;
    [this.control, this.slider, this.value] = slider("", { min: 0, step: 1, oninput: () => this.show() }, (options) => {
      // Every frame is here already, so the server need not hear of it.
      const step = this.scene.slider.steps[this.slider.valueAsNumber];
      if (this.page === browser.page) browser.go([["put", this.scene.place, step]], { ...options, quiet: true });
    });
    this.grid = element("div", { class: "plots" });
    this.caption = element("p", { class: "caption" });
    this.player = new Player(this.grid, settings.palette);
    this.stopWatching = browser.watch(() => this.page === browser.page && this.follow() && this.show());
    component.parentElement.append(element("div", { class: "lmassume gallery" }, this.control, this.grid, this.caption));
  }

  /** @param {Component} component */
  update(component) {
    const before = this.scene;
    this.scene = unpack(component.data);
    const { columns, height, slider, picks, steady } = this.scene;
    this.page = browser.page;
    this.grid.style.setProperty("--columns", String(columns));
    this.grid.style.setProperty("--height", `${height}px`);
    this.grid.classList.toggle("small", columns > 4);
    this.grid.classList.toggle("choices", Boolean(picks));
    this.control.hidden = !slider;
    if (slider) {
      setText(this.control.firstElementChild, slider.label);
      Object.assign(this.slider, { max: slider.steps.length - 1, ariaLabel: slider.label });
    }
    this.player.handlers = picks ? { pickPlot: (index, top) => this.pick(index, top) } : {};
    if (!steady || steady !== before?.steady) this.player.resetAxes();
    this.follow();
    this.show();
    this.player.restyle();
  }

  /** @type {(index: number, top: number) => void} */
  pick(index, top) {
    const { page, changes, row } = this.scene.picks;
    /** @type {browser.Change} */
    const which = row ? [["put", row, this.player.cells[index].view.rowLevelWith(top)]] : [];
    if (page === browser.page) browser.go([...changes[index], ...which]);
  }

  /** @returns {boolean} Whether the slider had to move, to where the address has it. */
  follow() {
    const { slider, place } = this.scene;
    if (!slider || this.slider.matches(":active")) return false;
    const [before, found] = [this.slider.valueAsNumber, slider.steps.indexOf(browser.read(place))];
    this.slider.valueAsNumber = found < 0 ? slider.start : found;
    return before !== this.slider.valueAsNumber;
  }

  show() {
    const { scene } = this;
    const frame = scene.slider ? this.slider.valueAsNumber : 0;
    this.player.show(scene, frame);
    setText(this.caption, inFrame(scene.captions, frame) ?? "");
    if (!scene.slider) return;
    setText(this.value, scene.slider.steps[frame]);
    this.slider.setAttribute("aria-valuetext", scene.slider.steps[frame]);
  }

  close() {
    this.stopWatching();
    this.player.close();
  }
}

/** @type {(component: Component, settings: Settings) => () => void} */
export default (component, settings) => keep(component, () => new Gallery(component, settings));
