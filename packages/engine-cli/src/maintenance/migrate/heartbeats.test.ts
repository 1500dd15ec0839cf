import { expect, onTestFinished, test } from "vitest";
import { engineWith } from "../../../../../test-support/embedded-engine.ts";
import { hasRedis, startRedis } from "../../../../../test-support/redis.ts";
import { deployment, migrate, onRedis, set, stateOn } from "../../../test-support/deployments.ts";

const scope = "__iii__/engines";

async function inStore(selection, work) {
  const state = await (await engineWith({})).openAdapter("state", selection);
  return work(state.transactional).finally(() => state.destroy());
}

test.skipIf(!hasRedis)("the heartbeats that dead engines left are neither copied nor taken for data", async () => {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  const [source, target] = [onRedis(redis), onRedis(redis)];
  const [from, to] = [deployment(stateOn(source)), deployment(stateOn(target))];
  await from.during((engine) => set(engine, "users", "ada", 1));
  const entry = { value: "{}", version: "1", expiresAt: Date.now() + 600_000 };
  for (const [key, selection] of Object.entries({ source, target })) {
    await inStore(selection, (store) => store.commit([{ checks: [], writes: [{ scope, key, entry }], jobs: [] }]));
  }
  const { code, stdout, stderr } = await migrate(from, to, "--json");
  expect({ code, stderr }).toEqual({ code: 0, stderr: expect.not.stringContaining(scope) });
  expect(JSON.parse(stdout).targets).toMatchObject([{ keys: 1 }]);
  expect(await inStore(target, (store) => store.read([{ scope, key: "source" }], 1))).toMatchObject({
    entries: [undefined],
  });
});
