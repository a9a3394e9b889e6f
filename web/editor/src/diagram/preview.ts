import { html, svg } from "@page/dom.js";
import type { Box } from "@page/framing.js";
import type { Element } from "bpmn-js/lib/model/Types";
import NavigatedViewer from "bpmn-js/lib/NavigatedViewer";
import { is } from "bpmn-js/lib/util/ModelUtil";
import { getBBox } from "diagram-js/lib/util/Elements";
import type { Edit } from "joinwise";

import { COLOURS, Canvas } from "./canvas";
import { accent, badge, struckOut } from "./marks";

/** The repaired diagram, laid over the modeller, with what goes struck out. It changes nothing. */
export class Preview extends Canvas {
  /** For each edit, its marks and where they are. */
  private edits: { marks: SVGElement; boxes: Box[] }[] = [];
  private readonly layer = this.addLayer();
  private loading: Promise<unknown> = Promise.resolve();
  private turn = 0;

  constructor(
    private readonly root: HTMLElement,
    private readonly original: Canvas,
  ) {
    super(new NavigatedViewer({ container: root, bpmnRenderer: COLOURS }));
    // As the modeller does, whatever the file says.
    this.bpmn.on("shape.add", ({ element }: { element: Element }) => {
      if (is(element, "bpmn:ExclusiveGateway")) element.di.isMarkerVisible = true;
    });
    root.append(html("p", { class: "notice" }, "Preview of the repair. Nothing has changed yet; Esc goes back."));
  }

  get isShown(): boolean {
    return !this.root.hidden;
  }

  get marks(): Box[] {
    return this.edits.filter(({ marks }) => !marks.classList.contains("dimmed")).flatMap(({ boxes }) => boxes);
  }

  async show(repaired: string, edits: Edit[]): Promise<void> {
    const turn = (this.turn += 1);
    const loaded = this.loading.then(() => this.bpmn.importXML(repaired));
    this.loading = loaded.catch(() => undefined);
    await loaded;
    if (turn !== this.turn) return;
    this.root.hidden = false;
    this.turnTo(this.original.canvas.getRootElement().id);
    this.view = this.original.view;
    this.turnTo([...edits[0].adds, ...edits[0].changes][0] ?? "");
    this.edits = edits.map((edit, index) => this.mark(edit, index + 1));
    this.layer.replaceChildren(...this.edits.map(({ marks }) => marks));
    this.present(this.marks);
  }

  hide(): void {
    this.turn += 1;
    if (this.isShown && this.canvas.getRootElement().id === this.original.canvas.getRootElement().id) this.original.view = this.view;
    this.root.hidden = true;
  }

  stress(edit: number | null): void {
    this.edits.forEach(({ marks }, index) => marks.classList.toggle("dimmed", edit !== null && edit !== index));
  }

  private mark({ adds, changes, removes }: Edit, number: number): { marks: SVGElement; boxes: Box[] } {
    const fresh = [...changes, ...adds].flatMap((id) => this.visible(id) ?? []);
    const isHere = (id: string) => this.original.canvas.findRoot(id)?.id === this.canvas.getRootElement().id;
    const gone = removes.filter(isHere).flatMap((id) => this.original.element(id) ?? []);
    const all = [...fresh, ...gone];
    const good = svg("g", { class: "good" }, ...fresh.flatMap(accent), ...all.slice(0, 1).map((first) => badge(first, number)));
    return { marks: svg("g", { class: "edit" }, ...gone.map(struckOut), good), boxes: all.map((element) => getBBox(element)) };
  }
}
