/** Keeps the practice record in this browser. Tries are only ever added, so two tabs cannot undo each other. */
import { button, download, element, keep, setText } from "./dom.js";

const KEY = "lmassume.record";
const UNUSABLE = "Your stored record cannot be read by this version, or this browser does not allow storage. " +
  "It was left as it is, and new answers will last only until you reload.";

class Record {
  /** @param {import("./dom.js").Component} component */
  constructor(component) {
    this.added = new Set();
    this.notice = element("p", { role: "status" });
    this.buttons = element("div", { class: "record" },
      button("Download my record", () => download(new Blob([this.stored()], { type: "application/json" }), "lmassume-record.json")),
      button("Clear my record", () => {
        if (!confirm("Clear your whole practice record? This cannot be undone.")) return;
        localStorage.removeItem(KEY);
        this.update(this.component);
      }));
    component.parentElement.append(element("div", { class: "lmassume" }, this.notice, this.buttons));
  }

  /** @returns {string} */
  stored() {
    return localStorage.getItem(KEY) ?? JSON.stringify({ version: this.component.data.version, tries: [] });
  }

  /**
   * @param {{version: number, add: {id: string}[]}} data
   * @returns {object[]} Every try, with the new ones saved.
   */
  save({ version, add }) {
    /** @type {{version: number, tries: {id: string}[]}} */
    const record = JSON.parse(this.stored());
    if (record.version !== version) throw new Error("Another version wrote this record.");
    const fresh = add.filter(({ id }) => !this.added.has(id) && !record.tries.some((each) => each.id === id));
    record.tries.push(...fresh);
    if (fresh.length) localStorage.setItem(KEY, JSON.stringify(record));
    for (const { id } of fresh) this.added.add(id);
    return record.tries;
  }

  /** @param {import("./dom.js").Component} component */
  update(component) {
    this.component = component;
    this.buttons.hidden = !component.data.buttons;
    try {
      const tries = this.save(component.data).slice(-component.data.most);
      setText(this.notice, "");
      if (this.told !== JSON.stringify(tries)) component.setStateValue("tries", tries);
      this.told = JSON.stringify(tries);
    } catch {
      setText(this.notice, UNUSABLE);
    }
  }

  close() {}
}

/** @type {(component: import("./dom.js").Component) => () => void} */
export default (component) => keep(component, () => new Record(component));
