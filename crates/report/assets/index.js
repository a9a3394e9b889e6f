import { amendAddress, readAddress } from "./address.js";
import { html, part } from "./dom.js";

const VERDICTS = ["sound", "unsound", "invalid", "unknown"];

/**
 * Without case, accents or the underscores of a kind's name.
 * @param {string} text
 */
const folded = (text) => text.normalize("NFKD").replace(/\p{Mark}/gu, "").toLowerCase().replaceAll("ß", "ss").replaceAll("_", " ");

/** One model of the index. */
class Row {
  /**
   * @param {HTMLTableRowElement} root
   * @param {Map<string, HTMLElement>} reports
   */
  constructor(root, reports) {
    this.root = root;
    this.cell = part(root, ".clamped", HTMLElement);
    this.summary = [...this.cell.childNodes];
    const key = root.querySelector("a")?.getAttribute("href")?.replace("#model=", "") ?? "";
    this.report = reports.get(decodeURIComponent(key));
    /** @type {{own: string, findings: {title: string, message: string, text: string}[]} | undefined} */
    this.searchable = undefined;
  }

  /**
   * Whether each word occurs in the row or in a finding. Shows a finding with the words that the row lacks.
   * @param {string[]} words
   */
  search(words) {
    if (!this.cell.contains(this.summary[0] ?? this.cell)) this.cell.replaceChildren(...this.summary);
    if (words.length === 0) return true;
    const { own, findings } = (this.searchable ??= this.read());
    const others = words.filter((word) => !own.includes(word));
    const matches = others.map((word) => findings.find(({ text }) => text.includes(word)));
    if (matches[0]) this.cell.replaceChildren(html("b", {}, `${matches[0].title}:`), ` ${matches[0].message}`);
    return !matches.includes(undefined);
  }

  read() {
    const findings = [...(this.report?.querySelectorAll(".card.finding .summary") ?? [])].map((summary) => {
      const [title, message] = [...summary.children].map((child) => child.textContent ?? "");
      return { title, message, text: folded(`${title} ${message}`) };
    });
    return { own: folded([...this.root.cells].map((cell) => cell.textContent).join(" ")), findings };
  }
}

/** The list of models, filtered as the address says. */
export class Index {
  /**
   * @param {HTMLElement} root
   * @param {Map<string, HTMLElement>} reports By their keys.
   */
  constructor(root, reports) {
    this.root = root;
    this.search = part(root, "input", HTMLInputElement);
    this.toggles = [...part(root, ".filters", HTMLElement).querySelectorAll("button")];
    this.rows = [...part(root, "tbody", HTMLTableSectionElement).rows].map((row) => new Row(row, reports));
    this.search.addEventListener("input", () => this.onChange());
    for (const toggle of this.toggles) {
      toggle.addEventListener("click", () => {
        toggle.ariaPressed = String(toggle.ariaPressed !== "true");
        this.onChange();
      });
    }
  }

  get pressed() {
    return this.toggles.filter((toggle) => toggle.ariaPressed === "true").map((toggle) => toggle.value);
  }

  /** The index shows for an address with a model only if the page lacks that model. */
  followAddress() {
    const { model, filter, verdicts } = readAddress();
    const lost = part(this.root, ".lost", HTMLElement);
    lost.hidden = !model;
    lost.textContent = `This page has no model '${model}'. It may have been renamed, or left out of this run.`;
    this.search.value = filter;
    for (const toggle of this.toggles) toggle.ariaPressed = String(verdicts.split(" ").includes(toggle.value));
    this.filter();
  }

  onChange() {
    amendAddress({ model: "", filter: this.search.value, verdicts: this.pressed.join(" ") });
    this.followAddress();
  }

  /** A word that is a verdict means that verdict, so "sound" does not match "unsound". */
  filter() {
    const typed = this.search.value.split(/\s+/).filter(Boolean).map(folded);
    const words = typed.filter((word) => !VERDICTS.includes(word));
    const conditions = [this.pressed, typed.filter((word) => VERDICTS.includes(word))].filter((verdicts) => verdicts.length > 0);
    for (const row of this.rows) {
      const hasVerdict = conditions.every((verdicts) => verdicts.includes(row.root.dataset.verdict ?? ""));
      row.root.hidden = !hasVerdict || !row.search(words);
    }
    const shown = this.rows.filter((row) => !row.root.hidden).length;
    part(this.root, "output", HTMLElement).textContent = `${shown} of ${this.rows.length}`;
    part(this.root, ".no-match", HTMLElement).hidden = shown > 0;
  }

  /** @param {HTMLElement} report */
  focusLinkTo(report) {
    this.rows.find((row) => row.report === report)?.root.querySelector("a")?.focus();
  }
}
