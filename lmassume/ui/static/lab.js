/** The Lab. The address says what is `wanted`; plots and words always show one `shown` link, which follows it. */
import * as browser from "./browser.js";
import { element, keep, setText } from "./dom.js";
import { saveImage } from "./image.js";
import { Controls } from "./lab-controls.js";
import { Explanation } from "./lab-explanation.js";
import { only, ServerFault, Source } from "./lab-source.js";
import { Player } from "./player.js";
import { inFrame } from "./scene.js";

/**
 * @typedef {import("./lab-source.js").Query} Query
 * @typedef {import("./lab-source.js").LabScene} LabScene
 * @typedef {import("./dom.js").Component} Component
 * @typedef {import("./dom.js").Settings} Settings
 * @typedef {Query | (() => Query)} Changes An empty value removes its key.
 */

const OFFLINE = "The server cannot be reached, so the plots are not following your changes. Trying again…";
const FAILED = "The server failed on this setup. Press Back, or change a setting.";
// The keys that give nothing away, and stand beside a mystery's token.
const VIEW_KEYS = ["panel", "bands", "envelope", "before", "present", "details"];
const EXTRA_PANEL = 3;

/** @type {(list: string | undefined) => string[]} */
const entries = (list) => (list ? list.split(",") : []);

class Lab {
  /** @type {Query} The address, with any mystery opened, and with a drag that is not yet finished. */ wanted;
  /** @type {Query} */ shown;
  /** @type {Query} The address as this Lab last knew it. */ address;
  /** @type {Query | null} What was wanted before the drag under way. */ beforeDrag = null;
  /** @type {[Changes, browser.Options][]} Asked for before a mystery's token was opened. */ waiting = [];

  /**
   * @param {Component} component
   * @param {Settings} settings
   */
  constructor(component, settings) {
    /** @type {import("./lab-source.js").Catalogue} */
    this.catalogue = component.data;
    this.source = new Source(settings.base, this.catalogue);
    const actions = {
      change: this.change.bind(this),
      preview: this.preview.bind(this),
      faultsOf: this.faultsOf.bind(this),
      newSample: () => this.change(() => this.nextSample()),
      saveImage: () => saveImage(this.player, `lmassume-${this.shown.seed}.png`),
      undoEdits: () => (this.change({ move: "", omit: "" }), this.controls.newSample.focus()),
    };
    this.controls = new Controls(this.catalogue, actions);
    this.explanation = new Explanation(this.catalogue, actions);
    this.notice = element("p", { class: "notice", role: "status" });
    const grid = element("div", { class: "plots lab-panels" });
    this.player = new Player(grid, settings.palette, { pick: this.leaveOut.bind(this), drag: this.drag.bind(this), drop: this.drop.bind(this) });
    this.root = element("div", { class: "lmassume lab loading" }, this.controls.element, this.notice, grid, this.explanation.element);
    component.parentElement.append(this.root);
    this.listeners = new AbortController();
    addEventListener("keydown", (event) => this.isOpen && this.wanted.present && this.presenterKey(event), { signal: this.listeners.signal, capture: true });
    this.stopWatching = browser.watch(() => this.follow());
    this.follow();
  }

  get isOpen() {
    return browser.page === "lab" && !this.listeners.signal.aborted;
  }

  update() {
    this.player.restyle();
  }

  close() {
    this.listeners.abort();
    this.stopWatching();
    this.player.close();
  }

  follow() {
    if (!this.isOpen) this.address = undefined;
    if (!this.isOpen || (this.address && browser.areSame(this.address, browser.query))) return;
    const wanted = Object.keys(browser.query).length ? browser.query : this.catalogue.home;
    Object.assign(this, { address: browser.query, wanted, beforeDrag: null, waiting: [] });
    this.refresh();
  }

  /**
   * @param {Query} address
   * @param {browser.Options} options
   */
  write(address, options) {
    const keys = Object.keys(browser.query);
    this.address = address;
    // The tables under the plots are all that the session draws of this page.
    browser.go([...keys.map((key) => [key, ""]), ...Object.entries(address)].map(([key, value]) => ["put", key, value]), { ...options, quiet: !address.details });
  }

