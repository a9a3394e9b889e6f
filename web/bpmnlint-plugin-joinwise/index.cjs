// One rule for each kind of finding, named as the kind is but with hyphens.

const { kinds } = require("joinwise");

/** The kinds that make a model unsound. */
const FAULTS = ["deadlock", "livelock", "improper-completion", "unbounded", "dead-transition", "lack-of-synchronization", "not-workflow-net"];
/** The kinds that say something of a model that may well be right. */
const REMARKS = ["termination", "structure"];

const names = Object.keys(kinds()).map((kind) => kind.replaceAll("_", "-"));

/** @type {(value: (name: string) => string) => Record<string, string>} */
const forEachRule = (value) => Object.fromEntries(names.map((name) => [name, value(name)]));

module.exports = {
  rules: forEachRule((name) => `./rules/${name}.js`),
  configs: {
    recommended: { rules: forEachRule((name) => (FAULTS.includes(name) ? "error" : REMARKS.includes(name) ? "off" : "warn")) },
    all: { rules: forEachRule(() => "error") },
  },
};
