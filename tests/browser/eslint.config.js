import js from "@eslint/js";
import globals from "globals";

// The patterns are relative to the project's root, where `npm run lint` starts eslint.
export default [
  js.configs.recommended,
  {
    files: ["crates/report/assets/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Labels must stay text.",
        })),
      ],
    },
  },
  {
    files: ["tests/browser/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
