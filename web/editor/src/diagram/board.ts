import type { Board } from "@page/board.js";
import { html, svg } from "@page/dom.js";
import type { Box, Point } from "@page/framing.js";
import type { ReportData } from "@page/report.js";
import { type Ground, Tokens } from "@page/tokens.js";
import type Overlays from "diagram-js/lib/features/overlays/Overlays";
import type { View } from "joinwise/internal";

import { attempt } from "../message";
import type { Canvas } from "./canvas";
import type { Hint } from "./loose-ends";
import { accent, along, badge, corner, openEnd } from "./marks";
import type { Diagram } from "./modeller";

const BADGES = 9;
const PIN = "joinwise-pin";

/** Shows one report on the modeller's canvas, for the report page's player. */
export class DiagramBoard implements Board, Ground {
  readonly tokens: Tokens;
  private readonly layer: SVGGElement;
  private readonly hintLayer = svg("g");
  private readonly markLayer = svg("g");
  private readonly overlays: Overlays;
  private card: number | null = null;
  private hints: Hint[] = [];
  private visited: string[] = [];

  /** `ids` gives the id of each element, which `data` knows by number. */
  constructor(
    private readonly diagram: Diagram,
    private readonly data: ReportData,
    private readonly ids: string[],
    private readonly view: View,
  ) {
    this.tokens = new Tokens(svg("g", { class: "tokens" }), this, data.spots);
    this.layer = diagram.addLayer();
    this.layer.append(this.hintLayer, this.markLayer, this.tokens.layer);
    this.overlays = diagram.bpmn.get<Overlays>("overlays");
    diagram.bpmn.on("root.set", this.redraw);
  }

  get camera(): Canvas {
    return this.diagram.camera;
  }

  remove(): void {
    this.diagram.bpmn.off("root.set", this.redraw);
    this.layer.remove();
    this.overlays.remove({ type: PIN });
  }

  /** Puts a button on the first element of each error and warning. */
  showPins(choose: (card: number) => void): void {
    const pinned = new Set<string>();
    for (const [card, { tone, elements, title }] of this.data.cards.entries()) {
      const element = this.diagram.element(this.ids[elements[0]]);
      if (!element?.parent || pinned.has(element.id) || (tone !== "error" && tone !== "warning")) continue;
      pinned.add(element.id);
      const pin = html("button", { class: `pin signed ${tone}`, title: "Show this finding" }, title);
      pin.addEventListener("click", () => choose(card));
      const position = element.waypoints ? { left: 10, top: -26 } : { left: element.width / 2 + 12, top: -24 };
      this.overlays.add(element, PIN, { html: pin, position, scale: { min: 0.9, max: 1 } });
    }
  }

  showHints(hints: Hint[]): void {
    this.hints = hints;
    this.redraw();
  }

  showCard(card: number | null): void {
    this.card = card;
    const repair = this.data.cards.flatMap(({ isRepair }, index) => (isRepair ? [index] : [])).indexOf(card ?? -1);
    const edits = this.view.report.repairs?.[repair]?.edits;
    if (edits) attempt(() => this.diagram.preview.show(this.view.repaired[repair], edits));
    else this.diagram.preview.hide();
    if (this.marked.length > 0) this.diagram.turnTo(this.marked[0]);
    this.redraw();
  }

  showEdit(edit: number | null): void {
    this.diagram.preview.stress(edit);
  }

  showPath(path: Map<number, unknown>): void {
    const { canvas } = this.diagram;
    for (const id of this.visited) if (this.diagram.element(id)) canvas.removeMarker(id, "on-path");
    this.visited = [...path.keys()].map((element) => this.ids[element]).filter((id) => this.diagram.element(id)?.parent);
    for (const id of this.visited) canvas.addMarker(id, "on-path");
  }

  marks(): Box[] {
    const { preview } = this.diagram;
    return preview.isShown ? preview.marks : this.marked.flatMap((id) => this.diagram.boxOf(id) ?? []);
  }

  boxOf(element: number): Box | undefined {
    this.diagram.turnTo(this.ids[element]);
    return this.diagram.boxOf(this.ids[element]);
  }

  anchorOf(spot: number): Point | undefined {
    const element = this.diagram.visible(this.data.spots[spot].id);
    return element && (element.waypoints ? along(element.waypoints, 0.72) : corner(element, 1, -1));
  }

  lineOf(edge: number): SVGGeometryElement | null {
    const element = this.diagram.visible(this.ids[edge]);
    return element?.waypoints ? this.diagram.registry.getGraphics(element).querySelector(".djs-visual > path") : null;
  }

  passageOf(index: number): Point | undefined {
    const element = this.diagram.visible(this.ids[index]);
    return element && !element.children?.length ? corner(element, 0, 0) : undefined;
  }

  private get marked(): string[] {
    const card = this.card === null ? undefined : this.data.cards[this.card];
    return card && !card.isRepair ? card.elements.map((element) => this.ids[element]) : [];
  }

  /** The layer lies over every diagram of the file, so it follows the one on show. */
  private readonly redraw = (): void => {
    const marked = this.marked.map((id) => this.diagram.visible(id));
    const badges = marked.slice(0, BADGES).flatMap((element, index) => (element ? badge(element, index + 1) : []));
    this.markLayer.setAttribute("class", this.card === null ? "" : this.data.cards[this.card].tone);
    this.markLayer.replaceChildren(...marked.flatMap((element) => (element ? accent(element) : [])), ...badges);
    const openEnds = this.hints.flatMap(({ id, sides }) => {
      const element = this.diagram.visible(id);
      return element?.id === id ? sides.map((side) => openEnd(element, side)) : [];
    });
    this.hintLayer.replaceChildren(...openEnds);
    this.tokens.redraw();
  };
}
