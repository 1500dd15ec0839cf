import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import manifest from "../../package.json";

test("from a checkout, the CLI can import every adapter and worker", () => {
  const selectable = readdirSync(new URL("../../..", import.meta.url))
    .filter((name) => /^adapter-(?!testkit|kit)|worker/.test(name))
    .map((name) => `@iii-ts/${name}`);
  const linked = Object.keys({
    ...manifest.dependencies,
    ...manifest.optionalDependencies,
    ...manifest.devDependencies,
  });
  expect(linked).toEqual(expect.arrayContaining(selectable));
});

test("installing the CLI brings only the local adapters", () => {
  const installed = Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies });
  expect(installed.filter((name) => name.includes("adapter-"))).toEqual([
    "@iii-ts/adapter-memory",
    "@iii-ts/adapter-file",
  ]);
});
