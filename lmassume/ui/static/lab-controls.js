/** The Lab's controls. They report changes to the link, and show whatever link they are given. */
import { button, element, setText } from "./dom.js";

/** @typedef {import("./lab-source.js").Query} Query */

const UNEDITED = { move: "", omit: "" };
const NUMBERS = { n: "Points (n)", noise: "Noise (error SD)", level: "Interval level", seed: "Seed" };
const SWITCHES = { bands: "Intervals", envelope: "Valid range", before: "Before remedy" };
const TIPS = {
  bands: "Show the confidence band for the mean and the prediction band for a new point",
  envelope: "Shade where the smoothers and the Q-Q points of valid samples of this size would lie",
  before: "Show the plain fit, to compare it with the remedy",
};

/** @type {(entries: [string, {label: string}][]) => HTMLOptionElement[]} */
const options = (entries) => entries.map(([slug, { label }]) => element("option", { value: slug }, label));

/** @type {(text: string, control: HTMLElement) => HTMLElement} */
const labelled = (text, control) => element("label", {}, element("span", {}, text), control);

/** @type {(scenario: string) => Query} */
export const toScenario = (scenario) => ({ scenario, kind: "", remedy: "", before: "", panel: "", ...UNEDITED });

export class Controls {
  /**
   * @param {any} catalogue
   * @param {{change: (changes: Query, settled?: boolean) => void, newSample: () => void, saveImage: () => void}} lab
   */
  constructor(catalogue, lab) {
    this.catalogue = catalogue;
    const choose = (/** @type {string} */ name, /** @type {(value: string) => Query} */ toChanges) =>
      element("select", { "aria-label": name, onchange: (event) => lab.change(toChanges(event.target.value)) });
    this.scenarios = Object.entries(catalogue.scenarios).map(([slug, { label }]) =>
      button(label, () => lab.change(toScenario(slug)), { value: slug }));
    this.kind = choose("Kind", (kind) => ({ kind, ...UNEDITED }));
    this.remedy = choose("Remedy", (remedy) => ({ remedy, before: "" }));
    this.panel = choose("Extra panel", (panel) => ({ panel }));
    this.panel.append(...options(Object.entries(catalogue.panels)));
    this.severity = element("input", {
      type: "range", min: 0, max: 1, step: 0.05, "aria-label": "Severity",
      oninput: () => lab.change({ severity: this.severity.value }, false),
      onchange: () => lab.change({ severity: this.severity.value }),
    });
    this.severityValue = element("span", { class: "value" });
    this.story = element("p", { class: "story named" });
    this.inputs = {};
    const switches = Object.entries(SWITCHES).map(([key, text]) => {
      const onchange = (event) => lab.change({ [key]: event.target.checked ? "1" : "" });
      this.inputs[key] = element("input", { type: "checkbox", onchange });
      return element("label", { title: TIPS[key], class: "clutter" }, this.inputs[key], text);
    });
    this.element = element("div", { class: "controls" },
      element("div", { class: "row" },
        element("div", { class: "scenarios named", role: "group", "aria-label": "Scenario" }, ...this.scenarios),
        element("span", { class: "named" }, labelled("Kind", this.kind)),
        element("b", { class: "unnamed" }, "Mystery sample: what is wrong here, if anything?"),
        element("span", { class: "named" }, labelled("Remedy", this.remedy))),
      element("div", { class: "row" },
        button("New sample", lab.newSample, { class: "primary" }),
        element("label", { class: "slider" }, element("span", {}, "Severity"), this.severity, this.severityValue),
        ...switches, this.moreSettings(lab), this.story));
  }

  /** @param {any} lab */
  moreSettings(lab) {
    const typed = (/** @type {string} */ key, /** @type {object} */ attributes, /** @type {Query} */ also = {}) => {
      const onchange = ({ target }) => target.reportValidity() && lab.change({ [key]: target.value.replaceAll(" ", ""), ...also });
      return (this.inputs[key] = element("input", { ...attributes, onchange }));
    };
    const numbers = Object.entries(NUMBERS).map(([key, text]) => {
      const { low, high, whole } = this.catalogue.numbers[key];
      const attributes = { type: "number", required: "", min: low, max: high, step: whole ? 1 : "any" };
      return labelled(text, typed(key, attributes, key === "level" ? {} : UNEDITED));
    });
    const omit = typed("omit", { type: "text", pattern: " *\\d+( *, *\\d+)* *", placeholder: "3, 17", title: "Row numbers, with commas between" });
    const more = element("details", { class: "more clutter" }, element("summary", {}, "More"), element("div", {},
      ...numbers, labelled("Leave out rows", omit),
      button("Save plots as an image", lab.saveImage), button("Presenter view", () => lab.change({ present: "1" }))));
    return (this.more = more);
  }

  /**
   * @param {Query} query
   * @param {Record<string, any>} scene
   */
  show(query, scene) {
    const scenario = this.catalogue.scenarios[query.scenario];
    const kind = scenario.kinds[query.kind];
    if (this.listed !== kind) this.list(query.scenario, scenario, kind);
    this.kind.value = query.kind;
    this.remedy.value = query.remedy ?? "";
    this.panel.value = scene.panel;
    for (const option of this.panel.options) option.disabled = this.catalogue.panels[option.value].needsGroups && (!scene.grouped || Boolean(query.hidden));
    // A disabled slider would give a valid mystery away.
    this.severity.disabled = !scenario.hasSeverity && !query.hidden;
    this.severity.title = this.severity.disabled ? "A valid model has no fault to make worse. Pick another scenario." : "";
    setText(this.severityValue, this.severity.disabled ? "no fault" : Number(query.severity).toFixed(2));
    for (const [key, input] of Object.entries(this.inputs)) {
      if (key in SWITCHES) input.checked = Boolean(query[key]);
      else if (input !== document.activeElement) input.value = query[key] ?? this.catalogue.numbers[key]?.usual ?? "";
    }
    this.inputs.before.parentElement.hidden = !query.remedy;
  }

  /**
   * @param {string} slug
   * @param {any} scenario
   * @param {any} kind
   */
  list(slug, scenario, kind) {
    this.listed = kind;
    for (const choice of this.scenarios) {
      choice.setAttribute("aria-pressed", String(choice.value === slug));
      choice.hidden = !this.catalogue.scenarios[choice.value].inLab && choice.value !== slug;
    }
    const remedies = Object.entries(this.catalogue.remedies);
    const group = (/** @type {string} */ label, /** @type {boolean} */ suggested) =>
      element("optgroup", { label }, ...options(remedies.filter(([name]) => kind.remedies.includes(name) === suggested)));
    this.kind.replaceChildren(...options(Object.entries(scenario.kinds)));
    this.remedy.replaceChildren(element("option", { value: "" }, "None"), group("Worth trying here", true), group("Others", false));
    setText(this.story, kind.story);
  }
}
