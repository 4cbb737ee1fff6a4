/** The Lab's controls. They report changes to the link, and show whatever link they are given. */
import { button, element, labelled, setText, slider } from "./dom.js";
import { ExampleControls, UNEDITED } from "./lab-example.js";

/**
 * @typedef {import("./lab-source.js").Query} Query
 * @typedef {import("./lab-example.js").Actions & {newSample: () => void, saveImage: () => void,
 *   preview: (changes: Query) => void}} Actions
 */

const NUMBERS = { n: "Points (n)", level: "Interval level", seed: "Seed" };
const SWITCHES = {
  bands: ["Intervals", "Show the confidence band for the mean and the prediction band for a new point"],
  envelope: ["Valid range", "Shade where the smoothers and the Q-Q points of valid samples of this size would lie"],
  before: ["Without the remedy", "Show the plain fit, to compare it with the remedy"],
};
const MORE_REMEDIES = "more";

/** @type {(entries: [string, {label: string}][]) => HTMLOptionElement[]} */
const options = (entries) => entries.map(([slug, { label }]) => element("option", { value: slug }, label));

/** @type {(event: Event) => HTMLInputElement} */
const inputOf = (event) => /** @type {HTMLInputElement} */ (event.target);

export class Controls {
  /** @type {Record<string, HTMLInputElement>} */ inputs = {};
  /** @type {Query} */ query = {};
  /** @type {Record<string, string>} Why each remedy that cannot apply cannot. */ refusals = {};
  /** @type {HTMLLabelElement} */ slider;
  /** @type {HTMLInputElement} */ severity;
  /** @type {HTMLElement} */ severityValue;
  /** @type {Record<string, string>} What each field was last given. */ given = {};
  listsEveryRemedy = false;

  /**
   * @param {import("./lab-source.js").Catalogue} catalogue
   * @param {Actions} lab
   */
  constructor(catalogue, lab) {
    this.catalogue = catalogue;
    this.example = new ExampleControls(catalogue, lab);
    const choose = (/** @type {string} */ name, /** @type {(value: string) => void} */ act) =>
      element("select", { "aria-label": name, onchange: (event) => act(inputOf(event).value) });
    this.scenarios = Object.entries(catalogue.scenarios).map(([slug, { label }]) =>
      button(label, () => lab.change(this.toScenario(slug)), { value: slug }));
    this.kind = choose("Kind", (kind) => lab.change({ kind, ...this.example.forNewKind() }));
    this.remedy = choose("Remedy", (remedy) => (remedy === MORE_REMEDIES ? this.listEveryRemedy() : lab.change({ remedy, before: "" })));
    this.panel = choose("Extra panel", (panel) => lab.change({ panel }));
    this.panel.append(...options(Object.entries(catalogue.panels)));
    const oninput = () => lab.preview({ severity: this.severity.value });
    [this.slider, this.severity, this.severityValue] =
      slider("Severity", { min: 0, max: 1, step: 0.05, oninput }, (options) => lab.change({ severity: this.severity.value }, options));
    this.newSample = button("New sample", lab.newSample, { class: "primary" });
    const switches = Object.entries(SWITCHES).map(([key, [text, title]]) => {
      this.inputs[key] = element("input", { type: "checkbox", onchange: (event) => lab.change({ [key]: inputOf(event).checked ? "1" : "" }) });
      return element("label", { title, class: "clutter" }, this.inputs[key], text);
    });
    this.element = element("div", { class: "controls" },
      element("div", { class: "row" },
        element("div", { class: "buttons scenarios named", role: "group", "aria-label": "Scenario" }, ...this.scenarios),
        element("span", { class: "named" }, labelled("Kind", this.kind)),
        element("b", { class: "unnamed" }, "Mystery sample: what is wrong here, if anything?")),
      this.example.element,
      element("div", { class: "row" },
        this.newSample, this.slider,
        element("span", { class: "named" }, labelled("Remedy", this.remedy)),
        ...switches, this.moreSettings(lab)));
  }

  /** @type {(scenario: string) => Query} */
  toScenario(scenario) {
    return { scenario, kind: "", remedy: "", before: "", panel: "", ...this.example.forNewKind() };
  }

