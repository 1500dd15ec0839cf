import { expect, it, onTestFinished } from "vitest";
import { enqueue } from "../../../../../test-support/embedded-engine.ts";
import { hasRedis, startRedis } from "../../../../../test-support/redis.ts";
import { deployment, migrate, onFile, onRedis, queuesOn } from "../../../test-support/deployments.ts";

it.skipIf(!hasRedis)("carries the queues' stored settings to a config that declares none", async () => {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  const queue_configs = { "tenant-*": { type: "fifo", message_group_field: "user" } };
  const source = deployment(queuesOn(onFile(), { queue_configs }));
  const target = deployment(queuesOn(onRedis(redis)));
  await source.during((engine) => enqueue(engine, "tenant-a", "work", { user: 1 }));
  expect(await migrate(source, target)).toMatchObject({ code: 0 });
  const withoutGroup = target.during((engine) => enqueue(engine, "tenant-b", "work", {}));
  await expect(withoutGroup).rejects.toThrow(/groups jobs by the payload's field "user"/);
});

it.skipIf(!hasRedis)("carries a history and a backlog with keys to Redis and back", async () => {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  const queue_configs = { q: { history: "1h", backoff_ms: 0, per_key: { field: "t", concurrency: 1 } } };
  const [first, second, third] = [onFile(), onRedis(redis), onFile()].map((on) =>
    deployment(queuesOn(on, { queue_configs })),
  );
  const history = (engine) => engine.call("iii::queue::list_history", { queue: "q", tags: ["old"] });
  const before = await first.during(async (engine) => {
    let runs = 0;
    engine.registerFunction("flaky", () => (runs++ ? "ok" : Promise.reject(new Error("It broke."))));
    await engine.call("engine::queue::enqueue", { queue: "q", function_id: "flaky", data: { t: "a" }, tags: ["old"] });
    for (const t of "aab") await enqueue(engine, "q", "work", { t });
    await expect.poll(() => history(engine)).toMatchObject({ jobs: [{ attempts: [{ attempt: 1 }, { attempt: 2 }] }] });
    return history(engine);
  });
  expect([await migrate(first, second), await migrate(second, third)]).toMatchObject([{ code: 0 }, { code: 0 }]);
  const engine = await third.start();
  expect(await history(engine)).toEqual(before);
  const order = [];
  engine.registerFunction("work", ({ t }) => void order.push(t));
  await expect.poll(() => order).toEqual(["a", "b", "a"]);
});
