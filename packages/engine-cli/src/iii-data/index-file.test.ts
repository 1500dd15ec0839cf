import { join } from "node:path";
import { expect, test } from "vitest";
import { indexBytes } from "../../../../test-support/iii-data.ts";
import { project } from "../../test-support/project.ts";
import { indexNameOf, withIndexFile } from "./index-file.ts";

function membersOf(bytes) {
  const path = join(project({ "a.bin": bytes }), "a.bin");
  return withIndexFile(path, (file) => Array.from(file.json.members(), ([name, value]) => [name, value.text]));
}

test("both of iii's forms are read", () => {
  expect(membersOf(Buffer.from("7b2261223a317dff", "hex"))).toEqual([["a", "1"]]);
  expect(membersOf(Buffer.from("7b226b223a226869227d00008a000000f4ffffff", "hex"))).toEqual([["k", '"hi"']]);
  expect(membersOf(indexBytes("{}"))).toEqual([]);
});

test("each value keeps its text, wherever a read ends", () => {
  const tricky = ['{"2":[],"1":{"a":"}"}}', "18446744073709551615", '"\\\\"', '"\\",:[é😀"', "1.0"];
  const members = Array.from({ length: 40_000 }, (_, index) => [`${40_000 - index}"`, tricky[index % tricky.length]]);
  members.push(["large", JSON.stringify("\\".repeat(300_001))]);
  const text = `{${members.map(([name, value]) => `${JSON.stringify(name)}:${value}`)}}`;
  expect(JSON.stringify(membersOf(indexBytes(text))) === JSON.stringify(members)).toBe(true);
});

test.each([
  ["empty", Buffer.alloc(0)],
  ["cut", indexBytes('{"key":"value"}').subarray(0, 20)],
  ["bare JSON", Buffer.from('{"key":"value"}')],
  ["unclosed", indexBytes('{"key":["value"}')],
  ["a list", indexBytes('["key","value"]')],
  ["followed by more", indexBytes('{"a":1}{"b":2}')],
])("a file that is %s is refused", (_, bytes) => {
  expect(() => membersOf(bytes)).toThrow(/cut short|shape|follows/);
});

test("only iii's own file names are indexes", () => {
  const names = ["a%3Ab%20%C3%A9.bin", ".bin", "a.bin.tmp", "._a.bin", "state.sqlite"];
  expect(names.map(indexNameOf)).toEqual(["a:b é", "", undefined, undefined, undefined]);
});
