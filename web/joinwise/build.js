// Compiles crates/wasm into generated/: its bindings, and the module itself as text, so that the
// package loads the same way in Node, in a worker and under any bundler. It is gzipped first, since
// base64 compresses badly.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";

const ROOT = resolve(import.meta.dirname, "../..");
const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
const GENERATED = join(import.meta.dirname, "generated");
/** Readers recurse once for each level of nesting. */
const STACK_BYTES = 8 << 20;

/**
 * @param {string} program
 * @param {...string} words
 */
async function run(program, ...words) {
  const [status] = await once(spawn(program, words, { cwd: ROOT, stdio: "inherit" }), "exit");
  if (status !== 0) throw new Error(`${program} ${words.join(" ")} failed`);
}

async function compile() {
  const target = "wasm32-unknown-unknown";
  const options = ["--package", "joinwise-wasm", "--profile", "wasm", "--target", target, "--crate-type", "cdylib"];
  await run("cargo", "rustc", ...options, "--", `-Clink-arg=-zstack-size=${STACK_BYTES}`);
  return join(TARGET, target, "wasm/joinwise_wasm.wasm");
}

/** The program must be of the crate's own version. If the one on PATH is not, that one is built. */
async function findBindgen() {
  const version = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(readFileSync(join(ROOT, "Cargo.lock"), "utf8"))?.[1];
  const onPath = await promisify(execFile)("wasm-bindgen", ["--version"]).catch(() => undefined);
  if (onPath?.stdout.trim() === `wasm-bindgen ${version}`) return "wasm-bindgen";
  const home = join(TARGET, "wasm-bindgen");
  const options = ["--bin", "wasm-bindgen", "--no-default-features", "--debug", "--config", "profile.dev.debug=false", "--quiet"];
  await run("cargo", "install", `wasm-bindgen-cli@${version}`, ...options, "--root", home, "--target-dir", join(home, "build"));
  return join(home, "bin/wasm-bindgen");
}

const [module, bindgen] = await Promise.all([compile(), findBindgen()]);
const options = ["--omit-default-module-path", "--remove-name-section", "--experimental-reset-state-function"];
await run(bindgen, module, "--target", "web", ...options, "--out-dir", GENERATED, "--out-name", "bindings");
const packed = gzipSync(readFileSync(join(GENERATED, "bindings_bg.wasm")), { level: 9 });
writeFileSync(join(GENERATED, "module.js"), `export default "${packed.toString("base64")}";\n`);
writeFileSync(join(GENERATED, "module.d.ts"), "declare const base64: string;\nexport default base64;\n");
