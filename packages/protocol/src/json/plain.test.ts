import fc from "fast-check";
import { expect, test } from "vitest";
import { isPlainJson } from "./plain.ts";

const json = fc.json({ maxDepth: 3, stringUnit: "binary" }).filter((text) => text.length <= 4096);
const hasUsualNumbers = (text) => !/\de|\d{17}/.test(text);

test("recognises what JSON.stringify makes of a small value", () => {
  fc.assert(
    fc.property(json.filter(hasUsualNumbers), (text) => void expect(isPlainJson(text), text).toBe(true)),
    { seed: 1, numRuns: 500 },
  );
});

test.each(["1e999", "9".repeat(400), "1.0", "-0", "-0.0", "[-0]"])("leaves the number %s to the parser", (text) => {
  expect(isPlainJson(text)).toBe(false);
});

test("recognises no damaged text that JSON.parse refuses", () => {
  const piece = fc.constantFrom("", ...'{}[],:"\\-+.0eu \n\0');
  const damaged = fc
    .tuple(json, fc.nat(), fc.nat(2), piece)
    .map(
      ([text, at, cut, put]) =>
        text.slice(0, at % (text.length + 1)) + put + text.slice((at % (text.length + 1)) + cut),
    );
  const texts = [
    ...fc.sample(damaged, { seed: 1, numRuns: 5000 }),
    "",
    "[1,]",
    '{"a":1,}',
    "[,]",
    "01",
    "1\n",
    '1,"a":2',
  ];
  const recognised = texts.filter(isPlainJson);
  expect(recognised.length).toBeLessThan(texts.length / 2);
  for (const text of recognised) expect(() => JSON.parse(text), text).not.toThrow();
});
