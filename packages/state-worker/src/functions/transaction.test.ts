import { notApplied } from "@iii-ts/core";
import { expect, test } from "vitest";
import { fail, restartableEngine, testEngine } from "../../../../test-support/test-engine.ts";

const queue = { queue_configs: { work: {}, fifo: { type: "fifo", message_group_field: "group" } } };
const put = (key, value, more) => ({ type: "set", scope: "s", key, value, ...more });
const add = (key, by) => ({ type: "update", scope: "s", key, ops: [{ type: "increment", path: "", by }] });
const job = (data, more) => ({ queue: "work", function_id: "run", data, ...more });

async function started(options) {
  const engine = await testEngine({ queue, ...options });
  return { ...engine, commit: (request) => engine.call("state::transaction", request) };
}

/** Makes the queue's backend refuse jobs until the function returned is called. */
function breakQueue(engine) {
  const { adapter } = engine.backends.find(({ kind }) => kind === "queue");
  const { enqueue } = adapter;
  adapter.enqueue = () => Promise.reject(notApplied("down"));
  return () => Object.assign(adapter, { enqueue });
}

test("writes, events, jobs and messages commit together, and a lookup finds the job at once", async () => {
  const { commit, call, set, record, bind, settle } = await started();
  await set("s", "old", 1);
  const [events, messages] = [record("changed"), record("heard")];
  bind("state", "changed", { key: "a" });
  bind("durable:subscriber", "heard", { topic: "news" });
  const reply = await commit({
    writes: [put("a", 1), add("a", 2), { type: "delete", scope: "s", key: "old" }],
    enqueue: [job("payload")],
    publish: [{ topic: "news", data: "hello" }],
  });
  const { version } = await call("state::get_entry", { scope: "s", key: "a" });
  expect(reply).toEqual({
    writes: [
      { old_value: null, new_value: 1, version: expect.any(String) },
      { old_value: 1, new_value: 3, version },
      { old_value: 1, new_value: null, version: null },
    ],
    receipts: [{ messageReceiptId: expect.any(String) }],
    replayed: false,
  });
  expect(
    await call("iii::queue::get_job", { queue: "work", message_id: reply.receipts[0].messageReceiptId }),
  ).toMatchObject({ data: "payload" });
  await settle();
  expect([events.map(({ new_value }) => new_value), messages]).toEqual([[1, 3], ["hello"]]);
});

test.each([
  ["a stale check", { checks: [{ scope: "s", key: "other", version: "stale" }] }, /VERSION_CONFLICT/],
  [
    "a failing op",
    { writes: [put("a", "text"), add("a", 1)] },
    /UPDATE_FAILED.*writes\.1\.ops\.0: increment\.not_number/,
  ],
  ["an undeclared queue", { enqueue: [job(1), job(2, { queue: "typo" })] }, /QUEUE_NOT_FOUND: enqueue\.1/],
  ["a job without its group", { enqueue: [job({}, { queue: "fifo" })] }, /GROUP_MISSING/],
  ["an empty topic", { publish: [{ topic: "", data: 1 }] }, /topic_not_set/],
  ["a misspelt field", { check: [] }, /deserialization_error.*check/],
  ["too many items", { enqueue: Array(1000).fill(job(1)) }, /1001 writes and jobs.*1000/],
])("%s stops all of it", async (_name, fault, message) => {
  const { commit, get, record, settle } = await started();
  const runs = record("run");
  await expect(commit({ writes: [put("a", 1)], enqueue: [job(1)], ...fault })).rejects.toThrow(message);
  await settle();
  expect([await get("s", "a"), runs]).toEqual([undefined, []]);
});

test("a repeated idempotency key replays the first result, before checks, until the window ends", async () => {
  const { commit, get, record, clock } = await started();
  const runs = record("run");
  const request = {
    idempotency_key: "once",
    checks: [{ scope: "s", key: "n", version: null }],
    writes: [add("n", 1)],
    enqueue: [job(1)],
  };
  const [first, second] = await Promise.all([commit(request), commit(request)]);
  expect(second).toMatchObject({ ...first, replayed: true });
  await clock.advance(24 * 3_600_000 - 1);
  expect(await commit(request)).toEqual(second);
  await clock.advance(1);
  expect((await commit({ ...request, checks: [] })).replayed).toBe(false);
  await clock.advance(0);
  expect([await get("s", "n"), runs]).toEqual([2, [1, 1]]);
});

