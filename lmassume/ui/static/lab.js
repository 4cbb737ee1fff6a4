/** The Lab. `wanted` is the link that the controls ask for; plots, words and address bar always show one `shown` link. */
import { element, keep, setText } from "./dom.js";
import { saveImage } from "./image.js";
import { Controls } from "./lab-controls.js";
import { Explanation } from "./lab-explanation.js";
import { only, Source, toText } from "./lab-source.js";
import { Player } from "./player.js";
import { inFrame } from "./scene.js";

/**
 * @typedef {import("./lab-source.js").Query} Query
 * @typedef {import("./lab-source.js").LabScene} LabScene
 * @typedef {import("./dom.js").Component} Component
 * @typedef {import("./dom.js").Settings} Settings
 */

const OFFLINE = "The server cannot be reached, so the plots are not following your changes. Trying again…";
const VIEW_KEYS = ["panel", "bands", "envelope", "before", "present"];
const EXTRA_PANEL = 3;

/** @type {() => Query} */
const addressBar = () => Object.fromEntries(new URLSearchParams(location.search));

/** @type {(list: string | undefined) => string[]} */
const entries = (list) => (list ? list.split(",") : []);

class Lab {
  /** @type {Query} */ wanted;
  /** @type {Query} */ shown;
  /** @type {import("./lab-source.js").Catalogue} */ catalogue;
  settled = true;
  arriving = true;

  /**
   * @param {Component} component
   * @param {Settings} settings
   */
  constructor(component, settings) {
    this.catalogue = component.data.catalogue;
    this.component = component;
    this.path = location.pathname;
    this.source = new Source(settings.base, this.catalogue);
    const actions = {
      change: this.change.bind(this),
      faultsOf: this.faultsOf.bind(this),
      newSample: () => this.change(this.nextSample()),
      saveImage: () => saveImage(this.player, `lmassume-${this.shown.seed}.png`),
    };
    this.controls = new Controls(this.catalogue, actions);
    this.explanation = new Explanation(this.catalogue, actions);
    this.notice = element("p", { class: "notice", role: "status" });
    const grid = element("div", { class: "plots lab-panels" });
    this.player = new Player(grid, settings.palette, { pick: this.leaveOut.bind(this), drag: this.drag.bind(this) });
    this.root = element("div", { class: "lmassume lab loading" }, this.controls.element, this.notice, grid, this.explanation.element);
    component.parentElement.append(this.root);
    this.listen();
    this.open(location.search ? addressBar() : component.data.link);
  }

  listen() {
    this.listeners = new AbortController();
    /** @type {(target: EventTarget, type: string, listener: (event: PointerEvent & KeyboardEvent & {target: Node}) => void) => void} */
    const on = (target, type, listener) => target.addEventListener(type, /** @type {EventListener} */ (listener), { signal: this.listeners.signal, capture: true });
    const outside = (/** @type {Node} */ node) => !this.root.contains(node);
    on(window, "popstate", () => location.pathname === this.path && this.open(addressBar()));
    on(window, "keydown", (event) => this.shown?.present && this.presenterKey(event));
    on(this.root, "pointerleave", (event) => event.target === this.root && event.pointerType === "mouse" && this.tellSession());
    on(document, "focusin", (event) => outside(event.target) && this.tellSession());
    on(document, "pointerdown", (event) => {
      if (outside(event.target)) this.tellSession();
      for (const menu of this.root.querySelectorAll("details")) if (!menu.contains(event.target)) menu.open = false;
    });
  }

  /** @param {Component} component */
  update(component) {
    this.component = component;
    this.player.restyle();
    if (component.data.follow) this.tellSession();
  }

  close() {
    this.closed = true;
    document.body.classList.remove("lmassume-presenter");
    this.listeners.abort();
    this.player.close();
  }

  /** The other pages share the setup. A click here costs no script run until the visitor turns to them. */
  tellSession() {
    if (!this.shown || this.told === toText(this.shown)) return;
    this.component.setStateValue("link", (this.told = toText(this.shown)));
  }

