import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { rawJson, toJsonText, toValue } from "../json/raw.ts";
import { decodeFrame, decodeWorkerFrame, encodeInvocation } from "./frames.ts";

const callWith = (payload, action?) =>
  encodeInvocation({ invocation_id: "id-1", function_id: "orders::ship", action, data: rawJson(payload) });

test.each([undefined, { type: "enqueue", queue: "mail" }])("a plain payload is left as text, with %j", (action) => {
  const { fields } = decodeWorkerFrame(callWith('{"2":"é","1":[9007199254740993]}', action));
  expect(fields).toMatchObject({ type: "invokefunction", invocation_id: "id-1", function_id: "orders::ship", action });
  expect(toJsonText(fields.data)).toBe('{"2":"é","1":[9007199254740993]}');
});

test("the engine reads any call, whole or damaged, as the full parser does", () => {
  const action = fc.constantFrom(undefined, { type: "void" }, { type: "enqueue", queue: "q" });
  const odd = fc.constantFrom("1e999", "-0", "1.0", "9".repeat(400), '1,"function_id":"other"', '1},{"a":2', "");
  const call = fc.tuple(fc.oneof(fc.json({ maxDepth: 5 }), odd), action).map((parts) => callWith(...parts));
  const piece = fc.constantFrom("", ...'{}[],:"\\-.0e \n');
  const damaged = fc
    .tuple(call, fc.nat(200), fc.nat(2), piece)
    .map(([text, at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut));
  const property = fc.property(fc.oneof(call, damaged), (text) => {
    const { fields, problem } = decodeWorkerFrame(text);
    const full = decodeFrame(text);
    expect(problem).toEqual(full.problem);
    expect({ ...fields, data: toValue(fields.data) }).toEqual(full.fields);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

function heapBytes() {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  return process.memoryUsage().heapUsed;
}

test("the ids of a running call do not keep its payload", () => {
  const before = heapBytes();
  const kept = Array.from({ length: 10_000 }, (_, n) => {
    const call = { invocation_id: `the-id-of-call-${n}`, function_id: "orders::ship-now", data: "x".repeat(3900) };
    return { ...decodeWorkerFrame(encodeInvocation(call)).fields, data: undefined };
  });
  expect(heapBytes() - before).toBeLessThan(20_000_000);
  expect(kept[9].invocation_id).toBe("the-id-of-call-9");
});

test("a payload that is kept does not keep the message that its frame came in", () => {
  const before = heapBytes();
  const kept = Array.from({ length: 100 }, (_, n) => {
    const [frame] = `${callWith(`"the payload of call ${n}"`)}\n${"x".repeat(1_000_000)}`.split("\n");
    return decodeWorkerFrame(frame).fields;
  });
  expect(heapBytes() - before).toBeLessThan(20_000_000);
  expect(toValue(kept[99].data)).toBe("the payload of call 99");
});