test("a handler that passes its job id applies its effects once, however often it runs", async () => {
  const { commit, get, record, enqueue, clock } = await started();
  const runs = record("run", async (_payload, { job_id, attempt }) => {
    await commit({ idempotency_key: job_id, writes: [add("n", 5)] });
    if (attempt < 3) fail();
  });
  await enqueue("work", "run", {});
  await clock.advance("1m");
  expect([runs.length, await get("s", "n")]).toEqual([3, 5]);
});

test("overlapping transfers keep the total", async () => {
  const { commit, call } = await started();
  const transfers = Array.from({ length: 500 }, (_, i) =>
    commit({ writes: [add(`a${i % 7}`, -i), add(`a${(i * 3) % 11}`, i)] }),
  );
  await Promise.all(transfers);
  expect((await call("state::list", { scope: "s" })).reduce((sum, balance) => sum + balance)).toBe(0);
});

test("jobs keep the order sent, across transactions and plain enqueues that nobody awaits", async () => {
  const { commit, record, enqueue, settle } = await started();
  const runs = record("run");
  const numbers = Array.from({ length: 300 }, (_, n) => n);
  await Promise.all(
    numbers.map((n) =>
      n % 50 === 49
        ? enqueue("fifo", "run", { group: "last", n })
        : commit({ writes: [put(`k${n}`, n)], enqueue: [job({ group: "g", n }, { queue: "fifo" })] }),
    ),
  );
  await Promise.all([
    commit({ enqueue: [job({ group: "h", n: 1 }, { queue: "fifo" })] }),
    enqueue("fifo", "run", { group: "h", n: 2 }),
  ]);
  await settle();
  const ranIn = (wanted) => runs.filter(({ group }) => group === wanted).map(({ n }) => n);
  expect([ranIn("g"), ranIn("h")]).toEqual([numbers.filter((n) => n % 50 !== 49), [1, 2]]);
});

test("a duplicate job gets the holder's receipt, also in a replay", async () => {
  const { commit, enqueue } = await started();
  const messageReceiptId = await enqueue("work", "run", 1, { dedup_key: "d" });
  const request = { idempotency_key: "once", enqueue: [job(0), job(2, { dedup_key: "d" }), job(3)] };
  const { receipts } = await commit(request);
  expect(receipts[1]).toEqual({ messageReceiptId, duplicate: true });
  expect((await commit(request)).receipts).toEqual(receipts);
});

test("a transaction does not overtake an earlier enqueue or publish that nobody awaits", async () => {
  const { commit, record, enqueue, publish, bind, settle } = await started();
  const [runs, messages] = [record("run"), record("read")];
  bind("durable:subscriber", "read", { topic: "news", queue_config: { type: "fifo" } });
  const numbers = Array.from({ length: 10 }, (_, n) => n);
  await Promise.all(
    numbers.map((n) =>
      n % 2
        ? enqueue("fifo", "run", { group: "g", n })
        : commit({ enqueue: [job({ group: "g", n }, { queue: "fifo" })] }),
    ),
  );
  await Promise.all(
    numbers.map((n) => (n % 2 ? publish("news", n) : commit({ publish: [{ topic: "news", data: n }] }))),
  );
  await settle();
  expect([runs.map(({ n }) => n), messages]).toEqual([numbers, numbers]);
});

test("a transaction commits after an earlier enqueue to its group has failed", async () => {
  const { engine, commit, enqueue, get } = await started();
  breakQueue(engine);
  const failed = enqueue("fifo", "run", { group: "g" });
  commit({ writes: [put("k", 1)], enqueue: [job({ group: "g" }, { queue: "fifo" })] }).catch(() => {});
  await expect(failed).rejects.toThrow("down");
  expect(await get("s", "k")).toBe(1);
});

test("jobs committed while the queue's backend is down arrive after a restart, in order", async () => {
  const start = restartableEngine({ queue });
  const before = await start();
  breakQueue(before.engine);
  for (let n = 0; n < 50; n++)
    await before.call("state::transaction", {
      writes: [put("n", n)],
      enqueue: [job({ group: n % 2, n }, { queue: "fifo" })],
    });
  const after = await start();
  const runs = after.record("run");
  await after.clock.advance("5s");
  for (const group of [0, 1]) {
    expect(runs.filter((run) => run.group === group).map(({ n }) => n)).toEqual(
      Array.from({ length: 25 }, (_, i) => i * 2 + group),
    );
  }
});

test("a transaction of one write may replace one value of the largest size by another", async () => {
  const { commit } = await started();
  const largest = (letter) => put("k", letter.repeat(8 * 1024 * 1024 - 2));
  await commit({ writes: [largest("a")] });
  expect((await commit({ writes: [largest("b")] })).writes[0].new_value[0]).toBe("b");
});
