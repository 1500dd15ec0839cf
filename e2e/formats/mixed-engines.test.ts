import { describe, expect, test } from "vitest";
import { hasRedis } from "../../test-support/redis.ts";
import { hasReleased, releasedBin } from "../../test-support/released.ts";
import { BACKENDS, useBackend } from "../backends/backends.ts";
import { connect } from "../support/clients.ts";
import { engineForSuite } from "../support/processes.ts";
import { ascending, atOnce, distinct, INCREMENT, range, uniqueName } from "../support/steps.ts";
import { configOn } from "./fixtures.ts";

const bin = hasReleased ? await releasedBin() : undefined;

describe.runIf(hasRedis && hasReleased)("a released engine and today's, on one Redis,", () => {
  const { servers } = useBackend(BACKENDS.redis);
  const config = () => configOn({ name: "redis", config: { redis_url: servers.redis.url } });
  const engines = [engineForSuite(() => ({ config: config(), bin })), engineForSuite(() => ({ config: config() }))];
  const connectBoth = () => engines.map((engine) => connect(engine));

  test("follow the triggers that the other registers", async () => {
    const clients = connectBoth();
    const scope = uniqueName();
    const events = [];
    for (const holder of [1, 1, 0, 1, 0, 0, 1].map((index) => clients[index])) {
      events.push(holder.listen("state", uniqueName(), { scope }));
      await holder.registered();
      for (const { set } of clients) await set(scope, "key", events.length);
    }
    const seenFrom = (first) => range(events.length - first).flatMap((n) => [first + n + 1, first + n + 1]);
    await expect
      .poll(() => events.map((seen) => seen.map(({ new_value }) => new_value)))
      .toEqual(range(7).map(seenFrom));
  });

  test("each serve their own calls, and pass none to the other", async () => {
    const clients = connectBoth();
    const names = clients.map(() => uniqueName());
    for (const [index, { record }] of clients.entries()) record(names[index], () => index);
    for (const [index, { call }] of clients.entries()) {
      expect(await call(names[index], {})).toBe(index);
      await expect(call(names[1 - index], {})).rejects.toMatchObject({ code: "function_not_found" });
    }
  });

  test("lose no increment of a key that they fight over", async () => {
    const clients = connectBoth();
    const scope = uniqueName();
    await atOnce(8, async (lane) => {
      for (const _ of range(25)) await clients[lane % 2].update(scope, "count", INCREMENT);
    });
    expect(await clients[0].get(scope, "count")).toBe(200);
  });

  test("replay each other's transactions", async () => {
    const [released, current] = connectBoth();
    for (const [first, second] of [
      [released, current],
      [current, released],
    ]) {
      const scope = uniqueName();
      const writes = [
        { type: "update", scope, key: "count", ops: INCREMENT },
        { type: "set", scope, key: "large", value: "x".repeat(5000) },
      ];
      const transaction = { idempotency_key: scope, writes, enqueue: [{ queue: scope, function_id: "none", data: 1 }] };
      const { receipts, writes: results } = await first.transact(transaction);
      const large = first === released ? results[1] : { values_omitted: true, version: results[1].version };
      expect(await second.transact(transaction)).toMatchObject({
        replayed: true,
        receipts,
        writes: [results[0], large],
      });
      expect(await second.get(scope, "count")).toBe(1);
    }
  });

  test("run each tick of a schedule once", async () => {
    const id = uniqueName();
    const ticks = connectBoth().map((client) => client.listen("cron", id, { expression: "* * * * * *" }));
    await expect.poll(() => ticks.flat().length).toBeGreaterThanOrEqual(3);
    const times = ticks.flat().map(({ scheduled_time }) => scheduled_time);
    expect(distinct(times)).toEqual(times);
  });

  test("read each other's results and dead letters", async () => {
    for (const [worker, reader] of [connectBoth(), connectBoth().reverse()]) {
      const queue = uniqueName();
      worker.record(queue, (n) =>
        n > 0 ? n : Promise.reject(new Error("NO_RETRY: no", { cause: new TypeError("why") })),
      );
      const send = (n) => reader.enqueue(queue, queue, n, { keep_result: true });
      const outcomeOf = async (n) => reader.call("iii::queue::await_job", { queue, message_id: await send(n) });
      expect(await outcomeOf(1)).toMatchObject({ status: "done", result: 1 });
      expect(await outcomeOf(0)).toMatchObject({ status: "dead", error: { message: expect.stringContaining("no") } });
    }
  });

  test.each([
    ["state", (scope) => ({ scope }), ({ set }, scope, n) => set(scope, `key${n}`, n)],
    ["durable:subscriber", (topic) => ({ topic }), ({ publish }, topic, n) => publish(topic, { new_value: n })],
  ])("deliver everything once to a function whose %s triggers differ in their conditions", async (type, on, send) => {
    const clients = connectBoth();
    const [name, id] = [uniqueName(), uniqueName()];
    const runs = clients.map(({ record }) => record(id));
    for (const { record, bind, registered } of clients) {
      for (const rest of [0, 1]) {
        record(id + rest, ({ new_value }) => new_value % 2 === rest);
        bind(type, id, { ...on(name), condition_function_id: id + rest });
      }
      await registered();
    }
    await atOnce(200, (n) => send(clients[Math.floor(n / 2) % 2], name, n));
    await expect.poll(() => clients[1].stats(type === "state" ? `state:${id}` : name)).toMatchObject({ depth: 0 });
    expect(ascending(runs.flat().map(({ new_value }) => new_value))).toEqual(range(200));
  });
});
