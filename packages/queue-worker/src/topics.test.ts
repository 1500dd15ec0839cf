import { expect, test } from "vitest";
import { fail, restartableEngine, testEngine } from "../../../test-support/test-engine.ts";

function subscribe(worker, id, config, handler) {
  const messages = worker.record(id, handler);
  worker.bind("durable:subscriber", id, { topic: "news", ...config });
  return messages;
}

test("each function gets a copy, replicas share theirs, and nothing is kept for later subscribers", async () => {
  const t = await testEngine();
  expect(await t.publish("news", "unheard")).toBeUndefined();
  const ids = [];
  const noteId = (_message, { job_id }) => ids.push(job_id);
  const replica = subscribe(t.worker(), "mail", {}, noteId);
  await t.settle();
  const [mail, audit] = [subscribe(t, "mail", {}, noteId), subscribe(t, "audit", {}, noteId)];
  await t.publish("news", null);
  await t.settle();
  expect([[...mail, ...replica], audit, new Set(ids).size]).toEqual([[null], [null], 2]);
});

test("two subscribers each get exactly the attempts that they ask for", async () => {
  const t = await testEngine({ queue: { subscriber_defaults: { max_retries: 2 } } });
  const runs = [1, 5, undefined].map((maxRetries) =>
    subscribe(t, `f${maxRetries}`, { queue_config: { maxRetries } }, () => fail()),
  );
  await t.publish("news", 1);
  await t.clock.advance("1h");
  expect(runs.map(({ length }) => length)).toEqual([1, 5, 2]);
});

test("the newest queue_config wins", async () => {
  const t = await testEngine();
  const runs = subscribe(t, "f", { queue_config: { maxRetries: 5 } }, () => fail());
  t.bind("durable:subscriber", "f", { topic: "news", queue_config: { maxRetries: 2, type: "fifo" } });
  await t.publish("news", 1);
  await t.clock.advance("1h");
  expect(runs).toEqual([1, 1]);
});

test("a fifo subscriber keeps order through retries", async () => {
  const t = await testEngine();
  const runs = subscribe(
    t,
    "f",
    { queue_config: { type: "fifo" } },
    (n, { attempt }) => n === 1 && attempt === 1 && fail(),
  );
  await Promise.all([1, 2, 3].map((n) => t.publish("news", n)));
  await t.clock.advance("1m");
  expect(runs).toEqual([1, 1, 2, 3]);
});

test("a condition filters messages", async () => {
  const t = await testEngine();
  t.record("isEven", (n) => n % 2 === 0);
  const runs = subscribe(t, "f", { condition_function_id: "isEven" });
  await Promise.all([1, 2].map((n) => t.publish("news", n)));
  await t.settle();
  expect(runs).toEqual([2]);
});

test("a subscription collects while its worker is away, and its dead letters stay in reach", async () => {
  const start = restartableEngine();
  const before = await start();
  subscribe(before, "f", { queue_config: { maxRetries: 1 } }, () => fail());
  await before.publish("news", "dead");
  await before.settle();
  const after = await start();
  await after.publish("news", "while away");
  expect(await after.call("iii::queue::redrive", { topic: "news" })).toEqual({ queue: "news", redriven: 1 });
  const runs = subscribe(after, "f");
  await after.settle();
  expect(runs).toEqual(["while away", "dead"]);
});

test("a name that is both a queue and a topic covers both, with dead letters newest first", async () => {
  const t = await testEngine({ queue: { queue_configs: { news: { max_retries: 1 } } } });
  subscribe(t, "f", { queue_config: { maxRetries: 1 } }, () => fail());
  for (const n of [1, 2, 3, 4]) {
    await (n % 2 ? t.publish("news", n) : t.enqueue("news", "f", n));
    await t.clock.advance(1000);
  }
  const page = async (paging) =>
    (await t.call("engine::queue::dlq_messages", { topic: "news", ...paging })).map(({ payload }) => payload);
  expect([await page(), await page({ offset: 1, limit: 2 })]).toEqual([
    [4, 3, 2, 1],
    [3, 2],
  ]);
  expect(await t.call("engine::queue::dlq_topics")).toEqual([
    { topic: "default", broker_type: "function_queue", message_count: 0 },
    { topic: "news", broker_type: "function_queue", message_count: 2 },
    { topic: "news", broker_type: "memory", message_count: 2 },
  ]);
  expect(await t.call("engine::queue::list_topics")).toContainEqual({
    name: "news",
    broker_type: "memory",
    subscriber_count: 1,
  });
  expect(await t.call("engine::queue::topic_stats", { topic: "news" })).toMatchObject({ depth: 0, dlq_depth: 4 });
});

test("an unknown name gives zeros and empty lists, and creates nothing", async () => {
  const { call } = await testEngine();
  expect(await call("engine::queue::topic_stats", { topic: "x" })).toEqual({
    depth: 0,
    consumer_count: 0,
    dlq_depth: 0,
    config: null,
  });
  expect(await call("engine::queue::dlq_messages", { topic: "x" })).toEqual([]);
  expect(await call("iii::queue::discard_message", { queue: "x", message_id: "1" })).toEqual({
    queue: "x",
    message_id: "1",
    redriven: 0,
  });
  expect(await call("engine::queue::list_topics")).toMatchObject([{ name: "default" }]);
});

test.each([
  ["iii::durable::publish", { topic: "", data: 1 }, "topic_not_set"],
  ["iii::durable::publish", { topic: "news" }, "deserialization_error"],
  ["iii::queue::redrive", {}, "queue_not_set"],
  ["iii::queue::redrive_message", { queue: "q", message_id: "" }, "message_id_not_set"],
  ["engine::queue::topic_stats", { topic: "" }, "topic_required"],
])("%s of %j fails with %s", async (id, payload, code) => {
  const { call } = await testEngine();
  await expect(call(id, payload)).rejects.toMatchObject({ code });
});