  /** @param {Query} query A link from outside: it replaces its own entry in the history. */
  open(query) {
    Object.assign(this, { wanted: query, settled: true, arriving: true });
    this.refresh();
  }

  /**
   * @param {Query} changes An empty value removes its key.
   * @param {boolean} [settled] False in the middle of a drag.
   */
  change(changes, settled = true) {
    if (!this.shown) return;
    Object.assign(this, { wanted: only({ ...this.wanted, ...changes }), settled, arriving: false });
    this.refresh();
  }

  /**
   * @param {Query} changes
   * @returns {Promise<string[]>} What Python would find wrong with them.
   */
  faultsOf(changes) {
    return this.source.load(only({ ...this.wanted, ...changes })).then(({ causes }) => causes, () => [OFFLINE]);
  }

  /** @returns {Query} */
  nextSample() {
    const seed = Number(this.wanted.seed ?? this.shown.seed);
    return { seed: String(seed < this.catalogue.numbers.seed.high ? seed + 1 : 0), move: "", omit: "" };
  }

  /** Paints at once if the frame is at hand. Otherwise one request at a time, always for the latest wish. */
  async refresh() {
    const ready = this.source.find(this.wanted);
    if (ready) return this.show(ready, { ...ready.query, severity: this.wanted.severity });
    if (this.loading) return;
    const asked = this.wanted;
    this.loading = true;
    this.root.setAttribute("aria-busy", "true");
    const scene = await this.source.load(this.player.held?.place ? { ...asked, single: "1" } : asked).catch(() => this.pause());
    this.loading = false;
    if (this.closed) return;
    const latest = scene && asked === this.wanted;
    if (latest) this.wanted = scene.query;
    if (scene && (latest || !this.source.find(this.wanted))) this.show(scene, scene.query, scene.notes);
    if (!latest) this.refresh();
  }

  /** @returns {Promise<undefined>} */
  pause() {
    setText(this.notice, OFFLINE);
    return new Promise((resume) => setTimeout(resume, 1000));
  }

  /**
   * @param {LabScene} scene
   * @param {Query} query
   * @param {string[]} [notes]
   */
  show(scene, query, notes = []) {
    const frame = scene.severities.indexOf(Number(query.severity));
    if (["kind", "n", "remedy", "before", "setting", ...this.catalogue.overrides].some((key) => query[key] !== this.shown?.[key])) this.player.resetAxes();
    if (query.present !== this.shown?.present) requestAnimationFrame(() => this.player.restyle());
    this.shown = query;
    this.root.className = `lmassume lab ${query.hidden ? "mystery" : ""} ${query.present ? "presenting" : ""}`;
    document.body.classList.toggle("lmassume-presenter", Boolean(query.present));
    this.root.dataset.link = toText(query);
    this.player.show(scene, frame);
    this.player.cells[EXTRA_PANEL].title.hidden = true;
    if (!this.controls.panel.isConnected) this.player.cells[EXTRA_PANEL].caption.prepend(this.controls.panel);
    this.controls.show(query, scene);
    this.explanation.show(query, scene, frame);
    setText(this.notice, notes.join(" "));
    this.showVerdicts();
    const current = toText(only(query, (key) => query[key] !== this.wanted[key])) === "";
    this.root.setAttribute("aria-busy", String(!current));
    if (!this.settled) return;
    const view = only(query, (key) => VIEW_KEYS.includes(key));
    this.writeLink(query.hidden ? { mystery: inFrame(scene.mysteries, frame), ...view } : query);
    if (!current) return;
    this.controls.severity.value = query.severity;
    // After this frame is on screen, so that nothing competes with it.
    clearTimeout(this.afterPaint);
    this.afterPaint = setTimeout(() => this.lookAhead(), 30);
  }

  /** @param {Query} query */
  writeLink(query) {
    const search = `?${toText(query)}`;
    if (location.pathname !== this.path) return;
    // A presenter's keys add no history, so that Back leads to the lecture's list of steps.
    const replace = this.arriving || (query.present && addressBar().present);
    if (search !== location.search) history[replace ? "replaceState" : "pushState"]({}, "", search);
    if (query.present) this.explanation.qr.src = `${this.source.base}/qr.svg?link=${encodeURIComponent(
      `${location.origin}${location.pathname}?${toText({ ...only(query, (key) => key !== "present") })}`)}`;
  }

