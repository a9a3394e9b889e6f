import atm from "../../../examples/atm.bpmn?raw";
import order from "../../../examples/order.bpmn?raw";
import quote from "../../../examples/quote.bpmn?raw";
import tender from "../../../examples/tender.json?raw";
import claim from "../../../pnml/deadlock.pnml?raw";
import route from "../../../xrl/unsound/condition.xrl?raw";
import blank from "./blank.bpmn?raw";

export const BLANK = { name: "diagram.bpmn", text: blank };

/** A first visit opens on the first. */
export const EXAMPLES = [
  { name: "order.bpmn", text: order, title: "An order that is never shipped", about: "A choice runs into a parallel join" },
  { name: "quote.bpmn", text: quote, title: "A quote that never comes", about: "Two pools, each sound alone" },
  { name: "atm.bpmn", text: atm, title: "A cash machine", about: "Sound: try to break it" },
  { name: "claim.pnml", text: claim, title: "An insurance claim", about: "A Petri net, in PNML" },
  { name: "condition.xrl", text: route, title: "An event that is skipped", about: "A route, in XRL" },
  { name: "tender.json", text: tender, title: "A tender", about: "An AND/XOR graph, in JSON" },
];
