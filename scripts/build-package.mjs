// Builds the JavaScript of the package in the current folder. It reads no other package, so all build at once.
import { build } from "tsup";
import { entriesOf, manifestOf } from "./workspace.mjs";

await build({
  config: false,
  entry: entriesOf({ folder: ".", manifest: manifestOf(".") }),
  format: "esm",
  target: "node20",
  tsconfig: "../../tsconfig.base.json",
  loader: { ".lua": "text" },
  skipNodeModulesBundle: true,
  removeNodeProtocol: false,
  // Those belong to build-declarations.mjs, which may be running.
  clean: ["!**/*.d.ts"],
});
