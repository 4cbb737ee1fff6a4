/** A row of the controls that lmassume/ui/controls.py describes. Each changes the browser's state, and holds none. */
import * as browser from "./browser.js";
import { button, download, element, keep, labelled, setText, slider } from "./dom.js";
import { scrollToTop } from "./scroll.js";

/**
 * @typedef {object} Item
 * @property {keyof typeof BUILDERS} kind
 * @property {string} label
 * @property {browser.Place} place
 * @property {any} value
 * @property {[string, string][]} [options]
 * @property {Record<string, string>} [refused] Why some options are disabled.
 * @property {browser.Change} [also] What else changes with it.
 * @property {browser.Change} [change]
 * @property {import("./dom.js").Attributes} [attributes]
 * @property {Item[]} [items]
 * @property {{name: string, content: string}} [file]
 * @property {string} [disabled] The reason.
 * @property {string} [help]
 * @property {string} [address]
 * @property {string} [download]
 * @property {string} [shortcut]
 * @property {number} [rows]
 * @property {boolean} [optional] A press on the pressed button lets it go.
 * @property {boolean} [submits] The row's questions must be answered first.
 * @property {boolean} [live] Every keystroke counts, so that a reload loses none.
 * @property {boolean} [restarts] What it brings is to be read from the top.
 * @property {boolean} [primary]
 * @property {boolean} [strong]
 * @property {boolean} [wide]
 * @property {boolean} [unlabelled]
 * @typedef {{item: Item, go: (change: browser.Change, options?: browser.Options) => void,
 *   set: (value: unknown, options?: browser.Options) => void}} Handle `item` is always the latest.
 * @typedef {[HTMLElement, (item: Item) => void]} Built The control, and what shows an item in it.
 */

/** @type {EventTarget} */
let lastClicked;
addEventListener("click", (event) => {
  // The second half of a double click must not land on a button that the first half brought there.
  if (event.detail > 1 && event.target !== lastClicked && event.target instanceof HTMLButtonElement) event.stopPropagation();
  else lastClicked = event.target;
  // On a touch screen, a tap on a button can leave the cursor, and so the typed text, in its field.
  const field = document.activeElement;
  if (field !== event.target && field instanceof HTMLElement && field.dataset.typed) field.dispatchEvent(new Event("change"));
}, true);

/**
 * Rebuilds the children only when the options change, so that the focus stays.
 * @param {HTMLElement} parent
 * @param {Item} item
 * @param {(value: string, label: string) => HTMLElement} make
 */
function list(parent, { options, refused }, make) {
  const key = JSON.stringify([options, refused]);
  if (parent.dataset.options === key) return;
  const focused = [...parent.children].indexOf(document.activeElement);
  parent.replaceChildren(...options.map(([value, label]) => make(value, label)));
  parent.dataset.options = key;
  /** @type {HTMLElement} */ (parent.children[focused])?.focus();
}

