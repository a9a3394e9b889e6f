const { checkSync } = require("joinwise");
const { Writer } = require("moddle-xml");

/** @import {Finding} from "joinwise" */
/** @typedef {{id: string, $type: string}} Node */
/** @typedef {{report: (id: string, message: string) => void}} Reporter */

/** bpmnlint waits for a rule, in a modeller too. */
const SECONDS = 5;

/** @type {WeakMap<Node, Finding[]>} */
const analysed = new WeakMap();

/**
 * bpmnlint runs all its rules in one go, so they share one analysis. A modeller changes the same
 * tree and lints it again, so the analysis is forgotten afterwards.
 * @param {Node} definitions
 */
function findingsOf(definitions) {
  let findings = analysed.get(definitions);
  if (!findings) {
    const { xml } = new Writer({ format: true }).toXML(definitions);
    findings = checkSync(xml, { name: "diagram.bpmn", timeout: SECONDS }).flatMap((report) => report.findings);
    analysed.set(definitions, findings);
    queueMicrotask(() => analysed.delete(definitions));
  }
  return findings;
}

/**
 * The rule that puts each finding of a kind on its first element.
 * @param {string} kind
 */
module.exports = (kind) => () => ({
  /** @type {(node: Node, reporter: Reporter) => boolean} It need not look inside the root. */
  check(node, reporter) {
    for (const { message, help, elements } of findingsOf(node).filter((finding) => finding.kind === kind)) {
      const sentence = message.charAt(0).toUpperCase() + message.slice(1);
      reporter.report(elements[0]?.id ?? node.id, help ? `${sentence}; ${help}` : sentence);
    }
    return false;
  },
});