  /** @param {Actions} lab */
  moreSettings(lab) {
    const typed = (/** @type {string} */ key, /** @type {import("./dom.js").Attributes} */ attributes, /** @type {Query} */ also = {}) => {
      const onchange = async () => {
        const changes = { [key]: input.value.replaceAll(" ", ""), ...also };
        if (key === "omit") input.setCustomValidity((await lab.faultsOf(changes)).join(" "));
        if (input.reportValidity()) lab.change(changes);
      };
      /** @type {HTMLInputElement} */
      const input = element("input", { ...attributes, onchange, oninput: () => input.setCustomValidity("") });
      return (this.inputs[key] = input);
    };
    const numbers = Object.entries(NUMBERS).map(([key, text]) => {
      const { low, high, whole } = this.catalogue.numbers[key];
      const attributes = { type: "number", required: "", min: low, max: high, step: whole ? 1 : "any" };
      return labelled(text, typed(key, attributes, key === "level" ? {} : UNEDITED));
    });
    const omit = typed("omit", { type: "text", pattern: " *\\d+( *, *\\d+)* *", placeholder: "3, 17", title: "Row numbers, with commas between" });
    return element("details", { class: "more clutter" }, element("summary", {}, "More"), element("div", {},
      ...numbers, labelled("Leave out rows", omit),
      button("Save plots as an image", lab.saveImage), button("Presenter view", () => lab.change({ present: "1" }))));
  }

  /**
   * @param {Query} query
   * @param {import("./lab-source.js").LabScene} scene
   */
  show(query, scene) {
    const [scenario, before] = [this.catalogue.scenarios[query.scenario], this.query];
    this.query = query;
    if (query.kind !== before.kind) this.listKinds();
    if (query.kind !== before.kind || query.remedy !== before.remedy) this.listRemedies();
    this.example.show(query, scene);
    this.kind.value = query.kind;
    this.panel.value = scene.panel;
    for (const option of this.panel.options) option.disabled = this.catalogue.panels[option.value].needsGroups && (!scene.grouped || Boolean(query.hidden));
    // A disabled slider would give a valid mystery away.
    this.severity.disabled = !scenario.hasSeverity && !query.hidden;
    this.severity.title = this.severity.disabled ? "A valid model has no fault to make worse. Pick another scenario." : "";
    setText(this.severityValue, this.severity.disabled ? "no fault" : Number(query.severity).toFixed(2));
    for (const [key, input] of Object.entries(this.inputs)) {
      const value = String(query[key] ?? this.catalogue.numbers[key]?.usual ?? "");
      if (key in SWITCHES) input.checked = Boolean(query[key]);
      // Typing is left alone, unless the link's own value has changed, as by Back.
      else if (input !== document.activeElement || value !== this.given[key]) input.value = this.given[key] = value;
    }
    this.inputs.before.parentElement.hidden = !query.remedy;
  }

  listKinds() {
    const slug = this.query.scenario;
    for (const choice of this.scenarios) {
      choice.setAttribute("aria-pressed", String(choice.value === slug));
      choice.hidden = !this.catalogue.scenarios[choice.value].inLab && choice.value !== slug;
    }
    this.kind.replaceChildren(...options(Object.entries(this.catalogue.scenarios[slug].kinds)));
    this.listsEveryRemedy = false;
    this.refusals = {};
  }

  /** @param {Record<string, string>} refusals */
  showRefusals(refusals) {
    if (JSON.stringify(refusals) === JSON.stringify(this.refusals)) return;
    this.refusals = refusals;
    this.listRemedies();
  }

  listEveryRemedy() {
    this.listsEveryRemedy = true;
    this.listRemedies();
    if (navigator.userActivation?.isActive) this.remedy.showPicker?.();
  }

  listRemedies() {
    const { scenario, kind, remedy = "" } = this.query;
    const offered = [...new Set([...this.catalogue.scenarios[scenario].kinds[kind].remedies, remedy])].filter(Boolean);
    const others = Object.keys(this.catalogue.remedies).filter((slug) => !offered.includes(slug));
    const option = (/** @type {string} */ slug) => {
      const [{ label }, reason] = [this.catalogue.remedies[slug], this.refusals[slug]];
      return Object.assign(element("option", { value: slug }, reason ? `${label}: ${reason}` : label), { disabled: Boolean(reason) });
    };
    const groups = [false, true].map((refused) => element("optgroup", { label: refused ? "Cannot apply here" : "Others" },
      ...others.filter((slug) => slug in this.refusals === refused).map(option)));
    const rest = this.listsEveryRemedy ? groups : [element("option", { value: MORE_REMEDIES }, "More remedies…")];
    this.remedy.replaceChildren(element("option", { value: "" }, "None"), ...offered.map(option), ...rest);
    this.remedy.value = remedy;
  }
}
