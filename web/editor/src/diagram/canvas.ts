import { svg } from "@page/dom.js";
import { type Box, type View, fitted, followed, grown, presented, seen } from "@page/framing.js";
import type BaseViewer from "bpmn-js/lib/BaseViewer";
import type { Element, ModdleElement } from "bpmn-js/lib/model/Types";
import type BpmnCanvas from "diagram-js/lib/core/Canvas";
import type ElementRegistry from "diagram-js/lib/core/ElementRegistry";
import { getBBox } from "diagram-js/lib/util/Elements";

/** Makes bpmn-js draw in the colours of the theme. */
export const COLOURS = { defaultFillColor: "var(--paper)", defaultStrokeColor: "var(--outline)", defaultLabelColor: "var(--ink)" };
/** The strip on the left that the palette covers, in pixels. */
const PALETTE_WIDTH = 104;
const MARGIN = 50;

/** A bpmn-js canvas, with the camera that the report page's player expects. */
export class Canvas {
  readonly canvas: BpmnCanvas;
  readonly registry: ElementRegistry;

  constructor(readonly bpmn: BaseViewer) {
    this.canvas = bpmn.get<BpmnCanvas>("canvas");
    this.registry = bpmn.get<ElementRegistry>("elementRegistry");
  }

  element(id: string): Element | undefined {
    return this.registry.get(id) as Element | undefined;
  }

  /** The element if it is on the diagram on show, or else the collapsed subprocess that holds it. */
  visible(id: string): Element | undefined {
    for (let node: ModdleElement = this.element(id)?.businessObject; node; node = node.$parent) {
      const element = this.element(node.id);
      if (element?.parent && !element.hidden && this.canvas.findRoot(element) === this.canvas.getRootElement()) return element;
    }
    return undefined;
  }

  boxOf(id: string): Box | undefined {
    const element = this.visible(id);
    return element && getBBox(element);
  }

  /** Turns to the diagram that has the element, which may be that of a subprocess. */
  turnTo(id: string): void {
    const root = this.element(id) && this.canvas.findRoot(id);
    if (root && root !== this.canvas.getRootElement()) this.canvas.setRootElement(root as ReturnType<BpmnCanvas["getRootElement"]>);
  }

  /** A new layer above the diagram, styled as the report page's drawing is. */
  addLayer(): SVGGElement {
    return this.canvas.getLayer("joinwise", 100).appendChild(svg("g", { class: "drawing" }));
  }

  get view(): View {
    const { x, y, scale } = this.canvas.viewbox();
    const { width, height } = this.frame;
    return { centre: { x: x + (PALETTE_WIDTH + width / 2) / scale, y: y + height / 2 / scale }, scale };
  }

  set view(view: View) {
    const { x, y, width, height } = seen(view, this.frame);
    const covered = PALETTE_WIDTH / view.scale;
    this.canvas.viewbox({ x: x - covered, y, width: width + covered, height });
  }

  fit(): void {
    const { centre, scale } = fitted(this.whole, this.frame);
    this.view = { centre, scale: Math.min(scale, 1.1) };
  }

  /** The view stays if it shows them all. */
  present(boxes: Box[]): void {
    const { whole, frame, view } = this;
    if (boxes.some((box) => followed(whole, frame, view, box) !== view) || (boxes.length > 0 && view.scale < 0.6)) {
      this.view = presented(whole, frame, boxes);
    }
  }

  follow(box: Box): void {
    this.view = followed(this.whole, this.frame, this.view, box);
  }

  zoom(factor: number): void {
    const { centre, scale } = this.view;
    this.view = { centre, scale: Math.min(Math.max(scale * factor, 0.1), 4) };
  }

  pan(right: number, down: number): void {
    this.canvas.scroll({ dx: -right, dy: -down });
  }

  private get frame(): { width: number; height: number } {
    this.canvas.resized();
    const { width, height } = this.canvas.getSize();
    return { width: Math.max(width - PALETTE_WIDTH, 1), height };
  }

  private get whole(): Box {
    return grown(this.canvas.viewbox().inner, MARGIN);
  }
}
