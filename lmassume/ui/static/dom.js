/** Building and updating elements. Text always goes in as text, never as markup. */

/**
 * @typedef {Record<string, string | number | boolean | EventListener>} Attributes
 * @typedef {{parentElement: HTMLElement, data: any, setStateValue: (name: string, value: unknown) => void}} Component
 *   What Streamlit passes; `data` is from Python.
 * @typedef {{folder: string, base: string, scripts: string[], palette: Record<string, string[]>,
 *   slots: Record<string, import("./storage.js").Slot>}} Settings
 * @typedef {{update: (component: Component) => unknown, close: () => void}} Instance
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes] A function under "onclick" and the like is a listener.
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name.slice(2), value);
    else made.setAttribute(name, String(value));
  }
  made.append(...children);
  return made;
}

/** @type {(text: string, onclick: () => void, attributes?: Attributes) => HTMLButtonElement} */
export const button = (text, onclick, attributes = {}) => element("button", { type: "button", onclick, ...attributes }, text);

/** @type {(text: string, control: HTMLElement) => HTMLElement} */
export const labelled = (text, control) => element("label", {}, element("span", {}, text), control);

/**
 * A drag is one step for Back, and so is a run of key presses.
 * @param {string} label
 * @param {Attributes} attributes
 * @param {(options: {run?: string}) => void} commit
 * @returns {[HTMLLabelElement, HTMLInputElement, HTMLSpanElement]} The whole, its input, and the place for its value.
 */
export function slider(label, attributes, commit) {
  const run = String(Math.random());
  let [byKeyboard, before] = [false, ""];
  /** @type {HTMLInputElement} */
  const input = element("input", {
    type: "range", "aria-label": label, ...attributes,
    onkeydown: () => (byKeyboard = true),
    onpointerdown: () => ([byKeyboard, before] = [false, input.value]),
    // The thumb jumps to a finger at once, even if that goes on to scroll the page.
    onpointercancel: () => ((input.value = before), input.dispatchEvent(new Event("input"))),
    onchange: () => commit(byKeyboard ? { run } : {}),
  });
  const value = element("span", { class: "value" });
  return [element("label", { class: "slider" }, element("span", {}, label), input, value), input, value];
}

/**
 * Leaves the element alone when nothing changes, which spares the browser a layout.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent === text) return;
  if (text && target.firstChild) target.firstChild.nodeValue = text;
  else target.textContent = text;
}

/**
 * @param {Blob} blob
 * @param {string} name
 */
export function download(blob, name) {
  const url = URL.createObjectURL(blob);
  element("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 10000);
}

/** @type {WeakMap<Element, Instance>} */
const mounted = new WeakMap();

/**
 * Streamlit calls a component again on every update; this keeps one instance for each.
 * @param {Component} component
 * @param {() => Instance} create
 * @returns {() => void} What Streamlit calls when the component leaves the page.
 */
export function keep(component, create) {
  if (!mounted.has(component.parentElement)) mounted.set(component.parentElement, create());
  const instance = mounted.get(component.parentElement);
  instance.update(component);
  return () => instance.close();
}
