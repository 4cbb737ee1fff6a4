/** Downloads, imports and clears the practice record. Tries are only ever added, so two tabs cannot undo each other. */
import * as browser from "./browser.js";
import { button, download, element, keep, setText } from "./dom.js";

const TRIES = ["record", "tries"];
const FIELDS = ["id", "exercise", "truth", "guess", "mark"];
const LARGEST_FILE = 4e6;

/**
 * @param {File} file
 * @returns {Promise<string>} What came of it.
 */
async function importRecord(file) {
  if (file.size > LARGEST_FILE) return `${file.name} is too large to be a record. Nothing was changed.`;
  /** @type {{version: number, tries: Record<string, unknown>[]}} */
  const record = await file.text().then(JSON.parse).catch(() => ({}));
  if (record?.version > browser.storage.slots.record.version) return `${file.name} is from a later version of this app. Nothing was changed.`;
  if (!record?.version || !Array.isArray(record.tries) || !record.tries.every((each) => FIELDS.every((field) => typeof each?.[field] === "string"))) {
    return `${file.name} is not a record from “Download my record”. Nothing was changed.`;
  }
  const before = browser.read(TRIES)?.length ?? 0;
  browser.go([["merge", TRIES, record.tries]]);
  const added = browser.read(TRIES).length - before;
  return `Tries added: ${added}. Already here: ${record.tries.length - added}.`;
}

/** @param {import("./dom.js").Component} component */
function create(component) {
  const notice = element("p", { role: "status" });
  const picker = element("input", { type: "file", accept: ".json,application/json", hidden: "" });
  picker.addEventListener("change", async () => {
    if (picker.files.length) setText(notice, await importRecord(picker.files[0]));
    picker.value = "";
  });
  const whole = () => JSON.stringify({ ...browser.storage.load("record"), tries: browser.read(TRIES) ?? [] });
  const clear = () => confirm("Clear your whole practice record? This cannot be undone.") &&
    browser.go([["put", ["answers", "guesses"], null], ["put", TRIES, []]]);
  component.parentElement.append(element("div", { class: "lmassume row" },
    button("Download my record", () => download(new Blob([whole()], { type: "application/json" }), "lmassume-record.json")),
    button("Import a record", () => picker.click()), picker, button("Clear my record", clear), notice));
  return { update() {}, close() {} };
}

/** @type {(component: import("./dom.js").Component) => () => void} */
export default (component) => keep(component, () => create(component));
