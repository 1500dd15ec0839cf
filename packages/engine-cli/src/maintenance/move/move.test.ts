import { openMemoryState } from "@iii-ts/adapter-memory";
import { registerAdapter, silentLogger, systemClock } from "@iii-ts/core";
import { describe, expect, onTestFinished, test } from "vitest";
import { enqueue, recorded } from "../../../../../test-support/embedded-engine.ts";
import { hasRabbitMq, startRabbitMq } from "../../../../../test-support/rabbitmq.ts";
import { hasRedis } from "../../../../../test-support/redis.ts";
import { ownRedis } from "../../../../../test-support/redis-adapters.ts";
import {
  deployment,
  get,
  migrate,
  onFile,
  onRabbitMq,
  onRedis,
  queuesOn,
  range,
  set,
  stateOn,
} from "../../../test-support/deployments.ts";
import { run } from "../../../test-support/in-process.ts";
import { iii } from "../../../test-support/project.ts";

const move = ({ config }, ...args) => run(["move", "--config", config, ...args]);
const MOVED = {
  code: 0,
  stdout: expect.stringContaining("Everything is where"),
  stderr: expect.stringMatching(/^(Moving\n)*$/),
};
const watch = (engine) => engine.registerTrigger({ type: "state", function_id: "audit", config: { scope: "users" } });
const subscribe = (engine) =>
  engine.registerTrigger({ type: "durable:subscriber", function_id: "read", config: { topic: "news" } });
const publish = (engine, data) => engine.call("iii::durable::publish", { topic: "news", data });
const transact = (engine) =>
  engine.call("state::transaction", {
    idempotency_key: "once",
    writes: [{ type: "set", scope: "users", key: "grace", value: 2 }],
  });

const FIFO = { mail: { type: "fifo", message_group_field: "to", max_retries: 1 } };
const send = (engine, n, options) => enqueue(engine, "mail", "send", { to: "ada", n }, options);
const deadIn = async (engine) =>
  (await engine.call("engine::queue::dlq_messages", { topic: "mail" })).map(({ payload }) => payload.n);

async function fillQueues(engine) {
  const stopFailing = engine.registerFunction("send", () => Promise.reject(new Error("no")));
  await send(engine, -1);
  await expect.poll(() => deadIn(engine)).toEqual([-1]);
  stopFailing();
  for (const n of range(3)) await send(engine, n);
  await subscribe(engine);
  await publish(engine, "old");
}

async function expectQueues(engine) {
  await publish(engine, "new");
  const [sent, read] = [recorded(engine, "send"), recorded(engine, "read")];
  await subscribe(engine);
  await expect.poll(() => [sent.map(({ n }) => n), read.toSorted()]).toEqual([range(3), ["new", "old"]]);
  expect(await deadIn(engine)).toEqual([-1]);
}

/** Gives the configs with `mail` and `news` in the first backend, and then in the second. */
function queueConfigs(first, second) {
  const own = { topics: ["news"], queue_configs: FIFO };
  return [deployment(queuesOn(first, { queue_configs: FIFO })), deployment(queuesOn(first), queuesOn(second, own))];
}

test("a scope that is given to another entry stops the start, until it has moved with all that goes with it", async () => {
  const [first, second] = [onFile(), onFile()];
  const entry = await deployment(stateOn(first)).during(async (engine) => {
    await watch(engine);
    await set(engine, "users", "ada", 1, { ttl_ms: 3_600_000 });
    await Promise.all([
      transact(engine),
      ...range(1500).map((n) => set(engine, "many", `k${n}`, n)),
      set(engine, "stays", "k", 1),
    ]);
    return engine.call("state::get_entry", { scope: "users", key: "ada" });
  });
  const split = deployment(stateOn(first), stateOn(second, { scopes: ["users", "many"] }));
  await expect(split.start()).rejects.toThrow(/the scope "users", which this config gives to file.*iii move/s);
  expect(await move(split)).toEqual(MOVED);
  await split.during(async (engine) => {
    expect(await engine.call("state::get_entry", { scope: "users", key: "ada" })).toEqual(entry);
    expect(await engine.call("state::list", { scope: "many" })).toHaveLength(1500);
    expect([await get(engine, "stays", "k"), (await transact(engine)).replayed]).toEqual([1, true]);
    await set(engine, "users", "ada", 3);
    const events = recorded(engine, "audit");
    await watch(engine);
    await expect.poll(() => events.map(({ new_value }) => new_value).sort()).toEqual([1, 2, 3]);
  });
  const back = deployment(stateOn(first), stateOn(second, { scopes: ["other"] }));
  await expect(back.start()).rejects.toThrow("iii move");
  expect(await move(back)).toEqual(MOVED);
  expect(await back.during((engine) => get(engine, "users", "ada"))).toBe(3);
});

test("the refusal gives a command that works as it stands", async () => {
  const [before, after] = queueConfigs(onFile(), onFile());
  await before.during((engine) => send(engine, 1));
  const { stderr } = await iii(["--config", after.config]).ended;
  const [, command] = /this config: iii (.*)/.exec(stderr);
  expect(await run(command.split(" "))).toMatchObject({ code: 0, stdout: expect.stringContaining("(jobs: 1)") });
});

test("a queue and a topic move with their order, their subscriptions and their dead letters", async () => {
  const [before, after] = queueConfigs(onFile(), onFile());
  await before.during(fillQueues);
  await expect(after.start()).rejects.toThrow(/the queue "mail".*the topic "news".*iii move/s);
  expect(await move(after)).toEqual(MOVED);
  await after.during(expectQueues);
});

