import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default typescript.config(
  { ignores: ["*/dist", "joinwise/generated", "*/rules"] },
  js.configs.recommended,
  { files: ["**/*.ts"], extends: [typescript.configs.strict] },
  { languageOptions: { globals: { ...globals.node, ...globals.browser } }, rules: { eqeqeq: "error", "prefer-const": "error" } },
);
