// Writes rules/, since bpmnlint wants a file for each rule.

const { mkdirSync, rmSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");

const { rules } = require("./index.cjs");

rmSync(join(__dirname, "rules"), { recursive: true, force: true });
mkdirSync(join(__dirname, "rules"));
for (const [name, path] of Object.entries(rules)) {
  writeFileSync(join(__dirname, path), `module.exports = require("../rule.cjs")("${name.replaceAll("-", "_")}");\n`);
}