  /**
   * The address changes at once, whatever the server does. A mystery keeps its old token until Python sends the new.
   * @param {Changes} changes
   * @param {browser.Options} [options]
   */
  change(changes, options = {}) {
    if (!this.isOpen) return;
    if (this.wanted.mystery) {
      this.waiting.push([changes, options]);
      return;
    }
    const before = this.beforeDrag ?? this.wanted;
    const wanted = only({ ...this.wanted, ...(typeof changes === "function" ? changes() : changes) });
    Object.assign(this, { wanted, beforeDrag: null });
    const veiled = { ...only(this.address, (key) => !VIEW_KEYS.includes(key)), ...only(wanted, (key) => VIEW_KEYS.includes(key)) };
    // A presenter's keys add no history, so that Back leads to the lecture's list of steps.
    const replace = Boolean(wanted.present && before.present);
    if (!browser.areSame(wanted, before)) this.write(wanted.hidden ? { ...veiled, hidden: "1", seed: wanted.seed, severity: wanted.severity } : wanted, { ...options, replace });
    this.refresh();
  }

  /** @param {Query} changes In the middle of a drag: they show, but go to no address. */
  preview(changes) {
    if (!this.isOpen || this.wanted.mystery) return;
    this.beforeDrag ??= this.wanted;
    this.wanted = only({ ...this.wanted, ...changes });
    this.refresh();
  }

  /**
   * @param {Query} changes
   * @returns {Promise<string[]>} What Python would find wrong with them.
   */
  faultsOf(changes) {
    return this.source.load(only({ ...this.wanted, ...changes })).then(({ causes }) => causes, (error) => [error instanceof ServerFault ? FAILED : OFFLINE]);
  }

  /** @returns {Query} */
  nextSample() {
    const { usual, high } = this.catalogue.numbers.seed;
    const seed = Number(this.wanted.seed ?? usual);
    return { seed: String(seed < high ? seed + 1 : 0), move: "", omit: "" };
  }

  /** Paints at once if the frame is at hand. Otherwise one request at a time, always for the latest wish. */
  async refresh() {
    const asked = this.wanted;
    const ready = this.source.find(asked);
    if (ready) return this.show(ready, (this.wanted = only({ ...ready.query, severity: asked.severity, present: asked.present, details: asked.details })));
    this.root.setAttribute("aria-busy", "true");
    if (this.loading) return;
    this.loading = true;
    const scene = await this.source.load(this.player.held ? { ...asked, single: "1" } : asked).catch((error) => this.pause(error));
    this.loading = false;
    if (!this.isOpen || (scene === FAILED && asked === this.wanted)) return;
    const isLatest = asked === this.wanted;
    if (typeof scene === "string") return void this.refresh();
    if (isLatest) this.wanted = scene.query;
    if (isLatest || !this.source.find(this.wanted)) this.show(scene, scene.query, scene.notes);
    if (!isLatest) this.refresh();
    else for (const waiting of this.waiting.splice(0)) this.change(...waiting);
  }

  /**
   * @param {Error} error
   * @returns {Promise<string>} What the visitor is told.
   */
  async pause(error) {
    const message = error instanceof ServerFault ? FAILED : OFFLINE;
    setText(this.notice, message);
    if (message === OFFLINE) await new Promise((resume) => setTimeout(resume, 1000));
    return message;
  }

  /**
   * @param {LabScene} scene
   * @param {Query} query
   * @param {string[]} [notes]
   */
  show(scene, query, notes = []) {
    const [frame, isCurrent] = [scene.severities.indexOf(Number(query.severity)), query === this.wanted];
    if (["kind", "n", "remedy", "before", "setting", ...this.catalogue.overrides].some((key) => query[key] !== this.shown?.[key])) this.player.resetAxes();
    if (query.present !== this.shown?.present) requestAnimationFrame(() => this.player.restyle());
    this.shown = query;
    this.root.className = `lmassume lab ${query.hidden ? "mystery" : ""} ${query.present ? "presenting" : ""}`;
    this.root.dataset.link = browser.toText(query);
    this.root.setAttribute("aria-busy", String(!isCurrent));
    this.player.show(scene, frame);
    this.player.cells[EXTRA_PANEL].title.hidden = true;
    if (!this.controls.panel.isConnected) this.player.cells[EXTRA_PANEL].caption.prepend(this.controls.panel);
    if (isCurrent) this.controls.show(query, scene);
    this.explanation.show(query, scene, frame);
    setText(this.notice, notes.join(" "));
    this.showVerdicts();
    if (this.beforeDrag || !isCurrent) return;
    this.controls.severity.value = query.severity;
    const address = query.hidden ? { mystery: inFrame(scene.mysteries, frame), ...only(query, (key) => VIEW_KEYS.includes(key)) } : query;
    this.write(address, { replace: true });
    const forTheRoom = location.origin + browser.addressOf("lab", only(address, (key) => key !== "present"));
    if (query.present) this.explanation.qr.src = `${this.source.base}/qr.svg?link=${encodeURIComponent(forTheRoom)}`;
    // After this frame is on screen, so that nothing competes with it.
    clearTimeout(this.afterPaint);
    this.afterPaint = setTimeout(() => this.lookAhead(), 30);
  }

