/** The top bar, and the line to the server. The bar's links lead back to where the visitor left each page. */
import * as browser from "./browser.js";
import { element, keep } from "./dom.js";

/**
 * @typedef {import("./dom.js").Component} Component
 * @typedef {Record<string, {title: string, slots: string[], has_setup: boolean}>} Pages
 */

// These belong to one showing of a sample, and not to the next visit.
const PASSING = ["present", "before", "interval", "of"];
// Streamlit stores the theme under the path that the app was loaded from.
const themeKey = (/** @type {string} */ path) => `stActiveTheme-${path}-v2`;

class Shell {
  /** @param {Component} component */
  constructor(component) {
    /** @type {Pages} */
    this.pages = component.data.pages;
    /** @type {string[]} */
    this.setupKeys = component.data.setupKeys;
    this.links = Object.entries(this.pages).map(([page, { title }]) => element("a", { "data-page": page }, title));
    component.parentElement.append(element("nav", { class: "lmassume bar", "aria-label": "Pages" }, ...this.links));
    this.close = browser.watch(() => this.show());
    document.addEventListener("click", (event) => this.clicked(event));
    document.addEventListener("keydown", (event) => event.key === "Escape" && this.closeMenus(null, true));
    document.addEventListener("pointerdown", (event) => this.closeMenus(/** @type {Node} */ (event.target), false));
    this.shareTheme();
    this.show();
  }

  /** @param {Component} component */
  update(component) {
    const { first, mostEntries } = component.data;
    const slotsOf = (/** @type {string} */ page) => this.pages[page]?.slots ?? [];
    browser.connect({ send: (visit) => component.setStateValue("visit", visit), slotsOf, mostEntries }, first);
  }

  shareTheme() {
    const own = themeKey(new URL(performance.getEntriesByType("navigation")[0].name).pathname);
    const share = () => {
      const theme = localStorage.getItem(own);
      for (const page of theme ? Object.keys(this.pages) : []) localStorage.setItem(themeKey(browser.addressOf(page, {})), theme);
    };
    // The theme is chosen by a click or a key, in a menu that is not ours.
    for (const type of ["click", "keyup"]) addEventListener(type, () => setTimeout(() => Promise.resolve().then(share).catch(() => {}), 100), true);
  }

  /** @param {MouseEvent} event A link to one of our pages needs no reload. */
  clicked(event) {
    const link = /** @type {Element} */ (event.target).closest?.("a");
    if (!link?.href || link.hash || link.target || link.download || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    const url = new URL(link.href);
    if (url.origin !== location.origin || !(browser.locate(url).page in this.pages)) return;
    event.preventDefault();
    browser.follow(url);
  }

  /**
   * @param {Node | null} except
   * @param {boolean} refocus
   */
  closeMenus(except, refocus) {
    for (const menu of document.querySelectorAll("details.more[open]")) {
      if (menu.contains(except)) continue;
      if (refocus && menu.contains(document.activeElement)) menu.querySelector("summary").focus();
      menu.removeAttribute("open");
    }
  }

  show() {
    const { page, query, storage } = browser;
    const places = storage.load("places");
    const pick = (/** @type {(key: string) => boolean} */ wanted) => Object.fromEntries(Object.entries(query).filter(([key]) => wanted(key)));
    const inSetup = (/** @type {string} */ key) => this.pages[page]?.has_setup && this.setupKeys.includes(key);
    places.pages = { ...places.pages, [page]: pick((key) => !inSetup(key) && !PASSING.includes(key)) };
    if (this.pages[page]?.has_setup) places.setup = pick(inSetup);
    storage.save("places", places);
    for (const link of this.links) {
      const own = link.dataset.page;
      link.href = browser.addressOf(own, own === page ? query : { ...(this.pages[own].has_setup && places.setup), ...places.pages[own] });
      link.ariaCurrent = own === page ? "page" : null;
    }
  }
}

/** @type {(component: Component) => () => void} */
export default (component) => keep(component, () => new Shell(component));