test.each([
  ["source", "old"],
  ["target", "new"],
])("with --prefer %s, a move joins data that the target already has", async (side, kept) => {
  const [first, second] = [onFile(), onFile()];
  const fill = (value, n) => async (engine) => {
    for (const key of ["both", value]) await set(engine, "users", key, value);
    await send(engine, n, { dedup_key: "same" });
  };
  const alone = (file) => deployment(stateOn(file), queuesOn(file, { queue_configs: FIFO }));
  await alone(first).during(fill("old", 1));
  await alone(second).during(fill("new", 0));
  const split = deployment(
    stateOn(first),
    stateOn(second, { scopes: ["users"] }),
    queuesOn(first),
    queuesOn(second, { queues: [], queue_configs: FIFO }),
  );
  expect(await move(split)).toMatchObject({ code: 4, stderr: expect.stringMatching(/"both".*--prefer/) });
  expect(await move(split, "--prefer", side)).toEqual(MOVED);
  const engine = await split.start();
  expect(await engine.call("state::list", { scope: "users" })).toEqual([kept, "new", "old"]);
  const sent = recorded(engine, "send");
  await expect.poll(() => sent.map(({ n }) => n)).toEqual([0, 1]);
});

test("data that no entry takes stops the start, unless it is allowed or discarded", async () => {
  const file = onFile();
  await deployment(stateOn(file), queuesOn(file)).during((engine) =>
    Promise.all([set(engine, "users", "k", 1), send(engine, 1)]),
  );
  const narrow = (more) =>
    deployment(stateOn(file, { scopes: ["a"], ...more }), queuesOn(file, { queues: ["a"], ...more }));
  await expect(narrow().start()).rejects.toThrow("gives to no entry");
  await narrow({ allow_other_data: true }).during(() => {});
  expect([(await move(narrow())).code, (await move(narrow(), "--discard")).code]).toEqual([4, 4]);
  expect(await move(narrow(), "--discard", "--yes")).toEqual(MOVED);
  await narrow().start();
});

test("an empty queue or subscription stops no start, and its pause and its collecting follow its name", async () => {
  const [before, after] = queueConfigs(onFile(), onFile());
  await before.during((engine) =>
    Promise.all([subscribe(engine), engine.call("iii::queue::pause", { queue: "mail" })]),
  );
  const engine = await after.start();
  await publish(engine, 1);
  expect((await engine.call("engine::queue::overview", {})).inboxes).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ name: "mail", paused: true }),
      expect.objectContaining({ name: "news", waiting: 1 }),
    ]),
  );
});

test("the copy that a migration leaves stops no start, and is the way back, but never replaces newer data", async () => {
  const [first, second] = [onFile(), onFile()];
  const [whole, split] = [
    deployment(stateOn(first)),
    deployment(stateOn(first), stateOn(second, { scopes: ["users"] })),
  ];
  await whole.during((engine) => set(engine, "users", "deleted", 1));
  expect(await migrate(whole, split)).toMatchObject({ stderr: "", code: 0 });
  await split.during(async (engine) => {
    await engine.call("state::delete", { scope: "users", key: "deleted" });
  });
  const joined = deployment(stateOn(first), stateOn(second, { scopes: [] }));
  await expect(joined.start()).rejects.toThrow("outdated copy");
  expect(await whole.during((engine) => get(engine, "users", "deleted"))).toBe(1);
  await expect(split.start()).rejects.toThrow("iii move");
});

test("keys move to and from an adapter with only the required methods", async () => {
  const { transactional, ...plain } = openMemoryState({ clock: systemClock, log: silentLogger });
  registerAdapter({
    kind: "state",
    name: "plain",
    create: () => ({ ...plain, guarantees: undefined, destroy: async () => {} }),
  });
  const file = onFile();
  await deployment(stateOn(file)).during((engine) => set(engine, "users", "k", 1));
  for (const scopes of [["users"], []]) {
    const config = deployment(stateOn(file), stateOn("plain", { scopes }));
    await expect(config.start()).rejects.toThrow("iii move");
    expect(await move(config)).toEqual(MOVED);
    expect(await config.during((engine) => get(engine, "users", "k"))).toBe(1);
  }
});

describe.skipIf(!hasRedis)("on Redis", () => {
  test("two entries that share a backend hide nothing from each other", async () => {
    const redis = onRedis(await ownRedis());
    const [before, after] = queueConfigs(redis, redis);
    await before.during(fillQueues);
    expect(await move(after)).toEqual(MOVED);
    await after.during(expectQueues);
  });

  test("a move waits for the engines to stop", async () => {
    const [before, after] = queueConfigs(onRedis(await ownRedis()), onFile());
    await before.during(async (engine) => {
      await fillQueues(engine);
      await expect(after.start()).rejects.toThrow("allow_other_data");
      expect(await move(after)).toMatchObject({ code: 4, stderr: expect.stringContaining("is in use") });
    });
    expect(await move(after)).toEqual(MOVED);
    await after.during(expectQueues);
  });
});

test.skipIf(!hasRabbitMq)(
  "jobs move out of RabbitMQ",
  async () => {
    const broker = await startRabbitMq();
    onTestFinished(() => broker.stop());
    const [before, after] = queueConfigs(onRabbitMq(broker), onFile());
    await before.during(fillQueues);
    await expect(after.start()).rejects.toThrow("iii move");
    expect(await move(after)).toEqual(MOVED);
    await after.during(expectQueues);
  },
  120_000,
);
