// Steps through the rounds of the resolver, and shows what each of the four settled.

import { byId, element } from "./dom.js";

/** @import { File, Settled } from "../../js/index.js" */

const RESOLVERS = ["TypeResolver", "VariableResolver", "ExpressionResolver", "FunctionResolver"];
const MOST_LISTED = 200;

export class ResolverView {
  /** @type {Settled[][]} */
  #rounds = [];
  /** @type {HTMLInputElement} */
  #slider = byId("round");

  /** @param {() => void} stepped */
  constructor(stepped) {
    this.#slider.oninput = stepped;
    byId("earlier").onclick = () => (this.#slider.stepDown(), stepped());
    byId("later").onclick = () => (this.#slider.stepUp(), stepped());
  }

  /** @param {Settled[]} settled */
  set(settled) {
    this.#rounds = [];
    for (const step of settled) {
      const round = this.#rounds.at(-1);
      if (round?.[0].stage === step.stage && round[0].round === step.round) round.push(step);
      else this.#rounds.push([step]);
    }
    this.#slider.max = `${Math.max(this.#rounds.length - 1, 0)}`;
  }

  /** Lists the round, and returns its spans in the file that is shown. @param {File[]} files @param {File} shown */
  show(files, shown) {
    const round = this.#rounds[this.#slider.valueAsNumber] ?? [];
    byId("round-name").textContent = round[0] ? `${round[0].stage} stage, round ${round[0].round}` : "The program must resolve first";
    const bytes = new Map(files.map((file) => [file.name, new TextEncoder().encode(file.text)]));
    /** @type {(step: Settled, start: number, end: number) => string} */
    const text = (step, start, end) => new TextDecoder().decode(bytes.get(step.file)?.subarray(start, end));
    const columns = RESOLVERS.map((resolver) => {
      const steps = round.filter((step) => step.resolver === resolver);
      const item = (/** @type {Settled} */ step) => element("li", {}, element("code", {}, text(step, step.start, step.end)), ` ${step.outcome}`);
      const list = element("ul", { tabIndex: 0 }, ...(steps.length > 0 ? steps.slice(0, MOST_LISTED).map(item) : ["nothing in this round"]));
      return element("div", { className: resolver }, element("h2", {}, `${resolver} · ${steps.length}`), list);
    });
    byId("settled").replaceChildren(...columns);
    const here = round.filter((step) => step.file === shown.name).slice(0, 10 * MOST_LISTED);
    return here.map((step) => {
      const from = text(step, 0, step.start).length;
      return { from, to: from + text(step, step.start, step.end).length, kind: step.resolver, title: `${step.resolver}: ${step.outcome}` };
    });
  }
}
