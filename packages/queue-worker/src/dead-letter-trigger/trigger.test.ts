import { openMemoryQueue, outcomeUnknown, registerAdapter, wrapAdapter } from "@iii-ts/core";
import { defineFunction } from "@iii-ts/sdk";
import { expect, test } from "vitest";
import "../../../../test-support/limited-adapters.ts";
import { fail, hang, restartableEngine, START, testEngine } from "../../../../test-support/test-engine.ts";

/** What an engine that dies leaves of the first death that it was about to store: an interruption. */
registerAdapter({
  kind: "queue",
  name: "cut-short",
  async create(engine) {
    const memory = openMemoryQueue(engine);
    let deaths = 0;
    const cut = (outcome) =>
      outcome.type === "dead" && ++deaths === 1 ? { type: "release", interrupted: true } : outcome;
    return wrapAdapter(memory, {
      subscribe: (inbox, deliver, options) => memory.subscribe(inbox, (...args) => deliver(...args).then(cut), options),
    });
  },
});

/** Has no job control, and loses the answer to the first message that it stores. */
registerAdapter({
  kind: "queue",
  name: "loses-an-answer",
  async create(engine) {
    const memory = openMemoryQueue(engine);
    let messages = 0;
    const enqueue = async (jobs) => {
      const receipts = await memory.enqueue(jobs);
      if ("topic" in jobs[0].to && ++messages === 1) throw outcomeUnknown("The connection dropped.");
      return receipts;
    };
    return { ...memory, enqueue, control: undefined, transfer: undefined, honours: new Set(["retry", "routing"]) };
  },
});

function listen({ record, bind }, id, config = {}, handler = undefined) {
  const events = record(id, handler);
  bind("dead-letter", id, config);
  return events;
}

test("a handler gets the dead letter once it exists, with its whole payload", async () => {
  const { iii, call, clock } = await testEngine();
  const work = defineFunction("work", { max_retries: 2 });
  const seen = [];
  iii.handle(work, () => fail("broken"));
  iii.onDeadLetter(work, "told", async (event) => {
    const { queue, message_id } = event;
    seen.push([event, await call("iii::queue::get_job", { queue, message_id })]);
  });
  const data = { text: "x".repeat(5000), big: 2n ** 60n };
  const { id } = await iii.enqueue(work, data);
  await clock.advance("1h");
  expect(seen).toHaveLength(1);
  const [[event, stored]] = seen;
  expect(event).toEqual(stored);
  expect(event).toMatchObject({
    message_id: id,
    function_id: "work",
    data,
    failed_attempts: 2,
    failed_at: START + 1000,
    error: { message: "broken" },
  });
  expect((await call("engine::queue::overview", {})).inboxes.flatMap(({ faults }) => faults)).toMatchObject([
    { code: "dead_letters" },
  ]);
});

test("an event that is sent again keeps its id", async () => {
  const t = await testEngine({ queue: { adapter: "loses-an-answer" } });
  const ids = [];
  t.iii.registerFunction("told", (_, { job_id }) => void ids.push(job_id));
  t.bind("dead-letter", "told", {});
  t.record("f", () => fail("NO_RETRY"));
  await t.enqueue("a", "f", 1);
  await expect.poll(() => ids).toHaveLength(2);
  expect(ids[1]).toBe(ids[0]);
});

test("filters pick the deaths of queues, subscribers, state triggers and schedules", async () => {
  const t = await testEngine();
  const [long, odd] = ["q".repeat(200), "a,function_id=f"];
  const filters = [
    {},
    { queue: "a" },
    { function_id: "f" },
    { queue: "a", function_id: "f" },
    { queue: odd },
    { queue: long },
    { queue: "state:g" },
  ];
  const heard = filters.map((filter, index) => listen(t, `told ${index}`, filter));
  for (const id of ["f", "g"]) t.record(id, () => fail("NO_RETRY"));
  t.bind("durable:subscriber", "f", { topic: "t" });
  t.bind("state", "g", { scope: "s" });
  t.bind("cron", "g", { expression: "30 0 1 1 *" });
  await Promise.all([t.publish("t", 1), t.set("s", "k", 1)]);
  for (const [queue, id] of [
    ["a", "f"],
    ["a", "g"],
    [odd, "g"],
    [long, "g"],
  ])
    await t.enqueue(queue, id, 1);
  await t.clock.advance("1h");
  expect(heard.map((events) => events.map(({ queue }) => queue).sort())).toEqual([
    ["a", "a", odd, "cron:g", long, "state:g", "t"],
    ["a", "a"],
    ["a", "t"],
    ["a"],
    [odd],
    [long],
    ["state:g"],
  ]);
});

