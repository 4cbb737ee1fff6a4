/**
 * The one owner of state: the address, and the slots of storage. Everything that changes either goes through `go`.
 * The server is sent all of it whenever it changes, and keeps none. lmassume/ui/state.py is the other end.
 */
import { noteScroll, restoreScroll } from "./scroll.js";
import { Storage } from "./storage.js";

/**
 * @typedef {Record<string, string>} Query
 * @typedef {string | string[]} Place A key of the address, or a path into a slot.
 * @typedef {[string, Place, any][]} Change
 * @typedef {{page: string, query: Query, stored: object, serial: number, download: string, unsaved: string[]}} Visit
 * @typedef {{replace?: boolean, run?: string, quiet?: boolean, download?: string}} Options
 *   Changes in the same `run`, such as a slider's key presses, share one step of the history.
 *   The server does not hear of a `quiet` one.
 */

// WebKit throws at the hundredth change to the history in ten seconds.
const MOST_WRITES = 80;
const HOME = "lab";

/** @type {Storage} */ export let storage;
/** @type {string} */ export let page;
/** @type {Query} */ export let query;
/** The latest state that the server was sent, and the latest that it has shown. */
export const serials = { sent: 0, shown: -1 };

/** @type {Set<() => void>} */ const watchers = new Set();
/** @type {Visit[]} The first is under way. Each but the last asks for a download, and so must not be skipped. */ let outbox = [];
/** @type {{send: (visit: Visit) => void, slotsOf: (page: string) => string[], mostEntries: number}} */ let server;
let [home, entry, lastRun, isDirty] = ["", "", "", false];
/** @type {number[]} */ let writes = [];
/** @type {ReturnType<typeof setTimeout>} */ let lateWrite;

/** @type {(query: Query) => string} */
export const toText = (query) => String(new URLSearchParams(query)).replaceAll("%2C", ",").replaceAll("%3A", ":");

/** @type {(page: string, query: Query) => string} */
export const addressOf = (page, query) => `${home}${page === HOME ? "" : page}${Object.keys(query).length ? "?" : ""}${toText(query)}`;

/** @type {(first: Query, second: Query) => boolean} */
export const areSame = (first, second) => String(Object.entries(first).sort()) === String(Object.entries(second).sort());

/** @type {(url: URL | Location) => {page: string, query: Query}} */
export const locate = (url) =>
  ({ page: url.pathname.slice(home.length) || HOME, query: Object.fromEntries(new URLSearchParams(url.search)) });

export const isBusy = () => serials.shown < serials.sent;

/** @type {(watcher: () => void) => () => void} Returns what stops it. */
export const watch = (watcher) => (watchers.add(watcher), () => watchers.delete(watcher));

const undoable = () => Object.keys(storage.slots).filter((name) => storage.slots[name].undoable);

/** @param {boolean} isNew */
function writeHistory(isNew) {
  clearTimeout(lateWrite);
  writes = writes.filter((time) => time > Date.now() - 10_000);
  if (writes.length >= MOST_WRITES) {
    lateWrite = setTimeout(writeHistory, 200, isNew);
    return;
  }
  writes.push(Date.now());
  if (isNew) noteScroll(entry);
  if (isNew || !entry) entry = Math.random().toString(36).slice(2);
  const slots = Object.fromEntries(undoable().map((name) => [name, storage.load(name)]));
  history[isNew ? "pushState" : "replaceState"]({ entry, slots }, "", addressOf(page, query));
}

/** @param {Options} options */
function announce({ quiet, download = "" } = {}) {
  isDirty = true;
  if (server && !quiet) {
    const slots = server.slotsOf(page).map((name) => [name, storage.load(name)]);
    const latest = (/** @type {string} */ _, /** @type {unknown} */ value) => (Array.isArray(value) ? value.slice(-server.mostEntries) : value);
    const stored = JSON.parse(JSON.stringify(Object.fromEntries(slots), latest));
    const visit = { page, query, stored, serial: ++serials.sent, download, unsaved: Object.keys(storage.unsaved) };
    outbox = [...outbox.filter((each) => each.download), visit];
    if (outbox.length === 1) server.send(visit);
    document.documentElement.dataset.busy = "true";
  }
  for (const watcher of [...watchers]) watcher();
}

