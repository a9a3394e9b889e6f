// The size of the package, and its time on a folder of models as a ratio to the joinwise command's.
// Usage: node bench.js [FOLDER], by default $JOINWISE_CORPUS/bpmn. JOINWISE names a release build.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { gzipSync } from "node:zlib";

import { checkSync } from "./dist/index.js";

const ROUNDS = 3;
const binary = process.env.JOINWISE ?? resolve(import.meta.dirname, "../../target/release/joinwise");
const folder = process.argv[2] ?? `${process.env.JOINWISE_CORPUS}/bpmn`;

/** @type {(reports: {seconds: number}[]) => number} Both sides time each model themselves, reading included. */
const total = (reports) => reports.reduce((sum, { seconds }) => sum + seconds, 0);

/** @returns {import("./dist/index.js").Report[]} */
function native() {
  const words = ["check", folder, "--threads", "1", "--format", "json"];
  const { error, stdout, stderr } = spawnSync(binary, words, { encoding: "utf8", maxBuffer: 1 << 28 });
  if (error || !stdout) throw error ?? new Error(stderr);
  return stdout.trimEnd().split("\n").map((line) => JSON.parse(line));
}

for (const name of ["bindings_bg.wasm", "module.js"]) {
  const bytes = readFileSync(resolve(import.meta.dirname, "generated", name));
  console.log(`${name}: ${(bytes.length / 1e6).toFixed(2)} MB, ${(gzipSync(bytes, { level: 9 }).length / 1e6).toFixed(2)} MB gzipped`);
}
const files = [...new Set(native().map(({ file }) => file))].map((name) => ({ name, content: readFileSync(name) }));
for (let round = 1; round <= ROUNDS; round += 1) {
  const ours = total(files.flatMap(({ name, content }) => checkSync(content, { name })));
  const theirs = total(native());
  console.log(`round ${round}, ${files.length} files: ${ours.toFixed(2)} s, ${(ours / theirs).toFixed(2)} times the command's ${theirs.toFixed(2)} s`);
}
