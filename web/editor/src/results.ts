import { html, part } from "@page/dom.js";
import { ReportView } from "@page/report.js";
import type { View } from "joinwise/internal";

import type { Listener } from "./checks";
import { DiagramBoard } from "./diagram/board";
import type { Hint } from "./diagram/loose-ends";
import type { Diagram } from "./diagram/modeller";

const WORST_FIRST = ["invalid", "unsound", "unknown", "sound"];
const MOST_HINTS = 6;

export interface Setting {
  /** The canvas to show findings on. Without one, the report brings its own drawing. */
  diagram?: Diagram;
  /** What is still to be drawn. While there are any, findings are kept out of the way. */
  hints: Hint[];
  /** Whether to turn to the first fault. While one draws, the canvas must keep still. */
  opensFault: boolean;
}

interface Actions {
  apply(repaired: string): void;
  showInText(line: number, column: number): void;
}

/** The verdict, and the report page's own panel and player. */
export class Results implements Listener {
  view?: ReportView;
  private readonly root = part(document, "#results", HTMLElement);
  private readonly verdict = part(document, "#verdict", HTMLElement);
  private readonly models = part(document, "#models", HTMLSelectElement);
  private setting: Setting = { hints: [], opensFault: true };
  private views: View[] = [];
  private board?: DiagramBoard;
  private wantsFindings = false;

  constructor(private readonly actions: Actions) {
    this.models.addEventListener("change", () => this.mount(true));
    this.root.addEventListener("click", ({ target }) => target instanceof Element && this.onClick(target));
  }

  /** The name of the model on show, where the file has several. */
  get model(): string | undefined {
    return this.views.length > 1 ? (this.views[this.models.selectedIndex].report.model ?? undefined) : undefined;
  }

  /** For another file. */
  reset(): void {
    this.withdraw();
    this.root.replaceChildren();
    this.views = [];
    this.wantsFindings = false;
    this.models.hidden = true;
  }

  /** The model has changed, so nothing that is on show holds any more. */
  withdraw(): void {
    this.release();
    this.root.inert = true;
    this.setVerdict("pending", "checking");
  }

  expect(setting: Setting): void {
    this.withdraw();
    this.setting = setting;
  }

  show(views: View[], isFinal: boolean): void {
    const ranks = views.map(({ report }) => WORST_FIRST.indexOf(report.verdict));
    const shown = views.length === this.views.length ? this.models.selectedIndex : ranks.indexOf(Math.min(...ranks));
    this.views = views;
    this.models.replaceChildren(...views.map(({ report }) => new Option(`${report.model ?? "unreadable"}: ${report.verdict}`)));
    this.models.selectedIndex = shown;
    this.models.hidden = views.length < 2;
    this.mount(this.setting.opensFault || this.view?.chosen === 0);
    if (!isFinal) this.view?.panel.prepend(html("p", { class: "quiet searching" }, "Looking for causes and repairs…"));
  }

  fail(reason: string): void {
    this.reset();
    this.root.inert = false;
    this.root.append(html("aside", {}, html("h2", {}, "No verdict"), html("p", {}, `The check stopped. ${reason}`)));
    this.setVerdict("unknown", "unknown");
  }

  private release(): void {
    this.view?.choose(null);
    this.board?.remove();
    this.view = this.board = undefined;
  }

  private setVerdict(tone: string, words: string): void {
    this.verdict.className = `signed verdict ${tone}`;
    this.verdict.textContent = words;
  }

  private mount(opensFault: boolean): void {
    const shown = this.views[this.models.selectedIndex];
    const { diagram, hints } = this.setting;
    this.release();
    // The report's templates have escaped every word of the user's.
    this.root.innerHTML = shown.markup;
    this.root.inert = false;
    this.root.classList.toggle("drawn", shown.report.model !== null);
    const ids: string[] = JSON.parse(this.root.querySelector("data")?.value ?? "[]");
    const view = new ReportView(this.root, diagram && ((data) => (this.board = new DiagramBoard(diagram, data, ids, shown))));
    this.view = view;
    view.panel.querySelectorAll(".card.repair").forEach((card, index) => {
      const button = card.appendChild(html("button", { class: "action apply" }, "Apply"));
      button.addEventListener("click", () => this.actions.apply(shown.repaired[index]));
    });

    const { verdict } = shown.report;
    const isCalm = hints.length > 0 && !this.wantsFindings;
    this.setVerdict(isCalm ? "note" : verdict, hints.length > 0 ? `${verdict} so far` : verdict);
    view.panel.classList.toggle("calm", isCalm);
    if (hints.length > 0) view.panel.prepend(this.hintsCard(hints, isCalm ? view.panel.querySelectorAll(".finding").length : 0));
    this.board?.showHints(hints);
    if (isCalm) return;
    this.board?.showPins((card) => this.play(card));
    if (opensFault) view.choose(view.data.first);
    if (view.chosen === null) return;
    // The player has taken some of the canvas's room.
    diagram?.fit();
    view.player.presentFault();
  }

  private hintsCard(hints: Hint[], hiddenFindings: number): HTMLElement {
    const items = hints.slice(0, MOST_HINTS).map(({ id, words }) => {
      const button = html("button", {}, words);
      button.addEventListener("click", () => this.setting.diagram?.reveal(id));
      return html("li", {}, button);
    });
    if (hints.length > items.length) items.push(html("li", { class: "quiet" }, `and ${hints.length - items.length} more`));
    const section = html("section", { class: "hints" }, html("h2", {}, "Still to draw"), html("ul", { class: "card" }, ...items));
    if (hiddenFindings > 0) {
      const words = `Show ${hiddenFindings === 1 ? "the finding" : `${hiddenFindings} findings`} on what is drawn so far`;
      section.appendChild(html("button", { class: "action" }, words)).addEventListener("click", () => {
        this.wantsFindings = true;
        this.mount(true);
      });
    }
    return section;
  }

  private play(card: number): void {
    if (this.view?.chosen !== card) this.view?.choose(card);
    this.root.querySelector(".card.chosen")?.scrollIntoView({ block: "nearest" });
    const player = this.view?.player;
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (player && !player.root.hidden && !player.timer && !isCalm) player.togglePlaying();
  }

  /** The panel has had the click already. */
  private onClick(target: Element): void {
    const card = target.closest("[data-choose]")?.getAttribute("data-choose");
    if (card) this.play(Number(card));
    const position = target.closest(".excerpt")?.querySelector(".line")?.textContent?.split(":").map(Number);
    if (position && !this.setting.diagram) this.actions.showInText(position[0], position[1]);
  }
}
