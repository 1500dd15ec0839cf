import { expect, test } from "vitest";
import { integer, parseConfig, settings } from "./schema.ts";

const block = settings({ port: integer(0).default(1) });

test("a known key with no value counts as absent", () => {
  expect(parseConfig(block, { port: null })).toEqual({ port: 1 });
});

test("an unknown key is refused even with no value", () => {
  expect(() => parseConfig(block, { "port:2": null })).toThrow("Unknown key. Allowed keys: port.");
});
