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
