import { part } from "@page/dom.js";
import { legend } from "@page/legend.js";
import { zoomTools } from "@page/report.js";
import type { Element } from "bpmn-js/lib/model/Types";
import Modeler from "bpmn-js/lib/Modeler";
import type Selection from "diagram-js/lib/features/selection/Selection";

import { attempt } from "../message";
import { COLOURS, Canvas } from "./canvas";
import { addInspector } from "./inspector";
import { KEYS, addKeys } from "./keys";
import { Preview } from "./preview";

interface Listener {
  /** An edit was made. Its text follows. */
  onEdit(): void;
  onText(text: string, isTyped: boolean): void;
}

/** The bpmn-js modeller. */
export class Diagram extends Canvas {
  readonly preview: Preview;
  private readonly selection = this.bpmn.get<Selection>("selection");

  constructor(root: HTMLElement, listener: Listener) {
    super(new Modeler({ container: part(root, ".modeller", HTMLElement), bpmnRenderer: COLOURS }));
    this.preview = new Preview(part(root, ".preview", HTMLElement), this);
    root.append(zoomTools(() => this.camera), legend(KEYS));
    addInspector(part(document, "#inspector", HTMLElement), this);
    addKeys(this);
    this.bpmn.on("commandStack.changed", ({ trigger }: { trigger: string }) => {
      if (trigger === "clear") return;
      const isTyped = document.activeElement?.matches("[type=text]") ?? false;
      listener.onEdit();
      attempt(async () => {
        const { xml } = await this.bpmn.saveXML({ format: true });
        if (xml) listener.onText(xml, isTyped);
      });
    });
  }

  /** The canvas that is in front. */
  get camera(): Canvas {
    return this.preview.isShown ? this.preview : this;
  }

  get elements(): Element[] {
    return this.registry.filter((element) => element.parent !== undefined && element.type !== "label") as Element[];
  }

  /** Nothing is drawn yet but a start. */
  get isBlank(): boolean {
    return this.elements.length <= 1;
  }

  get selected(): Element | undefined {
    const [only, other] = this.selection.get() as Element[];
    return other ? undefined : (only?.labelTarget ?? only);
  }

  /** Returns what could not be read. Throws if the file has no diagram. */
  async open(text: string): Promise<string[]> {
    const { warnings } = await this.bpmn.importXML(text);
    if (this.elements.length === 0 && /<([\w.-]+:)?sequenceFlow\s/.test(text)) throw new Error("it stores no shapes");
    this.fit();
    if (this.isBlank) this.canvas.viewbox({ ...this.canvas.getSize(), x: 0, y: 0 });
    return warnings.map((warning) => String(warning).replace(/^Error: /, "").split("\n")[0]);
  }

  /** Shows another version of the same diagram, from the same place. */
  async reload(text: string): Promise<void> {
    const [root, { view }, selected] = [this.canvas.getRootElement().id, this, this.selection.get() as Element[]];
    await this.bpmn.importXML(text);
    this.turnTo(root);
    this.view = view;
    this.selection.select(selected.flatMap(({ id }) => this.element(id) ?? []));
  }

  reveal(id: string): void {
    this.turnTo(id);
    const box = this.boxOf(id);
    if (box) this.follow(box);
    this.selection.select(this.element(id));
    this.canvas.focus();
  }
}
