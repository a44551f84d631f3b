import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

export default defineConfig([
  // Generated files, and the untyped files that tsconfig.json also excludes.
  globalIgnores(["dist", "measure.js", "server.js", "page/main.js", "test/driver.js", "test/site.test.js"]),
  js.configs.recommended,
  { files: ["page/**"], languageOptions: { globals: globals.browser } },
  // Tests pass callbacks to the page, where the driver defines `told`.
  { files: ["test/**"], languageOptions: { globals: { ...globals.node, ...globals.browser, told: "readonly" } } },
]);
