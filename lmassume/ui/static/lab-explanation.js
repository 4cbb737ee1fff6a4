/** The words beside the plots. Python writes everything that depends on a number. */
import { button, element, setText } from "./dom.js";
import { inFrame } from "./scene.js";

export class Explanation {
  /**
   * @param {import("./lab-source.js").Catalogue} catalogue
   * @param {{change: (changes: Record<string, string>) => void, undoEdits: () => void}} lab
   */
  constructor(catalogue, lab) {
    this.catalogue = catalogue;
    this.look = element("p", { class: "look" });
    this.fitted = element("p", { class: "small clutter" });
    this.remedy = element("p");
    this.why = element("p", { class: "clutter" });
    this.heading = element("h2");
    this.method = element("p", { class: "small method" });
    this.editedText = element("span");
    this.edited = element("p", { class: "edited" }, this.editedText, button("Undo edits", lab.undoEdits));
    this.cards = catalogue.goals.map((goal) => {
      const [word, evidence] = [element("span", { class: "word" }), element("p")];
      const card = element("li", { class: "card" }, element("div", {}, element("b", {}, goal), word), evidence);
      return { card, word, evidence };
    });
    this.qr = element("img", { alt: "QR code of this page's link" });
    this.element = element("section", { class: "explanation", "aria-label": "Explanation", tabindex: 0 },
      element("div", { class: "named" },
        element("h2", {}, "In this sample"), this.look, this.fitted, this.remedy, this.heading,
        element("ul", { class: "verdicts" }, ...this.cards.map(({ card }) => card)), this.why, this.method),
      this.edited,
      element("div", { class: "unnamed" },
        element("p", {}, "Read the panels. Which assumption fails, if any? What would that break: the estimate, the confidence interval or the prediction interval?"),
        button("Reveal", () => lab.change({ hidden: "" }), { class: "primary" })),
      element("div", { class: "presenter" }, this.qr, element("dl", {}, ...Object.entries({
        N: "new sample", S: "next scenario", M: "mystery", R: "reveal or hide", "← →": "severity", Esc: "leave",
      }).map(([key, action]) => element("div", {}, element("dt", {}, key), element("dd", {}, action))))));
  }

  /**
   * @param {Record<string, string>} query
   * @param {import("./lab-source.js").LabScene} scene
   * @param {number} frame
   */
  show(query, scene, frame) {
    const scenario = this.catalogue.scenarios[query.scenario];
    const faulty = scenario.hasSeverity && Number(query.severity) > 0;
    const remedy = query.before ? undefined : this.catalogue.remedies[query.remedy];
    setText(this.look, inFrame(scene.look, frame));
    setText(this.fitted, inFrame(scene.fitted, frame));
    setText(this.remedy, scene.refusal ?? remedy?.does ?? "");
    this.remedy.className = scene.refusal ? "edited" : "small";
    setText(this.heading, remedy ? "What happens with the remedy" : faulty && scenario.kinds[query.kind].violates ? "What happens when violated" : "What happens when all is well");
    setText(this.why, remedy ? "" : faulty || !scenario.hasSeverity ? scene.why ?? "" : "At severity 0 the model is valid. Raise it to bring the fault in.");
    const counts = [[query.move, "moved"], [query.omit, "left out"]].filter(([list]) => list).map(([list, how]) => `${list.split(",").length} ${how}`);
    this.edited.hidden = !counts.length;
    setText(this.editedText, `You have edited this sample (${counts.join(", ")}). The verdicts are for unedited samples. `);
  }

  /** @param {import("./lab-source.js").LongRun | undefined} found */
  showVerdicts(found) {
    this.cards.forEach(({ card, word, evidence }, index) => {
      const verdict = found?.verdicts[index] ?? { word: "pending", evidence: "Simulating…" };
      const [sign, tone] = this.catalogue.tones[verdict.word];
      Object.assign(card.dataset, { word: verdict.word, tone });
      setText(word, `${sign} ${verdict.word}`);
      setText(evidence, verdict.evidence);
    });
    setText(this.method, found?.method ?? "");
  }
}
