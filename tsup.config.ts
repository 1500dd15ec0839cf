import { readFileSync } from "node:fs";
import { defineConfig } from "tsup";

// Shared by every package: each `./dist/x.js` that its manifest exports is built from `src/x.ts`.
const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const names = JSON.stringify(manifest.exports).matchAll(/"\.\/dist\/([^"]+)\.js"/g);

export default defineConfig({
  entry: Object.fromEntries([...names].map(([, name]) => [name, `src/${name}.ts`])),
  format: "esm",
  target: "node20",
  tsconfig: "../../tsconfig.base.json",
  loader: { ".lua": "text" },

  clean: ["!**/*.d.ts"],
});