  lookAhead() {
    const next = only({ ...this.wanted, ...this.nextSample() });
    if (!this.source.find(next)) this.source.load(next).catch(() => {});
    if (this.component.data.follow) this.tellSession();
  }

  /** A verdict is shown only beside the link that it was simulated for. */
  async showVerdicts() {
    const key = this.source.verdictKey(this.shown);
    const found = this.shown.hidden ? undefined : this.source.verdicts.get(key);
    this.explanation.showVerdicts(found);
    if (found) this.controls.showRefusals(found.refusals);
    clearTimeout(this.resting);
    if (found || this.judging || this.closed || this.shown.hidden) return;
    // Nothing is simulated for a severity that the slider only passes through.
    if (!this.settled) await new Promise((rested) => (this.resting = setTimeout(rested, 50)));
    this.judging = true;
    await this.source.loadVerdicts(key).then(
      () => this.notice.textContent === OFFLINE && setText(this.notice, ""),
      () => this.pause(),
    );
    this.judging = false;
    this.showVerdicts();
  }

  /**
   * @param {Query} edits
   * @param {boolean} settled
   */
  edit(edits, settled) {
    const { move, omit, n } = { ...this.wanted, ...edits };
    const { maxEdits, fewestKept } = this.catalogue;
    if (entries(move).length + entries(omit).length <= maxEdits && Number(n) - entries(omit).length >= fewestKept) {
      this.change(edits, settled);
    } else {
      this.change({}, settled);
      setText(this.notice, `At most ${maxEdits} points can be moved or left out, and ${fewestKept} must stay in the fit.`);
    }
  }

  /** @param {number} row Left out, or put back. */
  leaveOut(row) {
    const rows = new Set(entries(this.wanted.omit).map(Number));
    if (!rows.delete(row)) rows.add(row);
    this.edit({ omit: [...rows].sort((a, b) => a - b).join() }, true);
  }

  /** @type {(row: number, x: number, y: number, done: boolean) => void} */
  drag(row, x, y, done) {
    const others = entries(this.wanted.move).filter((entry) => !entry.startsWith(`${row}:`));
    this.edit({ move: [...others, [row, x, y].join(":")].join() }, done);
  }

  /** @param {KeyboardEvent} event */
  presenterKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || /** @type {Element} */ (event.target).matches("select, input:not([type=range])")) return;
    const listed = Object.keys(this.catalogue.scenarios).filter((slug) => this.catalogue.scenarios[slug].inLab);
    const any = (/** @type {string[]} */ choices) => choices[Math.floor(Math.random() * choices.length)];
    const nudge = (/** @type {number} */ steps) =>
      ({ severity: String(Math.min(20, Math.max(0, Math.round(20 * Number(this.wanted.severity)) + steps)) / 20) });
    // A story's names would give its kind away.
    const mystery = (/** @type {string} */ slug) =>
      ({ ...this.controls.toScenario(slug), ...this.nextSample(), ...(this.wanted.setting === "story" && { setting: "" }), kind: any(Object.keys(this.catalogue.scenarios[slug].kinds)), hidden: "1" });
    const changes = {
      n: () => this.nextSample(),
      s: () => ({ ...this.controls.toScenario(listed[(listed.indexOf(this.wanted.scenario) + 1) % listed.length]), hidden: "1" }),
      m: () => mystery(any(listed)),
      r: () => ({ hidden: this.wanted.hidden ? "" : "1" }),
      arrowleft: () => nudge(-1),
      arrowright: () => nudge(1),
      escape: () => ({ present: "" }),
    }[event.key.toLowerCase()];
    if (!changes) return;
    event.preventDefault();
    event.stopPropagation(); // Streamlit has shortcuts of its own, R among them.
    this.change(changes());
  }
}

/** @type {(component: Component, settings: Settings) => () => void} */
export default (component, settings) => keep(component, () => new Lab(component, settings));
