// The properties that the check depends on, and that the canvas cannot edit.

import { html } from "@page/dom.js";
import type BpmnFactory from "bpmn-js/lib/features/modeling/BpmnFactory";
import type Modeling from "bpmn-js/lib/features/modeling/Modeling";
import type { Element, ModdleElement } from "bpmn-js/lib/model/Types";
import { is, isAny } from "bpmn-js/lib/util/ModelUtil";
import type Rules from "diagram-js/lib/features/rules/Rules";

import { nameOf } from "./loose-ends";
import type { Diagram } from "./modeller";

const DECIDERS = ["bpmn:ExclusiveGateway", "bpmn:InclusiveGateway", "bpmn:ComplexGateway", "bpmn:Activity"];

export function addInspector(root: HTMLElement, diagram: Diagram): void {
  const modeling = diagram.bpmn.get<Modeling>("modeling");
  const executable = html("input", { type: "checkbox" });
  const condition = html("input", { type: "text", placeholder: "such as amount > 100", spellcheck: "false" });
  const isDefault = html("input", { type: "checkbox" });
  const target = html("select", { "aria-label": "Connect to" });
  const flowFields = [html("label", { class: "wide" }, "Condition", condition), html("label", {}, isDefault, "Default flow")];
  const advice = html("p", { class: "quiet wide" }, "Select a flow out of a decision to give it a condition.");
  const about = "An engine runs this process, so its conditions are checked too";
  root.append(...flowFields, advice, target, html("label", { title: about }, executable, "Executable"));

  const selectedFlow = () => {
    const { selected } = diagram;
    return selected && is(selected, "bpmn:SequenceFlow") && isAny(selected.source, DECIDERS) ? selected : undefined;
  };

  const refresh = () => {
    const [flow, process] = [selectedFlow()?.businessObject, processOf(diagram)];
    for (const field of flowFields) field.hidden = !flow;
    advice.hidden = Boolean(flow);
    if (document.activeElement !== condition || condition.value.trim() !== flow?.conditionExpression?.body) {
      condition.value = flow?.conditionExpression?.body ?? "";
    }
    isDefault.checked = condition.disabled = flow !== undefined && flow.sourceRef.default === flow;
    executable.disabled = !process;
    executable.checked = process?.isExecutable ?? false;
    target.hidden = !diagram.selected || !is(diagram.selected, "bpmn:FlowNode");
    target.replaceChildren(new Option("Connect to…", ""));
  };

  condition.addEventListener("input", () => {
    const [flow, body] = [selectedFlow(), condition.value.trim()];
    const expression = flow?.businessObject.conditionExpression;
    if (!flow) return;
    // An expression that is there keeps its language and its vendor's attributes.
    if (expression && body) return modeling.updateModdleProperties(flow, expression, { body });
    const created = body ? diagram.bpmn.get<BpmnFactory>("bpmnFactory").create("bpmn:FormalExpression", { body }) : undefined;
    modeling.updateProperties(flow, { conditionExpression: created });
  });
  isDefault.addEventListener("change", () => {
    const flow = selectedFlow();
    if (flow) modeling.updateProperties(flow.source, { default: isDefault.checked ? flow.businessObject : undefined });
  });
  executable.addEventListener("change", () => {
    modeling.updateModdleProperties(diagram.canvas.getRootElement() as Element, processOf(diagram), { isExecutable: executable.checked });
  });
  // For those who have no mouse. The list is made only when it is wanted, since it can be long.
  target.addEventListener("focus", () => {
    const [source, rules] = [diagram.selected, diagram.bpmn.get<Rules>("rules")];
    const allowed = diagram.elements.filter((it) => it !== source && is(it, "bpmn:FlowNode") && rules.allowed("connection.create", { source, target: it }));
    target.replaceChildren(target.options[0], ...allowed.map((element) => new Option(nameOf(element), element.id)));
  });
  target.addEventListener("change", () => {
    const [source, other] = [diagram.selected, diagram.element(target.value)];
    if (source && other) diagram.reveal(modeling.connect(source, other).id);
  });
  diagram.bpmn.on(["selection.changed", "elements.changed", "import.done"], refresh);
}

/** The process of the selection, or else the first. */
function processOf(diagram: Diagram): ModdleElement | undefined {
  const start = diagram.selected ?? diagram.canvas.getRootElement();
  for (let node: ModdleElement = start.businessObject; node; node = node.$parent) {
    if (is(node, "bpmn:Process")) return node;
    if (is(node, "bpmn:Participant")) return node.processRef;
  }
  return start.businessObject?.participants?.find((participant: ModdleElement) => participant.processRef)?.processRef;
}
