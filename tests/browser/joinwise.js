// Runs the binary that JOINWISE names, or else the one that `cargo test` builds.

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const ROOT = resolve(import.meta.dirname, "../..");
const BINARY = resolve(ROOT, process.env.JOINWISE ?? "target/debug/joinwise");
const SCRATCH = mkdtempSync(join(tmpdir(), "joinwise-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true }));

/** What it prints, whatever the verdict. It runs in the project's root. */
export function joinwise(...words) {
  const { error, status, stdout, stderr } = spawnSync(BINARY, words, { cwd: ROOT, encoding: "utf8", maxBuffer: 1 << 28 });
  if (error || stderr || status === null) throw error ?? new Error(`joinwise ${words.join(" ")}: ${stderr}`);
  return stdout;
}

export function reports(...words) {
  const lines = joinwise(...words, "--format", "json").trimEnd().split("\n");
  return lines.map((line) => JSON.parse(line));
}

export function scratchFile(name, content) {
  const path = join(SCRATCH, name);
  writeFileSync(path, content);
  return path;
}

/** A graph in which a choice between `first` and `second` leads to an AND join, after `lead` tasks. */
export function deadlockingGraph({ name = "graph", first = "Accept", second = "Reject", lead = 0 }) {
  const chain = ["start", ...Array.from({ length: lead }, (_, index) => `t${index}`), "choice"];
  const nodes = [
    { id: "start", kind: "start" },
    ...chain.slice(1, -1).map((id) => ({ id, kind: "task" })),
    { id: "choice", kind: "xor" },
    { id: "first", kind: "task", label: first },
    { id: "second", kind: "task", label: second },
    { id: "join", kind: "and" },
    { id: "end", kind: "end" },
  ];
  const paths = [chain, ["choice", "first", "join", "end"], ["choice", "second", "join"]];
  const edges = paths.flatMap((path) => path.slice(1).map((to, index) => ({ from: path[index], to })));
  return JSON.stringify({ name, nodes, edges }, null, 1);
}