/** @param {number} serial The server has shown this state. */
export function finished(serial) {
  serials.shown = serial;
  if (outbox[0]?.serial === serial && outbox.shift() && outbox.length) server.send(outbox[0]);
  document.documentElement.dataset.busy = String(isBusy());
}

/** @type {(place: Place) => any} */
export const read = (place) =>
  (typeof place === "string" ? query[place] : place.slice(1).reduce((value, key) => value?.[key], storage.load(place[0])));

/** @type {(place: Place, value: any) => void} Null removes it, as an empty text does from the address. */
function put(place, value) {
  if (typeof place === "string") {
    query = { ...query, [place]: String(value ?? "") };
    if (!query[place]) delete query[place];
    return;
  }
  const whole = structuredClone(storage.load(place[0]));
  const parent = place.slice(1, -1).reduce((found, key) => (found[key] = Object(found[key]) === found[key] ? found[key] : {}), whole);
  if (value === null) delete parent[place.at(-1)];
  else parent[place.at(-1)] = value;
  storage.save(place[0], whole);
}

/** @type {Record<string, (present: any, argument: any) => any>} What each step puts in its place. */
const STEPS = {
  put: (_, value) => value,
  once: (present, value) => present ?? value,
  step: (present, [start, by]) => (/^\d+$/.test(present) ? Number(present) : start) + by,
  copy: (_, source) => read(source) ?? null,
  gather: (present, sources) => present ?? sources.map(read),
  merge: (/** @type {{id: string}[]} */ present = [], /** @type {{id: string}[]} */ entries) => {
    const known = new Set(present.map((each) => each?.id));
    return [...present, ...entries.filter(({ id }) => !known.has(id) && known.add(id))];
  },
};

/**
 * @param {Change} change
 * @param {Options} [options]
 */
export function go(change, options = {}) {
  const snapshot = (/** @type {string[]} */ names) => JSON.stringify(names.map((name) => storage.load(name)));
  const touched = [...new Set(change.flatMap(([, place]) => (typeof place === "string" ? [] : [place[0]])))];
  const before = { query, undoable: snapshot(undoable()), touched: snapshot(touched) };
  for (const [step, place, argument] of change) put(place, STEPS[step](read(place), argument));
  const isStep = !areSame(query, before.query) || before.undoable !== snapshot(undoable());
  if (isStep) writeHistory(!options.replace && !(options.run && options.run === lastRun));
  if (isStep && !options.replace) lastRun = options.run ?? "";
  if (isStep || options.download || before.touched !== snapshot(touched)) announce(options);
}

/** @param {URL} url A link to a page of the app. */
export function follow(url) {
  const target = locate(url);
  if (target.page === page && areSame(target.query, query)) return;
  ({ page, query } = target);
  writeHistory(true);
  arrive();
}

function arrive() {
  lastRun = "";
  announce();
  restoreScroll(entry, isBusy);
}

/** @param {PopStateEvent} event */
function travel(event) {
  event.stopImmediatePropagation(); // Streamlit would run the page once more, with the state from before.
  clearTimeout(lateWrite);
  const before = { page, query };
  ({ page, query } = locate(location));
  // A heading's anchor only scrolls.
  if (!event.state?.entry && page === before.page && areSame(query, before.query)) return;
  noteScroll(entry);
  entry = event.state?.entry ?? "";
  for (const name of server?.slotsOf(page) ?? []) if (event.state?.slots?.[name]) storage.save(name, event.state.slots[name]);
  arrive();
}

/** @param {import("./dom.js").Settings} settings */
export function start(settings) {
  if (storage) return;
  storage = new Storage(settings.slots);
  home = `${settings.base}/`;
  ({ page, query } = locate(location));
  entry = history.state?.entry ?? "";
  writeHistory(false);
  restoreScroll(entry, isBusy);
  addEventListener("popstate", travel, { capture: true });
  addEventListener("pagehide", () => noteScroll(entry));
  addEventListener("storage", ({ key }) =>
    server?.slotsOf(page).some((name) => storage.slots[name].followed && (!key || key === `lmassume.${name}`)) && announce());
}

/**
 * @param {typeof server} connection
 * @param {{page: string, query: Query}} first What the server has gone by so far.
 */
export function connect(connection, first) {
  const isNew = !server;
  server = connection;
  if (isNew && (isDirty || server.slotsOf(page).length || first.page !== page || !areSame(first.query, query))) announce();
}
