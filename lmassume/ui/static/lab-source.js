/** Fetches frames and verdicts from Python, and remembers the recent ones. */
import { toText } from "./browser.js";
import { unpack } from "./scene.js";

/**
 * @typedef {Record<string, string>} Query The keys of a link.
 * @typedef {{label: string, violates: boolean, remedies: string[]}} Kind
 * @typedef {{label: string, hasSeverity: boolean, inLab: boolean, kinds: Record<string, Kind>}} Scenario
 * @typedef {{scenarios: Record<string, Scenario>, remedies: Record<string, {label: string, does: string}>,
 *   panels: Record<string, {label: string, needsGroups: boolean}>, settings: Record<string, string>,
 *   numbers: Record<string, {low: number, high: number, whole: boolean, usual: number | null}>, overrides: string[], home: Query,
 *   longRunKeys: string[], goals: string[], tones: Record<string, string[]>, longestName: number, maxEdits: number,
 *   fewestKept: number}} Catalogue As lmassume/lab/catalogue.py writes it.
 * @typedef {import("./scene.js").Scene & {key: string, query: Query, notes: string[], severities: number[],
 *   look: string[], fitted: string[], panel: string, grouped: boolean, example: Record<string, string | number>,
 *   story?: string, why?: string, causes: string[], refusal?: string, mysteries?: string[]}} LabScene
 * @typedef {{verdicts: {word: string, evidence: string}[], method: string, refusals: Record<string, string>}} LongRun
 */

const PATIENCE_MS = 20000;
// A proxy answers with these while the app behind it is away.
const AWAY = [502, 503, 504];
// The keys that choose no other frames.
const OUTSIDE_SCENE = ["severity", "single", "present", "details"];

/** The server was reached, and failed. Asking again would fail again. */
export class ServerFault extends Error {}

/** @type {(query: Query, keep?: (key: string) => boolean) => Query} Without the empty values, too. */
export const only = (query, keep = () => true) => Object.fromEntries(Object.entries(query).filter(([key, value]) => value && keep(key)));

/** @type {(query: Query) => string} Equal for links that differ only in severity. */
const sampleKey = (query) => JSON.stringify(Object.entries(only(query, (key) => !OUTSIDE_SCENE.includes(key))).sort());

export class Source {
  /** @type {LabScene[]} */ scenes = [];
  /** @type {Map<string, Promise<LabScene>>} */ underWay = new Map();
  /** @type {Map<string, LongRun>} */ verdicts = new Map();

  /**
   * @param {string} base
   * @param {Catalogue} catalogue
   */
  constructor(base, catalogue) {
    this.base = `${base}/lab`;
    this.catalogue = catalogue;
  }

  /**
   * @param {string} path
   * @returns {Promise<Response>}
   */
  async get(path) {
    const response = await fetch(`${this.base}/${path}`, { signal: AbortSignal.timeout(PATIENCE_MS) });
    if (!response.ok) throw new (AWAY.includes(response.status) ? Error : ServerFault)(`The server answered ${response.status}.`);
    return response;
  }

  /**
   * @param {Query} query
   * @returns {LabScene | undefined} A scene at hand with this link's frame in it.
   */
  find(query) {
    const key = sampleKey(query);
    return this.scenes.find((scene) => scene.key === key && scene.severities.includes(Number(query.severity)));
  }

  /**
   * @param {Query} query
   * @returns {Promise<LabScene>}
   */
  load(query) {
    const text = toText(query);
    const fetchScene = async () => {
      /** @type {LabScene} */
      const scene = unpack(new Uint8Array(await (await this.get(`frames?${text}`)).arrayBuffer()));
      this.scenes = [Object.assign(scene, { key: sampleKey(scene.query) }), ...this.scenes.slice(0, 40)];
      return scene;
    };
    if (!this.underWay.has(text)) this.underWay.set(text, fetchScene().finally(() => this.underWay.delete(text)));
    return this.underWay.get(text);
  }

  /** @param {Query} query */
  verdictKey(query) {
    return toText(only(query, (key) => this.catalogue.longRunKeys.includes(key) && !(key === "remedy" && query.before)));
  }

  /** @param {string} key */
  async loadVerdicts(key) {
    this.verdicts.set(key, await (await this.get(`verdicts?${key}`)).json());
  }
}
