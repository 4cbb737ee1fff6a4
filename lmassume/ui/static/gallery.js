/** Plots on any page but the Lab, with a slider of their own when there are several frames. */
import { element, keep, setText } from "./dom.js";
import { Player } from "./player.js";
import { inFrame, unpack } from "./scene.js";

/**
 * @typedef {import("./dom.js").Component} Component
 * @typedef {import("./dom.js").Settings} Settings
 * @typedef {import("./scene.js").Scene & {columns: number, height: number, captions: string[], steady: string,
 *   picks: "nearest" | "plot" | null, slider: {label: string, steps: string[], start: number} | null}} GalleryScene
 */

class Gallery {
  /** @type {GalleryScene} */ scene;

  /**
   * @param {Component} component
   * @param {Settings} settings
   */
  constructor(component, settings) {
    this.slider = element("input", { type: "range", min: 0, step: 1, oninput: () => this.show() });
    this.name = element("span");
    this.value = element("output");
    this.control = element("label", { class: "slider" }, this.name, this.slider, this.value);
    this.grid = element("div", { class: "plots" });
    this.caption = element("p", { class: "caption" });
    this.player = new Player(this.grid, settings.palette);
    component.parentElement.append(element("div", { class: "lmassume gallery" }, this.control, this.grid, this.caption));
  }

  /** @param {Component} component */
  update(component) {
    const before = this.scene;
    this.scene = unpack(component.data);
    const { scene } = this;
    const { slider, picks } = scene;
    this.grid.style.setProperty("--columns", String(scene.columns));
    this.grid.style.setProperty("--height", `${scene.height}px`);
    this.grid.classList.toggle("small", scene.columns > 4);
    this.grid.classList.toggle("choices", picks === "plot");
    this.control.hidden = !slider;
    if (slider) {
      setText(this.name, slider.label);
      this.slider.max = String(slider.steps.length - 1);
      if (JSON.stringify(slider) !== JSON.stringify(before?.slider)) this.slider.value = String(slider.start);
    }
    const send = (/** @type {number} */ value) => component.setTriggerValue("pick", value);
    this.player.handlers = { nearest: { pick: send, reach: 400 }, plot: { pickPlot: send, reach: 0 } }[picks] ?? {};
    if (!scene.steady || scene.steady !== before?.steady) this.player.resetAxes();
    this.show();
    this.player.restyle();
  }

  show() {
    const { scene } = this;
    const frame = scene.slider ? Number(this.slider.value) : 0;
    this.player.show(scene, frame);
    setText(this.caption, inFrame(scene.captions, frame) ?? "");
    if (!scene.slider) return;
    setText(this.value, scene.slider.steps[frame]);
    this.slider.setAttribute("aria-valuetext", scene.slider.steps[frame]);
  }

  close() {
    this.player.close();
  }
}

/** @type {(component: Component, settings: Settings) => () => void} */
export default (component, settings) => keep(component, () => new Gallery(component, settings));
