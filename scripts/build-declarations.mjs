// Writes every package's declarations from one run of the compiler, whose start would otherwise dominate each build.
// Checking the types is left to `npm run typecheck`.
import { rmSync } from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import { rollup } from "rollup";
import { dts } from "rollup-plugin-dts";
import ts from "typescript";
import { entriesOf, packagesIn, ROOT } from "./workspace.mjs";

const STAGING = join(ROOT, ".turbo", "declarations");

function emit(sources) {
  const { config } = ts.readConfigFile(join(ROOT, "tsconfig.json"), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, ROOT, {
    noEmit: false,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
    rootDir: ROOT,
    outDir: STAGING,
  });
  const { diagnostics } = ts.createProgram(sources, options).emit();
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
}

/** Keeps only what the entries export, so that users need no types of a package's inner libraries. */
async function roll(workspacePackage) {
  const dir = join(workspacePackage.folder, "dist");
  const staged = (source) => join(STAGING, relative(ROOT, source)).replace(/\.ts$/, ".d.ts");
  const entries = Object.entries(entriesOf(workspacePackage));
  const bundle = await rollup({
    input: Object.fromEntries(entries.map(([name, source]) => [name, staged(source)])),
    external: (specifier) => !specifier.startsWith(".") && !isAbsolute(specifier),
    plugins: [dts()],
    logLevel: "silent",
  });
  for (const stale of ts.sys.readDirectory(dir, [".d.ts"])) rmSync(stale);
  await bundle.write({ dir, entryFileNames: "[name].d.ts", chunkFileNames: "shared-[hash].d.ts" });
}

const packages = packagesIn("packages", "examples").filter((found) => Object.keys(entriesOf(found)).length > 0);
rmSync(STAGING, { recursive: true, force: true });
emit(packages.flatMap((found) => Object.values(entriesOf(found))));
for (const found of packages) await roll(found);
