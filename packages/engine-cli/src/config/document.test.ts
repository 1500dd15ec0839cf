// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is the config's own syntax for variables.
import fc from "fast-check";
import { expect, test } from "vitest";
import { ConfigDocument } from "./document.ts";

function read(text, env = {}) {
  const document = new ConfigDocument("c.yaml", text, env);
  if (document.faults.length > 0) throw document.faults[0];
  return document;
}

test.each([
  ["a: ${N:3111}", {}, 3111],
  ["a: ${N:3111}", { N: "80" }, 80],
  ["a: ${N:-1}", {}, -1],
  ["a: ${N:1}000", {}, 1000],
  ['a: "${N:3111}"', {}, "3111"],
  ["a: ${B}", { B: "false" }, false],
  ["a: ${N}", { N: "007" }, "007"],
  ["a: ${N}", { N: "12345678901234567891" }, "12345678901234567891"],
  ["a: ${E:fallback}", { E: "" }, null],
  ["a: ${E:}", {}, null],
  ["a: ${U:redis://h:1,g:2}", {}, "redis://h:1,g:2"],
  ['a: ${U:"quoted"}', {}, "quoted"],
  ["a: ${L:[x, y]}", {}, ["x", "y"]],
  ["a: ${L:[x, y]}", { L: "[z]" }, "[z]"],
  ["a: { h: ${H:::1}, p: ${P:1}, l: [${P:1}] }", {}, { h: "::1", p: 1, l: ["1"] }],
  ["a: { token: ${T} }", { T: "1234" }, { token: "1234" }],
  ["a:\n  ${K:q}: 1", {}, { q: 1 }],
  ["# ${UNSET}\na: 1 # ${UNSET}", {}, 1],
  ["a: ${A}", { A: "${B}" }, "${B}"],
  ["b: &b { x: ${N:1} }\na: { <<: *b, y: 2 }", {}, { x: 1, y: 2 }],
])("%j with %j", (text, env, value) => {
  expect(read(text, env).value.a).toEqual(value);
});

test("a variable's text arrives unchanged, wherever it stands", () => {
  const text = "a: ${V}\nb: \"${V}\"\nc: '${V}'\nd: { e: ${V} }\nf: |-\n  ${V}\n";
  const unit = fc.constantFrom("#", " #", ": ", '"', "'", "\n", "\\", "}", ",", "*", "$&", " ", "x");
  const arrives = fc.property(fc.string({ unit, minLength: 1 }), (V) => {
    expect(read(text, { V }).value).toEqual({ a: V, b: V, c: V, d: { e: V }, f: V });
  });
  fc.assert(arrives, { seed: 1, numRuns: 100 });
});

test.each(["\n", "\r\n", "\r"])("lines ending in %j are counted as written", (ending) => {
  const document = read(["a: ${V}", "list:", "  - x: 1", "    y: 2"].join(ending), { V: "1\n2\n3" });
  expect(document.failure(["list", 0, "y"], "Bad.").message).toBe("c.yaml:4: list[0].y: Bad.");
  expect(document.failure(["list", 0, "absent"], "Bad.").message).toBe("c.yaml:3: list[0].absent: Bad.");
});

test.each([
  ["token: ${UNSET}", /token: The environment variable UNSET is not set/],
  ["token: ${A:-hunter2}", /not a shell's/],
  ["token: ${A:${B:hunter2}}", /cannot be nested/],
  ["token: ${A:hunter2", /is written \$\{NAME\}/],
  ["token: *hunter2", /anchor/],
  ["token: !hunter2", /tag/],
  ["token: |hunter2", /Invalid YAML/],
  ["token: @hunter2", /put it in quotes/],
  ['token: "\\hunter2"', /single quotes/],
  ["token: hunter2: x", /put quotes around/],
  ["first: hunter2", /appears twice/],
  ["\ttoken: hunter2", /tabs/],
])("%j is refused without showing its value", (line, problem) => {
  const attempt = () => read(`first:\n${line}`);
  expect(attempt).toThrow(problem);
  expect(attempt).toThrow(/^c\.yaml:2: (?!.*hunter2)/s);
});
