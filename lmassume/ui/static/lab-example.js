/** The choice of example: a story, the classic line, an instructor's, or the visitor's own. */
import { button, element, labelled, setText } from "./dom.js";

/**
 * @typedef {import("./lab-source.js").Query} Query
 * @typedef {{change: (changes: Query, options?: import("./browser.js").Options) => void,
 *   faultsOf: (changes: Query) => Promise<string[]>}} Actions
 */

export const UNEDITED = { move: "", omit: "" };
const FIELDS = {
  xname: "Name of x", yname: "Name of y", intercept: "Intercept", slope: "Slope", xmin: "Lowest x", xmax: "Highest x", noise: "Noise (SD)",
};

export class ExampleControls {
  /** @type {Query} */ query = {};
  /** @type {Record<string, string | number>} The names and numbers on show. */ example = {};

  /**
   * @param {import("./lab-source.js").Catalogue} catalogue
   * @param {Actions} lab
   */
  constructor(catalogue, lab) {
    this.catalogue = catalogue;
    this.settings = Object.entries(catalogue.settings).map(([setting, label]) =>
      button(label, () => lab.change({ ...this.forgetOwn(), ...UNEDITED, setting }), { value: setting }));
    this.noSlope = element("input", { type: "checkbox", onchange: () => lab.change({ slope: this.noSlope.checked ? "0" : "", ...UNEDITED }) });
    this.story = element("p", { class: "story" });
    this.fault = element("p", { class: "edited", role: "alert" });
    this.summary = element("summary", { onclick: () => this.own.open || this.fill() }, "My own…");
    this.form = this.ownForm(lab);
    this.own = element("details", { class: "more own" }, this.summary, this.form);
    this.element = element("div", { class: "row example named" },
      element("div", { class: "buttons clutter", role: "group", "aria-label": "Example" }, ...this.settings, this.own),
      element("label", { class: "clutter", title: "Make x have no effect, to see how often a test finds one anyway" }, this.noSlope, "Slope of zero"),
      this.story);
  }

  /** @param {Actions} lab */
  ownForm(lab) {
    const fields = Object.entries(FIELDS).map(([name, text]) => {
      const allowed = this.catalogue.numbers[name];
      const kind = allowed ? { type: "number", step: "any" } : { type: "text", maxlength: this.catalogue.longestName };
      return labelled(text, element("input", { name, required: "", ...kind }));
    });
    const onsubmit = async (/** @type {Event} */ event) => {
      event.preventDefault();
      const changes = { .../** @type {Query} */ (Object.fromEntries(new FormData(this.form))), ...UNEDITED, setting: "" };
      const faults = await lab.faultsOf(changes);
      setText(this.fault, faults.join(" "));
      if (faults.length) return;
      this.own.open = false;
      this.summary.focus();
      lab.change(changes);
    };
    return element("form", { onsubmit }, ...fields, element("p", { class: "small" }, "Put a unit in brackets: Height (cm)."),
      this.fault, element("button", { class: "primary" }, "Show my example"));
  }

  fill() {
    for (const input of this.form.querySelectorAll("input")) input.value = String(this.example[input.name]);
    setText(this.fault, "");
  }

  /** A slope of zero suits any example, so it does not make one the visitor's own. */
  get isOwn() {
    return this.catalogue.overrides.some((key) => this.query[key] && !(key === "slope" && this.query.slope === "0"));
  }

  /** @returns {Query} */
  forgetOwn() {
    return this.isOwn ? Object.fromEntries(this.catalogue.overrides.map((key) => [key, ""])) : {};
  }

  /** @returns {Query} Another kind has another story, in which this one's numbers would mean nothing. */
  forNewKind() {
    return { ...(this.query.setting === "story" ? this.forgetOwn() : {}), ...UNEDITED };
  }

  /**
   * @param {Query} query
   * @param {import("./lab-source.js").LabScene} scene
   */
  show(query, scene) {
    this.query = query;
    this.example = scene.example;
    const { isOwn } = this;
    for (const choice of this.settings) choice.setAttribute("aria-pressed", String(!isOwn && choice.value === (query.setting ?? "classic")));
    this.summary.classList.toggle("primary", isOwn);
    this.noSlope.checked = scene.example.slope === 0;
    this.noSlope.disabled = this.noSlope.checked && !query.slope;
    this.noSlope.parentElement.hidden = isOwn;
    setText(this.story, scene.story ?? "");
  }
}
