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

/** Each `./dist/x.js` that a manifest exports is built from `src/x.ts`. Maps every such `x` to that source. */
export function entriesOf({ folder, manifest }) {
  const names = JSON.stringify(manifest.exports ?? {}).matchAll(/"\.\/dist\/([^"]+)\.js"/g);
  return Object.fromEntries([...names].map(([, name]) => [name, join(folder, "src", `${name}.ts`)]));
}
