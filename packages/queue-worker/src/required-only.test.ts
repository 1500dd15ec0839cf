import { openMemoryQueue, registerAdapter } from "@iii-ts/core";
import { describe, expect, it } from "vitest";
import { engineWith, enqueue, recorded } from "../../../test-support/embedded-engine.ts";

// What the worker makes of an adapter that has only the four required methods.

const outcomes = [];

registerAdapter({
  kind: "queue",
  name: "bare",
  create(engine) {
    const { enqueue, subscribe, unsubscribe, destroy } = openMemoryQueue(engine);
    const noting = (deliver) => async (job, lease) => {
      const outcome = await deliver(job, lease);
      outcomes.push(outcome.type);
      return outcome;
    };
    outcomes.length = 0;
    return { enqueue, subscribe: (inbox, deliver) => subscribe(inbox, noting(deliver)), unsubscribe, destroy };
  },
});

const start = (config = {}) => engineWith({ "iii-queue": { adapter: "bare", ...config } });
const fail = () => Promise.reject(new Error("no"));

/** The jobs of a queue that the worker does not run. */
async function backlogOf(engine, queue) {
  const jobs = [];
  const consumer = await engine.backends[0].adapter.subscribe({ queue }, async (job) => {
    jobs.push(job);
    return { type: "done" };
  });
  consumer.want({ jobs: 10, bytes: 1000 });
  return jobs;
}

it("retries in place, counting attempts", async () => {
  const engine = await start({ queue_configs: { work: { backoff_ms: 1 } } });
  const attempts = [];
  recorded(engine, "flaky", (_payload, { metadata }) => (attempts.push(metadata.attempt) < 3 ? fail() : undefined));
  await enqueue(engine, "work", "flaky", {});
  await expect.poll(() => outcomes).toEqual(["done"]);
  expect(attempts).toEqual([1, 2, 3]);
});

it("hands back a job in backoff at shutdown", async () => {
  const engine = await start({ queue_configs: { work: { backoff_ms: 3_600_000 } } });
  const tried = recorded(engine, "fail", fail);
  await enqueue(engine, "work", "fail", {});
  await expect.poll(() => tried).toHaveLength(1);
  await engine.shutdown();
  expect(outcomes).toEqual(["release"]);
});

it("keeps a job until its function appears, using no attempt", async () => {
  const engine = await start({ queue_configs: { work: { max_retries: 1 } } });
  const present = recorded(engine, "present");
  await enqueue(engine, "work", "late", "first");
  await enqueue(engine, "work", "present", "second");
  await expect.poll(() => present).toEqual(["second"]);
  const late = recorded(engine, "late");
  await expect.poll(() => late).toEqual(["first"]);
});

describe("the dead twin", () => {
  it("keeps an exhausted job with its id, and does not run it", async () => {
    const engine = await start({ queue_configs: { work: { max_retries: 2, backoff_ms: 1 } } });
    const tried = recorded(engine, "fail", fail);
    const { messageReceiptId: id } = await enqueue(engine, "work", "fail", [1]);
    const dead = await backlogOf(engine, "work:dead");
    await expect.poll(() => dead).toMatchObject([{ id, body: "[1]", functionId: "fail" }]);
    expect(tried).toHaveLength(2);
  });

  it("keeps each subscriber's copy of a message", async () => {
    const engine = await start({ subscriber_defaults: { max_retries: 1 } });
    for (const function_id of ["a", "b"]) {
      recorded(engine, function_id, fail);
      await engine.registerTrigger({ type: "durable:subscriber", function_id, config: { topic: "news" } });
    }
    await engine.call("iii::durable::publish", { topic: "news", data: 1 });
    await expect.poll(() => outcomes).toEqual(["done", "done"]);
    const dead = await backlogOf(engine, "news:dead");
    await expect.poll(() => dead.map(({ functionId }) => functionId).sort()).toEqual(["a", "b"]);
  });

  it("runs once it is declared", async () => {
    const engine = await start({ queue_configs: { work: { max_retries: 1 }, "work:dead": {} } });
    const queues = [];
    recorded(engine, "once", (_payload, { metadata }) => (queues.push(metadata.queue) === 1 ? fail() : undefined));
    await enqueue(engine, "work", "once", {});
    await expect.poll(() => queues).toEqual(["work", "work:dead"]);
  });

  it("takes no job from a user", async () => {
    await expect(enqueue(await start(), "work:dead", "any", {})).rejects.toThrow("work:dead");
  });
});

describe("what the adapter lacks is refused", () => {
  const UNSUPPORTED = { code: "UNSUPPORTED", message: expect.stringContaining('"bare"') };

  it.each([{ delay_ms: 1000 }, { priority: 1 }, { dedup_key: "k" }, { keep_result: true }])(
    "in a job: %j",
    async (options) => {
      await expect(enqueue(await start(), "work", "any", {}, options)).rejects.toMatchObject(UNSUPPORTED);
    },
  );

  it("in a config", async () => {
    const fifo = start({ queue_configs: { work: { type: "fifo", message_group_field: "id" } } });
    await expect(fifo).rejects.toThrow('UNSUPPORTED: The "bare" adapter does not support FIFO');
  });

  it("in a subscription", async () => {
    const config = { topic: "news", queue_config: { type: "fifo" } };
    const trigger = (await start()).registerTrigger({ type: "durable:subscriber", function_id: "any", config });
    await expect(trigger).rejects.toMatchObject(UNSUPPORTED);
  });

  it.each(["engine::queue::dlq_messages", "engine::queue::topic_stats", "iii::queue::redrive"])("in %s", async (id) => {
    const engine = await start();
    await enqueue(engine, "work", "any", {});
    await expect(engine.call(id, { topic: "work", queue: "work" })).rejects.toMatchObject(UNSUPPORTED);
  });
});
