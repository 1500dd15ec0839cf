import { join, posix } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { entriesOf, modulesOf, publishedPackages, ROOT } from "../scripts/workspace.mjs";

/** The source file behind each specifier that users can import. */
const sources = new Map(
  publishedPackages().flatMap(({ folder, manifest }) =>
    modulesOf(manifest).map((subpath) => [
      posix.join(manifest.name, subpath),
      Object.values(entriesOf({ folder, manifest: { exports: manifest.exports[subpath] } }))[0],
    ]),
  ),
);
const { config } = ts.readConfigFile(join(ROOT, "tsconfig.json"), ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, ROOT);
const program = ts.createProgram([...sources.values()], { ...options, noLib: true, types: [] });
const checker = program.getTypeChecker();

function exportsOf(specifier) {
  const module = checker.getSymbolAtLocation(program.getSourceFile(sources.get(specifier)));
  const namesOf = (symbols) => symbols.map(({ name }) => name).sort();
  const all = module ? namesOf(checker.getExportsOfModule(module)) : [];
  const values = module ? namesOf(checker.getTypeOfSymbol(module).getProperties()) : [];
  return { values, types: all.filter((name) => !values.includes(name)) };
}

test("the public exports change only on purpose", async () => {
  const sections = [...sources.keys()].sort().map((specifier) => {
    const { values, types } = exportsOf(specifier);
    return [specifier, ...values, ...types.map((name) => `type ${name}`)].join("\n  ");
  });
  await expect(`${sections.join("\n\n")}\n`).toMatchFileSnapshot("public-exports.txt");
});

test("the root of core has at most 40 values", () => {
  expect(exportsOf("@iii-ts/core").values.length).toBeLessThanOrEqual(40);
});

test("the root of core keeps every name that the manual has taught", () => {
  const { values, types } = exportsOf("@iii-ts/core");
  const taughtValues = `
    adapterSelection applyUpdateOps compareKeys consoleLogger deriveStateAdapter EngineBuilder JobPump liftTransport
    notApplied openMemoryQueue outcomeUnknown registerAdapter registerWorker settings wrapAdapter z`;
  const taughtTypes = `
    Change Engine JobMetadata JobStore JsonText Logger QueueAdapter QueueTransport StateAdapter WorkerDefinition`;
  expect(values).toEqual(expect.arrayContaining(taughtValues.trim().split(/\s+/)));
  expect(types).toEqual(expect.arrayContaining(taughtTypes.trim().split(/\s+/)));
});
