import { readdirSync } from "node:fs";
import { z } from "@iii-ts/core";
import { parseConfig, registeredAdapters, registeredWorkers } from "@iii-ts/core/worker";
import { expect, test } from "vitest";
import { topLevel } from "../config/outline.ts";

const packages = readdirSync(new URL("../../../", import.meta.url));
for (const name of packages.filter((each) => /^adapter-(?!testkit)|worker/.test(each)))
  await import(`../../../${name}/src/index.ts`);

const WRONG = [-1, 0, 0.5, 1e30, "", "?", "x".repeat(9000), true, [], [0], [""], {}, { a: 0 }];

/** Configs that each hold one wrong value, at every place that the schema has. */
function* wrongConfigs({ properties = {}, additionalProperties, items, anyOf = [] }) {
  yield* WRONG;
  const keys = Object.entries({ ...properties, ...(additionalProperties && { any: additionalProperties }) });
  for (const [name, key] of keys) for (const value of wrongConfigs(key)) yield { [name]: value };
  if (items) for (const value of wrongConfigs(items)) yield [value];
  for (const form of anyOf) yield* wrongConfigs(form);
}

test("every refusal of a setting says what is allowed", () => {
  const definitions = [...registeredWorkers(), ...registeredAdapters("state"), ...registeredAdapters("queue")];
  const messages = new Set();
  for (const schema of [topLevel, ...definitions.flatMap((definition) => definition.schema ?? [])]) {
    for (const config of wrongConfigs(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }))) {
      try {
        parseConfig(schema, config);
      } catch (error) {
        expect(error.name, error.message).toBe("ConfigError");
        messages.add(error.message);
      }
    }
  }
  expect(messages.size).toBeGreaterThan(100);
  expect([...messages].filter((message) => /Invalid|Too (big|small)|Expected any/.test(message))).toEqual([]);
});