test("it fires for a timeout, and for a job that keeps crashing its worker", async () => {
  const t = await testEngine();
  const events = listen(t, "told");
  t.record("hangs", hang);
  await t.enqueue("default", "hangs", 1, { timeout_ms: "1s", max_retries: 1 });
  await t.enqueue("default", "crashes", 2);
  await t.clock.advance("1s");
  for (let crashes = 0; crashes < 10; crashes++) {
    const { iii, record } = t.worker();
    const runs = record("crashes", hang);
    await expect.poll(() => runs, { interval: 2 }).toHaveLength(1);
    t.crash(iii);
  }
  await expect.poll(() => events.map(({ error }) => error.code)).toEqual(["JOB_TIMEOUT", "TOO_MANY_INTERRUPTIONS"]);
});

test("events wait for a handler that is away, through a restart, one for each death", async () => {
  const start = restartableEngine();
  const first = await start();
  listen(first, "told");
  await first.publish("after the trigger", 0);
  const second = await start();
  second.record("work", () => fail("NO_RETRY"));
  const waiting = async () => (await second.call("engine::queue::topic_stats", { topic: "iii.dead-letter" })).depth;
  await second.enqueue("default", "work", 1);
  await expect.poll(waiting).toBe(1);
  await second.call("iii::queue::redrive", { queue: "default" });
  await expect.poll(waiting).toBe(2);
  await second.call("iii::queue::discard", { queue: "default" });
  const events = listen(await start(), "told");
  await expect.poll(() => events).toMatchObject([{ data: 1 }, { data: 1 }]);
});

test("a job whose death was announced and not stored dies without running again", async () => {
  const t = await testEngine({ queue: { adapter: { name: "cut-short" } } });
  const events = listen(t, "told");
  const runs = t.record("work", () => runs.length === 1 && fail("NO_RETRY: once"));
  const id = await t.enqueue("default", "work", 1);
  await t.clock.advance("1h");
  expect([runs, events]).toMatchObject([[1], [{ message_id: id }]]);
  expect(await t.call("engine::queue::dlq_messages", { queue: "default" })).toMatchObject([
    { id, error: "NO_RETRY: once" },
  ]);
});

test("a handler may redrive its job, and hears of each new death", async () => {
  const t = await testEngine();
  const redrive = ({ queue, message_id }) => t.call("iii::queue::redrive_message", { queue, message_id });
  const events = listen(t, "told", {}, redrive);
  const runs = t.record("work", () => runs.length < 4 && fail("NO_RETRY"));
  await t.enqueue("default", "work", 1);
  await t.clock.advance("1h");
  expect([runs.length, events.length]).toEqual([4, 3]);
});

test.each(["memory", "limited"])("on %s, a handler that dies leaves a dead letter and no event", async (name) => {
  const t = await testEngine({ queue: { adapter: { name } } });
  const events = [listen(t, "told", { queue_config: { max_retries: 1 } }, () => fail()), listen(t, "also")];
  t.record("work", () => fail("NO_RETRY"));
  await t.enqueue("default", "work", 1);
  await t.clock.advance("1d");
  expect(events).toMatchObject([[{ data: 1 }], [{ data: 1 }]]);
  expect(await t.call("engine::queue::dlq_messages", { queue: "iii.dead-letter" })).toHaveLength(1);
});

test("with no trigger, a death stores nothing more", async () => {
  const { record, enqueue, call, settle } = await testEngine();
  record("work", () => fail("NO_RETRY"));
  await enqueue("default", "work", 1);
  await settle();
  expect((await call("engine::queue::overview", {})).inboxes).toMatchObject([{ name: "default", dead: 1 }]);
});