  lookAhead() {
    const next = only({ ...this.wanted, ...this.nextSample() });
    if (!next.mystery && !this.source.find(next)) this.source.load(next).catch(() => {});
  }

  /** A verdict is shown only beside the link that it was simulated for. */
  async showVerdicts() {
    const key = this.source.verdictKey(this.shown);
    const found = this.shown.hidden ? undefined : this.source.verdicts.get(key);
    this.explanation.showVerdicts(found);
    if (found) this.controls.showRefusals(found.refusals);
    clearTimeout(this.resting);
    if (found || this.judging || !this.isOpen || this.shown.hidden) return;
    // Nothing is simulated for a severity that the slider only passes through.
    if (this.beforeDrag) await new Promise((rested) => (this.resting = setTimeout(rested, 50)));
    this.judging = true;
    const trouble = await this.source.loadVerdicts(key).then(() => "", (error) => this.pause(error));
    this.judging = false;
    if (!trouble && this.notice.textContent === OFFLINE) setText(this.notice, "");
    if (trouble !== FAILED || key !== this.source.verdictKey(this.shown)) this.showVerdicts();
  }

  /**
   * @param {Query} edits
   * @returns {boolean}
   */
  allows(edits) {
    const { move, omit, n } = { ...this.wanted, ...edits };
    const { maxEdits, fewestKept } = this.catalogue;
    if (entries(move).length + entries(omit).length <= maxEdits && Number(n) - entries(omit).length >= fewestKept) return true;
    setText(this.notice, `At most ${maxEdits} points can be moved or left out, and ${fewestKept} must stay in the fit.`);
    return false;
  }

  /** Whether the points on show are those of the address. A gesture on an earlier sample's would move a stranger. */
  get showsWantedSample() {
    return ["kind", "n", "seed", "setting"].every((key) => this.shown[key] === this.wanted[key]);
  }

  /** @param {number} row Left out, or put back. */
  leaveOut(row) {
    const rows = new Set(entries(this.wanted.omit).map(Number));
    if (!rows.delete(row)) rows.add(row);
    const edits = { omit: [...rows].sort((a, b) => a - b).join() };
    if (this.showsWantedSample && this.allows(edits)) this.change(edits);
  }

  /** @type {(row: number, x: number, y: number) => void} */
  drag(row, x, y) {
    const edits = { move: [...entries(this.wanted.move).filter((entry) => !entry.startsWith(`${row}:`)), [row, x, y].join(":")].join() };
    if (this.showsWantedSample && this.allows(edits)) this.preview(edits);
  }

  /** @param {boolean} isFinished */
  drop(isFinished) {
    if (!isFinished) this.wanted = this.beforeDrag ?? this.wanted;
    this.change({});
  }

  /** @param {KeyboardEvent} event */
  presenterKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const listed = Object.keys(this.catalogue.scenarios).filter((slug) => this.catalogue.scenarios[slug].inLab);
    const any = (/** @type {string[]} */ choices) => choices[Math.floor(Math.random() * choices.length)];
    const nudge = (/** @type {number} */ steps) =>
      ({ severity: String(Math.min(20, Math.max(0, Math.round(20 * Number(this.wanted.severity ?? this.catalogue.numbers.severity.usual)) + steps)) / 20) });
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
    this.change(changes);
  }
}

/** @type {(component: Component, settings: Settings) => () => void} */
export default (component, settings) => keep(component, () => new Lab(component, settings));
