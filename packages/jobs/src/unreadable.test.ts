import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import "@iii-ts/adapter-file";
import { registerAdapter } from "@iii-ts/core";
import { registerWorker } from "@iii-ts/sdk";
import { describe, expect, it, onTestFinished } from "vitest";
import { engineWith } from "../../../test-support/embedded-engine.ts";
import { hasRedis, redisCli } from "../../../test-support/redis.ts";
import { job, ownRedis } from "../../../test-support/redis-adapters.ts";
import { shorthand } from "../../../test-support/shorthand.ts";

const DAMAGE = [
  { headers: "{not json" },
  { headers: "null" },
  { headers: '{"keep_ms":"long"}' },
  { headers: '{"traceparent":5}' },
  { headers: '{"metadata":"text"}' },
  { body: '{"cut":' },
  { body: "" },
  { body: '1,"function_id":"other"' },
  { body: '1}\x1e{"type":"drained"' },
  { functionId: undefined },
];

function files() {
  const file_path = mkdtempSync(join(tmpdir(), "iii-ts-"));
  onTestFinished(() => rmSync(file_path, { recursive: true, force: true }));
  return { name: "file", config: { file_path } };
}

async function start(selection) {
  const queue = { adapter: selection, queue_configs: { work: {} } };
  const engine = await engineWith({ "iii-queue": queue, "iii-worker-manager": { port: 0 } });
  const errors = [];
  const client = shorthand(registerWorker(engine.addresses[0], { onError: (error) => errors.push(error) }));
  onTestFinished(() => client.iii.shutdown());
  const deadLetters = () => client.call("engine::queue::dlq_messages", { topic: "work" });
  return { ...client, adapter: engine.backends[0].adapter, errors, deadLetters };
}

describe.each([
  ["memory", () => "memory"],
  ["file", files],
  ...(hasRedis ? [["redis", async () => ({ name: "redis", config: { redis_url: (await ownRedis()).url } })]] : []),
])("on %s", (_name, select) => {
  it("makes dead letters of jobs that cannot be read, and runs their neighbours", async () => {
    const { adapter, record, call, errors, deadLetters } = await start(await select());
    const ran = record("run");
    await adapter.enqueue(DAMAGE.flatMap((damage, n) => [job(`bad-${n}`, damage), job(`good-${n}`, { body: `${n}` })]));
    await expect.poll(deadLetters).toHaveLength(DAMAGE.length);
    await expect.poll(() => ran.toSorted()).toEqual([...DAMAGE.keys()]);
    const letters = await deadLetters();
    for (const { error } of letters) expect(error).toContain("cannot be read");
    expect(letters.find(({ id }) => id === "bad-5").payload).toBe('{"cut":');
    expect(await call("iii::queue::get_job", { queue: "work", message_id: "bad-5" })).toMatchObject({
      data: '{"cut":',
      error: { code: "UNREADABLE_JOB" },
    });
    expect(await call("iii::queue::discard", { queue: "work" })).toMatchObject({ discarded: DAMAGE.length });
    expect(errors).toEqual([]);
  });

  it("lists a dead letter whose error cannot be read", async () => {
    const { adapter, deadLetters } = await start(await select());
    const bury = async ({ id }) => ({ type: "dead", error: id });
    (await adapter.subscribe({ queue: "work" }, bury)).want({ jobs: 10, bytes: 1000 });
    await adapter.enqueue([job("{cut"), job('{"attempts":"x"}')]);
    await expect.poll(deadLetters).toMatchObject([{ retries: 1 }, { retries: 1 }]);
    expect((await deadLetters()).map(({ error }) => error)).toContain("{cut");
  });
});

it.skipIf(!hasRedis)("makes dead letters of jobs whose records in Redis are damaged or gone", async () => {
  const { url, port } = await ownRedis();
  const { adapter, record, deadLetters } = await start({ name: "redis", config: { redis_url: url } });
  const cli = (...args) => redisCli("-h", "127.0.0.1", "-p", String(port), ...args);
  await adapter.enqueue(["gone", "garbled", "misshapen", "whole"].map((id) => job(id)));
  const key = (await cli("keys", "*:texts")).trim();
  const fields = (await cli("hkeys", key)).split("\n");
  const fieldOf = (id) => fields.find((field) => field.endsWith(id));
  await cli("hdel", key, fieldOf("gone"));
  await cli("hset", key, fieldOf("garbled"), "garbage", fieldOf("misshapen"), '{"a":1}\n{}');
  expect(await adapter.inspect.stats({ queue: "work" })).toMatchObject({ waiting: 4 });
  const ran = record("run");
  await expect.poll(deadLetters).toHaveLength(3);
  await expect.poll(() => ran).toEqual([{}]);
});

it("moves what a transport delivers damaged to the dead twin", async () => {
  const name = randomUUID();
  const buried = [];
  let deliver;
  const create = (engine) => ({
    enqueue: (_topic, message) => void buried.push(message),
    subscribe(topic, _id, functionId) {
      if (topic === "work") deliver = (message) => engine.call(functionId, message);
    },
    unsubscribe(_topic, _id) {},
  });
  registerAdapter({ kind: "queue", name, create });
  const ran = (await start(name)).record("run");
  const iii_job = { to: { queue: "work" }, id: "a", functionId: "run", enqueuedAt: 1 };
  await deliver({ data: 1, iii_job: {} });
  await deliver({ data: 2, iii_job: { ...iii_job, headers: 5 } });
  await deliver({ json: "{cut", iii_job });
  await deliver({ data: 4, iii_job });
  await expect.poll(() => buried.map(({ iii_job }) => iii_job.to.queue)).toEqual(Array(3).fill("work:dead"));
  await expect.poll(() => ran).toEqual([4]);
});
