import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

export function manifestOf(folder) {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

/** The packages that lie directly in these folders of the checkout. */
export function packagesIn(...parents) {
  return parents
    .map((parent) => join(ROOT, parent))
    .filter((parent) => existsSync(parent))
    .flatMap((parent) => readdirSync(parent).map((name) => join(parent, name)))
    .filter((folder) => existsSync(join(folder, "package.json")))
    .map((folder) => ({ folder, manifest: manifestOf(folder) }));
}

export function publishedPackages() {
  return packagesIn("packages").filter(({ manifest }) => !manifest.private);
}

/** The published packages with these names, and those that npm would install with them. */
export function packagesNeededBy(names) {
  const published = new Map(publishedPackages().map((found) => [found.manifest.name, found]));
  const needed = new Set(names);
  for (const name of needed) {
    if (!published.has(name))
      throw new Error(`There is no package ${name}. There are: ${[...published.keys()].join(", ")}`);
    const { dependencies, optionalDependencies, peerDependencies } = published.get(name).manifest;
    for (const other of Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies })) {
      if (published.has(other)) needed.add(other);
    }
  }
  return [...needed].map((name) => published.get(name));
}

/** Each `./dist/x.js` that a manifest exports is built from `src/x.ts`. Maps every such `x` to that source. */
export function entriesOf({ folder, manifest }) {
  const names = JSON.stringify(manifest.exports ?? {}).matchAll(/"\.\/dist\/([^"]+)\.js"/g);
  return Object.fromEntries([...names].map(([, name]) => [name, join(folder, "src", `${name}.ts`)]));
}

/** The subpaths that a manifest exports as code, such as `.` and `./state`. */
export function modulesOf({ exports }) {
  return Object.keys(exports).filter((subpath) => exports[subpath].types);
}
