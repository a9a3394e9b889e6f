// The keys that bpmn-js lacks for drawing without a mouse.

import type ElementFactory from "bpmn-js/lib/features/modeling/ElementFactory";
import type { Shape } from "bpmn-js/lib/model/Types";
import { is } from "bpmn-js/lib/util/ModelUtil";
import type AutoPlace from "diagram-js/lib/features/auto-place/AutoPlace";
import type Keyboard from "diagram-js/lib/features/keyboard/Keyboard";

import type { Diagram } from "./modeller";

export const KEYS =
  "On the canvas: Page Down and Page Up select; T, G and O append a task, a gateway and an end; E renames, R replaces, arrows move. Beside it: ← → step, P plays.";

const APPENDED: Record<string, string | undefined> = { t: "bpmn:Task", g: "bpmn:ExclusiveGateway", o: "bpmn:EndEvent" };
const STEPS: Record<string, number | undefined> = { PageDown: 1, PageUp: -1 };

export function addKeys(diagram: Diagram): void {
  diagram.bpmn.get<Keyboard>("keyboard").addListener(({ keyEvent: { key, ctrlKey, metaKey, altKey } }) => {
    const { selected } = diagram;
    const [step, type] = [STEPS[key], APPENDED[key.toLowerCase()]];
    if (ctrlKey || metaKey || altKey) return undefined;
    if (step) {
      const all = diagram.elements.filter(({ id }) => diagram.visible(id)?.id === id);
      const next = all.at(selected ? (all.indexOf(selected) + step) % all.length : Math.min(step, 0));
      if (next) diagram.reveal(next.id);
      return true;
    }
    if (!type || !selected || !is(selected, "bpmn:FlowNode") || is(selected, "bpmn:EndEvent")) return undefined;
    diagram.bpmn.get<AutoPlace>("autoPlace").append(selected as Shape, diagram.bpmn.get<ElementFactory>("elementFactory").createShape({ type }));
    return true;
  });
}
