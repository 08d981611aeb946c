import eslint from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  { ignores: ["*/dist/"] },
  eslint.configs.recommended,
  ...typescript.configs.strict,
  // The type checker knows each platform's globals in the sources, and the rest run only in Node.
  { rules: { "no-undef": "off" } },
];
