// The packages as a user gets them: packed, and installed outside the checkout.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";

import { build, preview } from "vite";

import { launch } from "../../editor/test/chromium.js";

const WEB = resolve(import.meta.dirname, "../..");
const ORDER = readFileSync(join(WEB, "../examples/order.bpmn"), "utf8");
const home = mkdtempSync(join(tmpdir(), "joinwise-user-"));
after(() => rmSync(home, { recursive: true }));

const write = (name, text) => writeFileSync(join(home, name), text);
const npm = (cwd, ...words) => execFileSync("npm", [...words, "--silent"], { cwd });
const locked = (name) => `${name}@${JSON.parse(readFileSync(join(WEB, "package-lock.json"))).packages[`node_modules/${name}`].version}`;

write("package.json", JSON.stringify({ name: "a-user", private: true }));
npm(WEB, "pack", "--workspace", "joinwise", "--workspace", "bpmnlint-plugin-joinwise", "--pack-destination", home);
const packed = readdirSync(home).filter((name) => name.endsWith(".tgz"));
npm(home, "install", "--prefer-offline", "--no-audit", ...packed, ...["bpmnlint", "bpmn-js", "bpmn-js-bpmnlint"].map(locked));
const require = createRequire(join(home, "package.json"));
const RECOMMENDED = { extends: "plugin:joinwise/recommended" };

function bpmnlint(config, text) {
  write(".bpmnlintrc", JSON.stringify(config));
  write("model.bpmn", text);
  return spawnSync(join(home, "node_modules/.bin/bpmnlint"), ["model.bpmn"], { cwd: home, encoding: "utf8" });
}

test("the bpmnlint command puts a deadlock on its join, and passes a sound model", () => {
  const { status, stdout, stderr } = bpmnlint(RECOMMENDED, ORDER);
  assert.match(stdout, /^\s+ship\s+error\s+The parallel gateway 'Ship' waits .* joinwise\/deadlock$/m);
  assert.deepEqual([status, stderr], [1, ""]);
  const sound = bpmnlint(RECOMMENDED, readFileSync(join(WEB, "../examples/atm.bpmn")));
  assert.deepEqual([sound.status, sound.stdout.trim()], [0, ""]);
});

test("bpmnlint's own settings switch a rule", () => {
  const withDeadlocks = (level) => bpmnlint({ ...RECOMMENDED, rules: { "joinwise/deadlock": level } }, ORDER).stdout;
  assert.match(withDeadlocks("warn"), /ship\s+warning/);
  assert.doesNotMatch(withDeadlocks("off"), /deadlock/);
});

test("there is a rule for each kind, and all share one analysis of a document", async (t) => {
  const { rules } = require("bpmnlint-plugin-joinwise");
  assert.deepEqual(Object.keys(rules).map((name) => name.replaceAll("-", "_")), Object.keys(require("joinwise").kinds()));
  const [{ Linter }, NodeResolver] = [require("bpmnlint"), require("bpmnlint/lib/resolver/node-resolver")];
  const { rootElement } = await new (require("bpmn-moddle").BpmnModdle)().fromXML(ORDER);
  // Each analysis encodes the document for the module.
  const encode = t.mock.method(TextEncoder.prototype, "encode");
  const linter = new Linter({ config: { extends: "plugin:joinwise/all" }, resolver: new NodeResolver({ require }) });
  assert.equal((await linter.lint(rootElement))["joinwise/deadlock"].length, 1);
  assert.equal(encode.mock.calls.filter((call) => call.arguments[0].includes("<definitions")).length, 1);
});

test("bpmn-js-bpmnlint shows the finding in a modeller, until an edit mends the model", async (t) => {
  const NodeResolver = require("bpmnlint/lib/resolver/node-resolver");
  write("rules.js", await require("bpmnlint/lib/support/compile-config")(RECOMMENDED, new NodeResolver({ require })));
  write("index.html", '<div id="canvas" style="height: 600px"></div><script type="module" src="/main.js"></script>');
  write(
    "main.js",
    `import Modeler from "bpmn-js/lib/Modeler";
    import linting from "bpmn-js-bpmnlint";
    import bpmnlint from "./rules.js";
    window.modeler = new Modeler({ container: "#canvas", additionalModules: [linting], linting: { bpmnlint, active: true } });
    window.modeler.importXML(${JSON.stringify(ORDER)});`,
  );
  const site = { root: home, configFile: false, logLevel: "error", build: { minify: false } };
  await build(site);
  const [server, browser] = [await preview({ ...site, preview: { port: 0 } }), await launch()];
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  await page.goto(server.resolvedUrls.local[0]);
  const issue = page.locator('[data-container-id="ship"] .bjsl-issues');
  assert.match(await issue.textContent(), /'Ship' waits/);
  await page.evaluate(() => {
    const [registry, modeling] = ["elementRegistry", "modeling"].map((name) => window.modeler.get(name));
    modeling.removeElements(registry.filter(({ parent, type }) => parent && type !== "label" && type !== "bpmn:StartEvent"));
  });
  await page.locator(".bjsl-button-success").waitFor({ state: "attached" });
});
