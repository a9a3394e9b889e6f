import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";

import { check, checkSync, convert, explain, kinds } from "joinwise";

import { deadlockingGraph, reports } from "../../../tests/browser/joinwise.js";
import { withCore } from "../dist/core.js";

const read = (path) => readFileSync(resolve(import.meta.dirname, "../../..", path));
const timeless = (all) => all.map((report) => ({ ...report, seconds: 0 }));

/** Each file is checked alone by the command too, since files that are checked together can call each other. */
async function assertSameAsTheCommand(command, analyse, folders) {
  const files = new Set(reports("check", ...folders).map(({ file }) => file));
  assert.ok(files.size > 20);
  for (const name of files) assert.deepEqual(timeless(await analyse(read(name), { name })), timeless(reports(command, name)), name);
}

test("check gives the command's JSON for every sample", () => assertSameAsTheCommand("check", check, ["examples", "pnml", "xrl", "tests/reported"]));

test("explain gives the command's JSON", () => assertSameAsTheCommand("explain", explain, ["examples", "xrl/unsound"]));

const corpus = process.env.JOINWISE_CORPUS;
test("check gives the command's JSON for the BPMN corpus", { skip: !corpus && "JOINWISE_CORPUS is not set" }, () =>
  assertSameAsTheCommand("check", check, [`${corpus}/bpmn`]));

test("a string is taken as decoded, whatever encoding it declares", () => {
  const text = read("examples/order.bpmn").toString().replace(/encoding="UTF-8"/i, 'encoding="ISO-8859-1"').replace('"Ship"', '"Prüfung"');
  for (const content of [text, Buffer.from(text, "latin1")]) assert.match(checkSync(content)[0].findings[0].message, /'Prüfung'/);
});

/** Its branches run side by side, so the full search has 3 to the power of `count` states. */
function parallelNet(count) {
  const branches = Array.from({ length: count }, (_, index) => ["a", "b", "c"].map((name) => name + index));
  const steps = branches.map(([a, b, c]) => `place ${a}; place ${b}; place ${c}; trans s${a} in ${a} out ${b}; trans s${b} in ${b} out ${c};`);
  const [firsts, lasts] = [0, 2].map((at) => branches.map((places) => places[at]).join(", "));
  return `place i init 1; place o; ${steps.join("\n")} trans split in i out ${firsts}; trans join in ${lasts} out o;`;
}

for (const [limit, options] of [["time", { timeout: 0.2 }], ["memory", { memory: 8 << 20 }]]) {
  test(`the ${limit} limit gives unknown`, async () => {
    const [{ verdict, findings }] = await check(parallelNet(24), { name: "wide.tpn", noReduce: true, ...options });
    assert.equal(verdict, "unknown");
    assert.match(findings[0].message, new RegExp(limit));
  });
}

test("a module that has trapped is replaced", () => {
  const trap = () => {
    throw new WebAssembly.RuntimeError("unreachable");
  };
  assert.throws(() => withCore(trap), WebAssembly.RuntimeError);
  assert.equal(checkSync(deadlockingGraph({}), { name: "graph.json" })[0].verdict, "unsound");
});

test("a bad model is a report, and a bad argument throws", async () => {
  assert.equal(checkSync("<definitions")[0].verdict, "invalid");
  await assert.rejects(check("", { timeOut: 1 }), /unknown field `timeOut`/);
  await assert.rejects(check("", { from: "visio" }), /visio/);
  await assert.rejects(check(42), TypeError);
});

test("a model can be converted", async () => {
  const { text } = await convert(read("examples/order.bpmn"), "pnml");
  assert.equal(checkSync(text)[0].verdict, "unsound");
  assert.match(kinds().deadlock, /stuck/);
});
