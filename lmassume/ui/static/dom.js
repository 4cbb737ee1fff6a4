/** Building and updating elements. Text always goes in as text, never as markup. */

/**
 * @param {string} tag
 * @param {Record<string, any>} [attributes] A function under "onclick" and the like is a listener.
 * @param {...(Node | string)} children
 * @returns {any}
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name.slice(2), value);
    else made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

/** @type {(text: string, onclick: () => void, attributes?: object) => HTMLButtonElement} */
export const button = (text, onclick, attributes = {}) => element("button", { type: "button", onclick, ...attributes }, text);

/**
 * Leaves the element alone when nothing changes, which spares the browser a layout.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent === text) return;
  if (text && target.firstChild) target.firstChild.data = text;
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

/** @type {WeakMap<Element, any>} */
const mounted = new WeakMap();

/**
 * Streamlit calls a component again on every update; this keeps one instance for each.
 * @param {{parentElement: HTMLElement}} component
 * @param {() => {update: (component: any) => unknown, close: () => void}} create
 * @returns {() => void} What Streamlit calls when the component leaves the page.
 */
export function keep(component, create) {
  if (!mounted.has(component.parentElement)) mounted.set(component.parentElement, create());
  const instance = mounted.get(component.parentElement);
  instance.update(component);
  return () => instance.close();
}
