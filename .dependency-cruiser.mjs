// The direction of imports, which `npm run lint` enforces. Imports of types count too.
import { relative } from "node:path";
import { entriesOf, publishedPackages, ROOT } from "./scripts/workspace.mjs";

const WORKER = "[^/]+-worker|worker-manager";
/** The two kits are libraries for the authors of adapters. */
const ADAPTER = "adapter-(?!kit/|testkit/)[^/]+";

/** From the bottom up. A package that no pattern names is a library. */
const BELOW_CORE = "protocol|queue-rules";
const PLUG_IN = `${WORKER}|${ADAPTER}`;
const HOST = "engine-cli|testing";

const inside = (packages) => `^packages/(?:${packages})/`;
const ENTRIES = publishedPackages().flatMap((found) =>
  Object.values(entriesOf(found)).map((path) => relative(ROOT, path).replaceAll("\\", "/")),
);
const TEST = "\\.test(-d)?\\.ts$|/test-support/|/test-rig\\.ts$";

function forbid(name, comment, from, to, more) {
  return { name, comment, severity: "error", from, to, ...more };
}

/** Source in `packages` imports from no package but itself and `allowed`. */
function importsOnly(name, packages, allowed) {
  const from = { path: `^packages/(${packages})/` };
  return forbid(name, `It may import only ${allowed}.`, from, { path: "^packages/", pathNot: inside(`$1|${allowed}`) });
}

export default {
  forbidden: [
    importsOnly("protocol-is-lowest", BELOW_CORE, "protocol"),
    importsOnly("sdk-needs-no-engine", "sdk", "protocol"),
    importsOnly("core-knows-nothing-above-it", "core", BELOW_CORE),
    importsOnly("adapters-know-no-worker", "adapter-[^/]+", `${BELOW_CORE}|core|adapter-kit|sdk`),
    forbid(
      "adapters-use-their-own-entry",
      "An adapter imports core/adapter, not core/worker.",
      { path: inside("adapter-[^/]+") },
      { path: "^packages/core/src/worker\\.ts$" },
    ),
    forbid(
      "only-hosts-name-workers-and-adapters",
      "Workers meet through services, and reach a backend through the registry.",
      { path: "^packages/([^/]+)/", pathNot: inside(HOST) },
      { path: inside(`${PLUG_IN}|${HOST}`), pathNot: inside("$1") },
    ),
    forbid(
      "only-entries-are-public",
      "Import another package through an entry in its manifest.",
      { path: "^packages/([^/]+)/" },
      { path: "^packages/", pathNot: [inside("$1"), ...ENTRIES] },
    ),
    forbid(
      "no-path-into-another-package",
      "Import another package by its name.",
      { path: "^packages/([^/]+)/" },
      { pathNot: inside("$1"), dependencyTypes: ["local"], dependencyTypesNot: ["aliased"] },
    ),
    forbid("no-unknown-module", "A path that is no entry of its package is unknown.", {}, { couldNotResolve: true }),
    forbid(
      "no-cycle-of-files-across-folders",
      "Files that need each other belong in one folder.",
      { path: "^(.+)/[^/]+$" },
      { circular: true, pathNot: "^$1/[^/]+$" },
    ),
    forbid(
      "no-cycle-of-folders",
      "Of two folders, only one may import the other.",
      { path: "^packages/" },
      { circular: true },
      { scope: "folder" },
    ),
  ],
  options: {
    exclude: `${TEST}|node_modules`,
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default", "types"] },
  },
};
