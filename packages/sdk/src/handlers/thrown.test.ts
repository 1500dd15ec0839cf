import { expect, test } from "vitest";
import { reservePort } from "../../../../test-support/ports.ts";
import { testEngine } from "../../../../test-support/test-engine.ts";
import { NoRetryError, RetryAfterError, TriggerAction } from "../index.ts";

async function failureOf(thrown) {
  const { iii, call } = await testEngine();
  iii.registerFunction("f", () => Promise.reject(thrown));
  return call("f").catch((error) => error);
}

const coded = (message, code) => Object.assign(new Error(message), { code });

test.each(["a worker", "the engine"])(
  "a failed fetch in %s shows its cause to the caller and the log",
  async (host) => {
    const { iii, engine, call, settle, warnings } = await testEngine({ patienceMs: 60_000 });
    const address = `127.0.0.1:${await reservePort()}`;
    (host === "a worker" ? iii : engine).registerFunction("f", () => fetch(`http://${address}`));
    iii.registerFunction("outer", () => call("f"));
    const message = `fetch failed (TypeError); caused by: connect ECONNREFUSED ${address}`;
    await expect(call("f")).rejects.toMatchObject({
      message: `invocation_failed: ${message}`,
      cause: { name: "TypeError", message: "fetch failed", cause: { code: "ECONNREFUSED" } },
    });
    await expect(call("outer")).rejects.toThrow(/^(invocation_failed: ){2}fetch failed[^;]*;[^;]*$/);
    await iii.trigger({ function_id: "f", action: TriggerAction.Void() });
    await settle();
    await expect.poll(() => warnings).toMatchObject([{ error: message }]);
  },
);

test.each(
  [
    ["an error alone keeps its message", new RangeError("Too far"), "Too far"],
    ["an empty message", new RangeError(), "RangeError"],
    ["a code and no message", coded("", "E_GONE"), "Error (E_GONE)"],
    ["a cause with a numeric code", new Error("a", { cause: coded("b", 11000) }), "a; caused by: b (11000)"],
    ["a cause that is quoted already", new Error("a: b", { cause: new Error("b") }), "a: b"],
    ["a cause that is no error", new Error("a", { cause: { status: 503 } }), "a; caused by: { status: 503 }"],
    [
      "gathered errors",
      Object.assign(new AggregateError([new Error("a"), new Error("b")]), { code: "E_ALL" }),
      "AggregateError (E_ALL); caused by: a; caused by: b",
    ],
    ["a text", "no", "no"],
    ["an empty text", "", "''"],
    ["nothing", undefined, "undefined"],
    ["an object without a prototype", Object.create(null), "[Object: null prototype] {}"],
    [
      "a getter that throws",
      new Proxy({}, { get: () => JSON.parse("") }),
      "The function threw a value that throws when it is read.",
    ],
  ].map(([name, thrown, message]) => [name, () => thrown, message]),
)("what is thrown is described: %s", async (_name, thrown, message) => {
  expect((await failureOf(thrown())).message).toBe(`invocation_failed: ${message}`);
});

test("a cycle of causes is told once, and a long chain is cut", async () => {
  const cyclic = new Error("a", { cause: new Error("b") });
  Object.assign(cyclic.cause, { cause: cyclic });
  expect((await failureOf(cyclic)).message).toBe("invocation_failed: a; caused by: b");

  let long;
  for (let depth = 20_000; depth > 0; depth--)
    long = { message: `<${depth}>`.padEnd(depth < 20 ? 1e6 : 0), cause: long };
  const { message } = await failureOf(long);
  expect([message.length < 16_000, message.includes("<10>"), message.includes("<11>")]).toEqual([true, true, false]);
});

test.each([
  ["NoRetryError", () => new NoRetryError("declined"), [0]],
  ["a bare NO_RETRY with a cause", () => new TypeError("NO_RETRY", { cause: "declined" }), [0]],
  ["RetryAfterError", () => new RetryAfterError(60_000, "busy"), [0, 60_000, 120_000]],
  ["a mention of NO_RETRY", () => new Error("The gateway said NO_RETRY: maybe"), [0, 1000, 3000]],
])("a job that lets %s through from two calls down runs at the right times", async (_name, error, expected) => {
  const { iii, call, enqueue, clock } = await testEngine({ now: 0 });
  const times = [];
  iii.registerFunction("inner", () => Promise.reject(error()));
  iii.registerFunction("middle", () => call("inner"));
  iii.registerFunction("job", () => times.push(clock.now()) && call("middle"));
  await enqueue("q", "job");
  await clock.advance("1h");
  expect(times).toEqual(expected);
});