/** @type {Record<string, (handle: Handle) => Built>} */
const BUILDERS = {
  buttons(own) {
    const group = element("div", { class: "buttons", role: "group", "aria-label": own.item.label });
    const show = (/** @type {string} */ value) => group.querySelectorAll("button").forEach((each) => (each.ariaPressed = String(each.value === value)));
    const press = (/** @type {string} */ value) => {
      const isPressed = group.querySelector("[aria-pressed=true]")?.getAttribute("value") === value;
      if (isPressed && !own.item.optional) return;
      show(isPressed ? "" : value);
      own.set(isPressed ? "" : value);
    };
    return [group, (item) => (list(group, item, (value, label) => button(label, () => press(value), { value })), show(item.value))];
  },

  menu(own) {
    const select = element("select", { "aria-label": own.item.label, onchange: () => own.set(select.value) });
    return [own.item.unlabelled ? select : labelled(own.item.label, select), (item) => {
      list(select, item, (value, label) => {
        const reason = item.refused?.[value];
        return Object.assign(element("option", { value }, reason ? `${label}: ${reason}` : label), { disabled: Boolean(reason) });
      });
      select.value = item.value;
    }];
  },

  radios(own) {
    const [options, name] = [element("div"), String(own.item.place)];
    return [element("fieldset", {}, element("legend", {}, own.item.label), options), (item) => {
      list(options, item, (value, label) =>
        element("label", {}, element("input", { type: "radio", name, value, required: "", onchange: () => own.set(value) }), label));
      for (const input of options.querySelectorAll("input")) input.checked = input.value === item.value;
    }];
  },

  checks(own) {
    const [summary, options] = [element("summary"), element("div", { class: "checks" })];
    /** @type {string[]} In the order in which they were ticked. */
    let chosen = [];
    const show = () => {
      for (const input of options.querySelectorAll("input")) input.checked = chosen.includes(input.value);
      setText(summary, `${own.item.label}: ${chosen.map((value) => new Map(own.item.options).get(value)).join(", ") || "none"}`);
    };
    const tick = (/** @type {string} */ value) => {
      chosen = chosen.includes(value) ? chosen.filter((each) => each !== value) : [...chosen, value];
      show();
      own.set(chosen);
    };
    return [element("details", { class: "more" }, summary, options), (item) => {
      list(options, item, (value, label) => element("label", {}, element("input", { type: "checkbox", value, onchange: () => tick(value) }), label));
      chosen = item.value;
      show();
    }];
  },

  toggle(own) {
    const off = typeof own.item.place === "string" ? "" : "0";
    const input = element("input", { type: "checkbox", onchange: () => own.set(input.checked ? "1" : off) });
    return [element("label", {}, input, own.item.label), (item) => Object.assign(input, { checked: item.value, disabled: Boolean(item.disabled) })];
  },

  text(own) {
    const { label, rows, wide, attributes = { type: "text" } } = own.item;
    if (attributes.type === "range") {
      const [whole, input, value] = slider(label, attributes, (options) => own.set(input.value, options));
      input.addEventListener("input", () => setText(value, Number(input.value).toFixed(2)));
      return [whole, (item) => {
        if (!input.matches(":active")) Object.assign(input, { value: item.value, disabled: Boolean(item.disabled) });
        setText(value, item.disabled ? "no fault" : Number(input.value).toFixed(2));
      }];
    }
    const input = element(rows ? "textarea" : "input", { type: "text", spellcheck: false, autocapitalize: "off", rows: rows ?? 1, ...attributes });
    // Typing that ends where it began fires no change, so it must not count as typing.
    let untouched = "";
    const commit = () => {
      if (!input.dataset.typed || !input.reportValidity()) return;
      input.dataset.typed = "";
      own.set((untouched = input.value));
    };
    input.addEventListener("input", () => (input.dataset.typed = input.value === untouched && !input.validity.badInput ? "" : "true"));
    input.addEventListener("change", commit);
    if (own.item.live) input.addEventListener("input", () => ((input.dataset.typed = "true"), own.set(input.value)));
    if (own.item.live) input.addEventListener("blur", () => (input.dataset.typed = ""));
    const whole = labelled(label, input);
    whole.className = rows ? "tall" : wide ? "wide" : "";
    return [whole, (item) => input.dataset.typed || (input.value = untouched = item.value)];
  },

  button(own) {
    const { label, primary, shortcut } = own.item;
    const made = button(label, () => {
      const faulty = own.item.submits || own.item.download ? made.form.querySelector("input:invalid") : null;
      if (faulty instanceof HTMLInputElement) faulty.reportValidity();
      else own.go(own.item.change, { download: own.item.download });
      if (own.item.restarts) scrollToTop();
    }, { class: primary ? "primary" : "", ...(shortcut && { "aria-keyshortcuts": shortcut, title: `Or press ${shortcut.toUpperCase()}` }) });
    return [made, () => {}];
  },

  link(own) {
    const made = element("a", { class: "onward" }, own.item.label);
    return [made, (item) => (made.href = item.address)];
  },

  note: (own) => [element("p", { class: own.item.strong ? "strong" : "note" }, own.item.label), () => {}],

  popover(own) {
    const panel = element("div");
    const inner = new Items(panel, own.go);
    // It opens leftwards, unless it has wrapped to the start of a line.
    const onclick = () => panel.classList.toggle("rightwards", panel.parentElement.getBoundingClientRect().left < innerWidth / 2);
    return [element("details", { class: "more" }, element("summary", { onclick }, own.item.label), panel), (item) => inner.show(item.items)];
  },
};

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || /** @type {Element} */ (event.target).matches("select, textarea, input[type=text]")) return;
  for (const each of document.querySelectorAll("button")) if (each.ariaKeyShortcuts === event.key) each.click();
});

class Items {
  /** @type {Map<string, {handle: Handle, built: Built}>} */ controls = new Map();

  /**
   * @param {HTMLElement} parent
   * @param {Handle["go"]} go
   */
  constructor(parent, go) {
    this.parent = parent;
    this.go = go;
  }

  /** @param {Item[]} items Those that were there before keep their element, and with it the focus and any typing. */
  show(items) {
    const before = this.controls;
    this.controls = new Map(items.map((item) => {
      const key = JSON.stringify([item.kind, item.label, item.place]);
      return [key, before.get(key) ?? this.build(item)];
    }));
    for (const [key, { built }] of before) if (!this.controls.has(key)) built[0].remove();
    [...this.controls.values()].forEach(({ handle, built: [made, show] }, at) => {
      show((handle.item = items[at]));
      made.title = handle.item.disabled || handle.item.help || (handle.item.shortcut ? made.title : "");
      if (this.parent.children[at] !== made) this.parent.insertBefore(made, this.parent.children[at] ?? null);
    });
  }

  /** @param {Item} item */
  build(item) {
    /** @type {Handle} */
    const handle = { item, go: this.go, set: (value, options) => this.go([...handle.item.also ?? [], ["put", handle.item.place, value]], options) };
    return { handle, built: BUILDERS[item.kind](handle) };
  }
}

let latestDownload = 0;

class Row {
  /** @param {import("./dom.js").Component} component */
  constructor(component) {
    const form = element("form", { class: "lmassume row", novalidate: "", onsubmit: (event) => event.preventDefault() });
    // A page that is on its way out must not write to the next one's address.
    this.items = new Items(form, (change, options) => this.page === browser.page && browser.go(change, options));
    component.parentElement.append(form);
  }

  /** @param {import("./dom.js").Component} component */
  update({ data }) {
    /** @type {{serial: number, page: string, items?: Item[], settle?: browser.Change, finished?: boolean}} */
    const { serial, page, items = [], settle, finished } = data;
    // An answer to an earlier state would undo, for a moment, what the visitor has done since.
    const isCurrent = serial === browser.serials.sent;
    if (isCurrent || !this.page) this.items.show(items);
    this.page = page;
    for (const { file } of items) {
      if (!file || serial <= latestDownload) continue;
      latestDownload = serial;
      download(new Blob([Uint8Array.from(atob(file.content), (letter) => letter.charCodeAt(0))]), file.name);
    }
    if (settle && isCurrent) browser.go(settle, { replace: true });
    if (finished) browser.finished(serial);
  }

  close() {}
}

/** @type {(component: import("./dom.js").Component) => () => void} */
export default (component) => keep(component, () => new Row(component));
