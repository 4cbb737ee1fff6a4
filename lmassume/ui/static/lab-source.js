/** Fetches frames and verdicts from Python, and remembers the recent ones. */
import { unpack } from "./scene.js";

/** @typedef {Record<string, string>} Query The keys of a link. */

const PATIENCE_MS = 20000;
const VERDICT_KEYS = ["scenario", "kind", "severity", "n", "noise", "level", "remedy"];

/** @type {(query: Query) => string} */
export const toText = (query) => String(new URLSearchParams(query)).replaceAll("%2C", ",").replaceAll("%3A", ":");

/** @type {(query: Query, keep: (key: string) => boolean) => Query} */
export const only = (query, keep) => Object.fromEntries(Object.entries(query).filter(([key, value]) => value && keep(key)));

/** @type {(query: Query) => string} Equal for links that differ only in severity. */
const sampleKey = (query) => JSON.stringify(Object.entries(only(query, (key) => key !== "severity" && key !== "single")).sort());

/** @type {(query: Query) => string} */
export const verdictKey = (query) =>
  toText(only(query, (key) => VERDICT_KEYS.includes(key) && !(key === "remedy" && query.before)));

export class Source {
  /** @param {string} base */
  constructor(base) {
    this.base = `${base}/lab`;
    /** @type {import("./scene.js").Scene[]} */
    this.scenes = [];
    this.underWay = new Map();
    this.verdicts = new Map();
  }

  /**
   * @param {string} path
   * @returns {Promise<Response>}
   */
  async get(path) {
    const response = await fetch(`${this.base}/${path}`, { signal: AbortSignal.timeout(PATIENCE_MS) });
    if (!response.ok) throw new Error(`The server answered ${response.status}.`);
    return response;
  }

  /**
   * @param {Query} query
   * @returns {import("./scene.js").Scene | undefined} A scene at hand with this link's frame in it.
   */
  find(query) {
    const key = sampleKey(query);
    return this.scenes.find((scene) => scene.key === key && scene.severities.includes(Number(query.severity)));
  }

  /**
   * @param {Query} query
   * @returns {Promise<import("./scene.js").Scene>}
   */
  load(query) {
    const text = toText(query);
    const fetchScene = async () => {
      const scene = unpack(new Uint8Array(await (await this.get(`frames?${text}`)).arrayBuffer()));
      this.scenes = [Object.assign(scene, { key: sampleKey(scene.query) }), ...this.scenes.slice(0, 40)];
      return scene;
    };
    if (!this.underWay.has(text)) this.underWay.set(text, fetchScene().finally(() => this.underWay.delete(text)));
    return this.underWay.get(text);
  }

  /** @param {string} key */
  async loadVerdicts(key) {
    this.verdicts.set(key, await (await this.get(`verdicts?${key}`)).json());
  }
}
