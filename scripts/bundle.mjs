// npm installs only the root of a git repository, so the root's `dist` is made to hold every package.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, posix, sep } from "node:path";
import { build, pnpm } from "./commands.mjs";
import { modulesOf, publishedPackages, ROOT } from "./workspace.mjs";

const SOURCE = join(ROOT, "packages", "bundle");
const TARGET = join(ROOT, "dist");
const LOCKFILE = join(ROOT, "pnpm-lock.yaml");

/** Leaves out a package that has to share a library with the user's project, as the testkit shares Vitest. */
function bundledPackages() {
  return publishedPackages().filter(({ manifest: { peerDependencies = {}, peerDependenciesMeta = {} } }) =>
    Object.keys(peerDependencies).every((name) => name.startsWith("@iii-ts/") || peerDependenciesMeta[name]?.optional),
  );
}

/** What the root exports: the SDK at the top, and each other package under its folder's name. */
export function bundleExports() {
  // The subpath `protocol` is the SDK's. That package is reached as `core/protocol`.
  const exported = bundledPackages().filter(({ manifest }) => manifest.name !== "@iii-ts/protocol");
  return exported.flatMap(({ folder, manifest }) => {
    const prefix = manifest.name === "@iii-ts/sdk" ? "" : basename(folder);
    return modulesOf(manifest).map((subpath) => ({
      subpath: posix.join(prefix, subpath),
      specifier: posix.join(manifest.name, subpath),
    }));
  });
}

function write(name, text) {
  const path = join(SOURCE, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${text}\n`);
}

function writePrivatePackage() {
  const dependencies = Object.fromEntries(bundledPackages().map(({ manifest }) => [manifest.name, "workspace:*"]));
  write("package.json", JSON.stringify({ name: "bundle", private: true, type: "module", dependencies }));
  write("bin.js", '#!/usr/bin/env node\nimport "./node_modules/@iii-ts/engine-cli/bin.js";');
  for (const { subpath, specifier } of bundleExports()) {
    const name = join("exports", subpath === "." ? "index" : subpath);
    for (const extension of [".js", ".d.ts"]) write(name + extension, `export * from "${specifier}";`);
  }
}

/** Source maps and the makings of SQLite's binary are much of what npm would pack, file by file. */
function dropUnusedFiles() {
  const unused = /\.[cm]?[jt]s\.map$|better-sqlite3\/(deps|src|build\/Release\/(obj|obj\.target|sqlite3\.a))$/;
  for (const path of readdirSync(TARGET, { recursive: true })) {
    if (unused.test(path.replaceAll(sep, "/"))) rmSync(join(TARGET, path), { recursive: true, force: true });
  }
}

/** Users pack these copies with npm, which does not know pnpm's `workspace:` ranges. All packages share one version. */
function replaceWorkspaceRanges() {
  for (const { manifest } of bundledPackages()) {
    const path = join(TARGET, "node_modules", manifest.name, "package.json");
    writeFileSync(path, readFileSync(path, "utf8").replaceAll('"workspace:^"', `"^${manifest.version}"`));
  }
}

/** Deploys a short-lived workspace package that depends on the others, at the versions that the lockfile pins. */
export function writeBundle() {
  const lockfile = readFileSync(LOCKFILE);
  rmSync(TARGET, { recursive: true, force: true });
  try {
    writePrivatePackage();
    pnpm("install", "--no-frozen-lockfile");
    build();
    // npm packs neither symbolic links nor hard ones.
    const plainFiles = ["--config.node-linker=hoisted", "--config.package-import-method=copy"];
    pnpm("--filter", "bundle", "deploy", "--prod", ...plainFiles, TARGET);
    dropUnusedFiles();
    replaceWorkspaceRanges();
  } finally {
    rmSync(SOURCE, { recursive: true, force: true });
    writeFileSync(LOCKFILE, lockfile);
  }
}
