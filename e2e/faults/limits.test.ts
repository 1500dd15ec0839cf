import { once } from "node:events";
import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { connect, connectRaw } from "../support/clients.ts";
import { engineForSuite } from "../support/processes.ts";
import { atOnce, range, uniqueName } from "../support/steps.ts";

// Every limit, at its edge and just past it, on an engine whose heap could hold only a few of the largest messages.
const engine = engineForSuite(() => ({ nodeArgs: ["--max-old-space-size=256"] }));

const MIB = 1024 * 1024;
const textOf = (jsonBytes) => "x".repeat(jsonBytes - 2);
const nested = (levels) => "[".repeat(levels) + "]".repeat(levels);
const refusal = (call) =>
  call.then(
    () => "accepted",
    ({ code, reason }) => reason ?? code,
  );

test("a value or a payload: 8 MiB, also after an update, with two in one event", async () => {
  const { set, get, update, enqueue, publish, listen, record } = connect(engine);
  const scope = uniqueName();
  const [events, jobs] = [listen("state", uniqueName(), { scope }), record(scope)];
  const [largest, over] = [textOf(8 * MIB), textOf(8 * MIB + 1)];
  await Promise.all([set(scope, "k", largest), set(scope, "k", largest), enqueue("q", scope, largest)]);
  const tries = [
    set(scope, "k", over),
    update(scope, "k", [{ type: "append", value: "x" }]),
    enqueue("q", scope, over),
    publish("t", over),
  ];
  expect(await Promise.all(tries.map(refusal))).toEqual(Array(4).fill("VALUE_TOO_LARGE"));
  await expect.poll(() => events.length + jobs.length).toBe(3);
  expect(
    [events[1].old_value, events[1].new_value, jobs[0], await get(scope, "k")].map((text) => text === largest),
  ).toEqual(Array(4).fill(true));
});

test("a message: 32 MiB in either direction, and only twice that closes the socket", async () => {
  const id = uniqueName();
  const [caller, worker] = [await connectRaw(engine), await connectRaw(engine)];
  worker.send({ type: "registerfunction", id });
  await worker.call("state::get", '{"scope":"","key":""}');
  const large = `"${textOf(32 * MIB - 1000)}"`;
  const [reply, request] = await Promise.all([caller.call(id, large), worker.serve(id, { result: textOf(33 * MIB) })]);
  expect([request.includes(large), reply]).toEqual([true, expect.stringMatching(/MESSAGE_TOO_LARGE.*33554432/)]);
  expect(await caller.call(id, `"${textOf(63 * MIB)}"`)).toMatch(/MESSAGE_TOO_LARGE/);
  expect(await caller.call("state::set", '{"scope":"s","key":"k","value":1}')).toMatch(/new_value/);

  const socket = new WebSocket(engine.url).on("error", () => {});
  await once(socket, "open");
  socket.send("x".repeat(64 * MIB + 1));
  expect((await once(socket, "close"))[0]).toBeOneOf([1006, 1009]);
});

test("a list stops at the message limit, and large reads and writes in bulk wait their turn", async () => {
  const { set, get, call, update, registered } = connect(engine, { invocationTimeoutMs: 120_000 });
  const scope = uniqueName();
  await registered();
  await atOnce(12, (n) => set(scope, `k${n}`, { text: textOf(7 * MIB) }).then(() => {}));
  await expect(call("state::list", { scope })).rejects.toThrow(/MESSAGE_TOO_LARGE.*state::scan/);
  const lengths = await atOnce(60, (n) => get(scope, `k${n % 12}`).then(({ text }) => text.length));
  expect(new Set(lengths)).toEqual(new Set([7 * MIB - 2]));
  const counts = await atOnce(30, () =>
    update(scope, "k0", [{ type: "increment", path: "n", by: 1 }]).then(({ new_value }) => new_value.n),
  );
  expect(counts).toEqual(range(30).map((n) => n + 1));
}, 180_000);

test("nesting: 128 levels", async () => {
  const { call } = await connectRaw(engine);
  const set = (levels) => call("state::set", `{"scope":"s","key":"deep","value":${nested(levels)}}`);
  expect(await set(128)).toContain(nested(128));
  for (const levels of [129, 1_000_000]) expect(await set(levels)).toMatch(/NESTING_TOO_DEEP.*128/);
  expect(await call("f", nested(129), { type: "enqueue", queue: "q" })).toMatch(/NESTING_TOO_DEEP/);
});

test("a scope or a key: 1,024 bytes; a queue, topic or function name: 200", async () => {
  const { set, enqueue, publish, call } = connect(engine);
  const sends = (key, name) =>
    [set(key, "k", 1), set("s", key, 1), enqueue(name, "f", 1), enqueue("q", name, 1), publish(name, 1)].map(refusal);
  const [key, name] = ["😀".repeat(256), "😀".repeat(50)];
  expect(await Promise.all(sends(key, name))).toEqual(Array(5).fill("accepted"));
  expect(await Promise.all(sends(`${key}x`, `${name}x`))).toEqual(Array(5).fill("NAME_TOO_LONG"));
  for (const bad of ["a\0b", "\udc00"])
    expect(await Promise.all(sends(bad, bad))).toEqual(Array(5).fill("INVALID_NAME"));
  expect(await call("state::list_keys", { scope: "s", prefix: "😀" })).toEqual({ keys: [key] });
});

test("a transaction: 1,000 writes and jobs", async () => {
  const { transact } = connect(engine);
  const writes = range(500).map((n) => ({ type: "set", scope: "many", key: `k${n}`, value: n }));
  const enqueue = range(501).map((data) => ({ queue: "q", function_id: "away", data }));
  expect(await refusal(transact({ writes, enqueue }))).toBe("TRANSACTION_TOO_LARGE");
  expect((await transact({ writes, enqueue: enqueue.slice(1) })).receipts).toHaveLength(500);
});
