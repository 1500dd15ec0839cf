import { expect, test } from "vitest";
import { built, iii, project, startEngine } from "../../test-support/project.ts";

const selecting = (adapter) => `workers:\n  - name: iii-state\n    config:\n      adapter: ${adapter}\n`;

const wrapperNamed = (name) => `import { adapterSelection, registerAdapter, settings } from "${built("core")}";
  registerAdapter({
    kind: "state",
    name: "${name}",
    schema: settings({ inner_adapter: adapterSelection }),
    create: (engine, config) => engine.openAdapter("state", config.inner_adapter),
  });`;

function installed(name, source) {
  return {
    [`node_modules/${name}/package.json`]: JSON.stringify({ name, type: "module", exports: { import: "./main.js" } }),
    [`node_modules/${name}/main.js`]: source,
  };
}

test("short names, package names and imports all resolve from the config's folder", async () => {
  const wrap = (inner, name) => ({ name, config: { inner_adapter: inner } });
  const adapter = ["my::Local", "my::Packaged", "@acme/iii-adapter-bar", "foo"].reduce(wrap, "in_memory");
  const folder = project({
    ...installed("iii-adapter-foo", wrapperNamed("foo")),
    ...installed("@acme/iii-adapter-bar", wrapperNamed("bar")),
    ...installed("anything", wrapperNamed("my::Packaged")),
    "local #1.mjs": wrapperNamed("my::Local"),
    "a.yaml": `imports: [anything, "./local #1.mjs"]\n${selecting(JSON.stringify(adapter))}`,
  });
  await iii(["--config", `${folder}/a.yaml`]).prints("State: foo adapter");
});

test("the project's copy of a package wins over the CLI's", async () => {
  const files = { ...installed("@iii-ts/adapter-file", wrapperNamed("file")) };
  files["config.yaml"] = selecting("{ name: file, config: { inner_adapter: memory } }");
  await (await startEngine({ cwd: project(files) })).prints(/State: file adapter.*Nothing survives/);
});

test.each([
  ["a missing adapter", selecting("foo"), {}, /:4: .*Available: file, .*npm install iii-adapter-foo$/],
  ["a missing scoped adapter", selecting('"@acme/iii-adapter-foo"'), {}, /npm install @acme\/iii-adapter-foo$/],
  ["a missing import", "imports: [some-package/register]", {}, /:1: imports\[0\]: .*npm install some-package$/],
  ["a missing file", "imports: [./gone.js]", {}, /There is no file .*gone\.js/],
  [
    "a package that throws",
    selecting("foo"),
    installed("iii-adapter-foo", "null.x"),
    /iii-adapter-foo failed to load: TypeError/,
  ],
  [
    "a package without its dependency",
    selecting("foo"),
    installed("iii-adapter-foo", 'import "its-driver";'),
    /failed to load: .*'its-driver'/,
  ],
  [
    "a package without its main file",
    selecting("foo"),
    { "node_modules/iii-adapter-foo/package.json": "{}" },
    /failed to load/,
  ],
  [
    "a package that registers another name",
    selecting("foo"),
    installed("iii-adapter-foo", wrapperNamed("other")),
    /no state adapter named "foo".*other/,
  ],
  [
    "a name registered twice",
    "imports: [one, two]",
    { ...installed("one", wrapperNamed("x")), ...installed("two", wrapperNamed("x")) },
    /both .*one.* and .*two/,
  ],
])("%s is explained in one line", async (_, config, files, message) => {
  const { code, stderr } = await iii([], { cwd: project({ ...files, "config.yaml": config }) }).ended;
  expect(stderr.trimEnd().split("\n")).toEqual([expect.stringMatching(message)]);
  expect(code).toBe(1);
});
