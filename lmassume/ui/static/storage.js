/** Versioned JSON in the browser's storage. What cannot be read or written is left alone, and kept in memory instead. */

/**
 * @typedef {{area: "localStorage" | "sessionStorage", version: number, undoable: boolean, followed: boolean}} Slot
 * @typedef {Record<string, any>} Stored
 */

export class Storage {
  /** @type {Record<string, Stored>} */ unsaved = {};

  /** @param {Record<string, Slot>} slots */
  constructor(slots) {
    this.slots = slots;
  }

  /**
   * Afresh each time, since another tab may have written it.
   * @param {string} name
   * @returns {Stored}
   */
  load(name) {
    const { area, version } = this.slots[name];
    try {
      const found = this.unsaved[name] ?? JSON.parse(window[area].getItem(`lmassume.${name}`)) ?? { version };
      if (found.version === version) return found;
    } catch { /* Falls through to memory. */ }
    return (this.unsaved[name] = { version });
  }

  /**
   * @param {string} name
   * @param {Stored} value
   */
  save(name, value) {
    try {
      if (!this.unsaved[name]) return window[this.slots[name].area].setItem(`lmassume.${name}`, JSON.stringify(value));
    } catch { /* Falls through to memory. */ }
    this.unsaved[name] = value;
  }
}
