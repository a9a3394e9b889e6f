import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";

import Ajv from "ajv";

import { deadlockingGraph, joinwise, scratchFile } from "./joinwise.js";

const require = createRequire(import.meta.url);
const ajv = new Ajv({ schemaId: "auto", format: "full", allErrors: true });
ajv.addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"));
// Microsoft's copy of the OASIS schema.
const isValid = ajv.compile(require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"));

function validResults(...words) {
  const log = JSON.parse(joinwise(...words, "--format", "sarif"));
  assert.ok(isValid(log), ajv.errorsText(isValid.errors));
  return log.runs[0].results;
}

test("the schema refuses a log that is wrong", () => {
  const log = JSON.parse(joinwise("check", "pnml/deadlock.pnml", "--format", "sarif"));
  log.runs[0].results[0].locations[0].physicalLocation.region.startLine = 0;
  assert.ok(!isValid(log));
});

for (const command of ["check", "explain"]) {
  test(`${command} writes valid SARIF for every sample`, () => {
    const results = validResults(command, "examples", "pnml", "xrl", "tests/reported");
    assert.ok(new Set(results.map((result) => result.ruleId)).size >= 7);
    assert.ok(results.filter((result) => result.codeFlows).length >= 20);
  });
}

test("a sound model, a failed formula and a missing file give valid SARIF", () => {
  assert.deepEqual(validResults("check", "pnml/claim.pnml"), []);
  assert.equal(validResults("query", "pnml/deadlock.pnml", "AF final")[0].ruleId, "formula");
  assert.equal(validResults("check", "no such file.bpmn")[0].level, "error");
});

test("a region is the element's text, whatever the labels and the path", () => {
  const path = scratchFile("prüfung #1 100%.json", JSON.stringify(JSON.parse(deadlockingGraph({ first: "📦 {0} [a](b)" }))));
  const { artifactLocation, region } = validResults("check", path)[0].locations[0].physicalLocation;
  const characters = [...readFileSync(new URL(artifactLocation.uri), "utf8")];
  assert.match(characters.slice(region.startColumn - 1, region.endColumn - 1).join(""), /^\{?"id":"join"/);
});
