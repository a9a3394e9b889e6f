// What a half-drawn diagram still lacks. BPMN allows a task with no flow out, so this is no finding.

import type { Element } from "bpmn-js/lib/model/Types";
import { is } from "bpmn-js/lib/util/ModelUtil";

export interface Hint {
  id: string;
  words: string;
  /** Where a flow is missing: -1 for before the element, and 1 for after it. */
  sides: number[];
}

/** Its label, or else its kind. */
export function nameOf({ businessObject: { name, $type } }: Element): string {
  const kind = $type.replace("bpmn:", "").replace(/(?<=.)[A-Z]/g, " $&").toLowerCase();
  return name?.trim() ? `'${name.trim().replace(/\s+/g, " ")}'` : `An unnamed ${kind}`;
}

export function looseEnds(elements: Element[]): Hint[] {
  return elements.filter(isInTheFlow).flatMap((element) => {
    const lacks = (flows: Element["incoming"]) => !flows.some((flow) => is(flow.businessObject, "bpmn:SequenceFlow"));
    const has = (trigger: string) => element.businessObject.eventDefinitions?.some((it: Element) => is(it, `bpmn:${trigger}EventDefinition`));
    const isEntry = is(element, "bpmn:StartEvent") || is(element, "bpmn:BoundaryEvent") || (is(element, "bpmn:CatchEvent") && has("Link"));
    const isExit = is(element, "bpmn:EndEvent") || (is(element, "bpmn:ThrowEvent") && has("Link")) || (element.host && has("Compensate"));
    const [lacksIn, lacksOut] = [!isEntry && lacks(element.incoming), !isExit && lacks(element.outgoing)];
    const lack = lacksIn && lacksOut ? "is not connected" : lacksIn ? "has no flow into it" : "leads nowhere";
    const sides = [...(lacksIn ? [-1] : []), ...(lacksOut ? [1] : [])];
    return sides.length > 0 ? [{ id: element.id, words: `${nameOf(element)} ${lack} yet.`, sides }] : [];
  });
}

function isInTheFlow(element: Element): boolean {
  const { triggeredByEvent, isForCompensation, $parent } = element.businessObject;
  return is(element, "bpmn:FlowNode") && !triggeredByEvent && !isForCompensation && !is($parent, "bpmn:AdHocSubProcess");
}
