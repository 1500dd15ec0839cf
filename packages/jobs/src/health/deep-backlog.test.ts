import "@iii-ts/adapter-file";
import "@iii-ts/adapter-postgres";
import "@iii-ts/adapter-redis";
import { expect, onTestFinished, test } from "vitest";
import { folderForTest } from "../../../../e2e/support/processes.ts";
import { engineWith, enqueue } from "../../../../test-support/embedded-engine.ts";
import { redisAdapter } from "../../../../test-support/fleet.ts";
import { hasPostgres, startPostgres } from "../../../../test-support/postgres.ts";
import { hasRedis, startRedis } from "../../../../test-support/redis.ts";
import { hang } from "../../../../test-support/test-engine.ts";

async function started(start) {
  const server = await start();
  onTestFinished(() => server.stop());
  return server;
}

const ADAPTERS = {
  memory: () => "memory",
  file: () => "file",
  ...(hasRedis && { redis: async () => redisAdapter(await started(startRedis)) }),
  ...(hasPostgres && {
    postgres: async () => ({ name: "postgres", config: { postgres_url: (await started(startPostgres)).url } }),
  }),
};

test.each(Object.keys(ADAPTERS))("on %s, absent functions are found behind more jobs than are read", async (name) => {
  const engine = await engineWith({ "iii-queue": { adapter: await ADAPTERS[name]() } }, { baseDir: folderForTest() });
  const add = (count, id) => Promise.all(Array.from({ length: count }, (_, n) => enqueue(engine, "q", id, n)));
  const overview = () => engine.call("engine::queue::overview", {});
  for (const id of ["slow", "slower"]) {
    engine.registerFunction(id, hang);
    await add(300, id);
  }
  expect((await overview()).verdict).toMatchObject({ state: "healthy", summary: "Nothing is stuck." });
  await add(300, "absent");
  await add(50, "misspelt");
  expect((await overview()).inboxes.find((inbox) => inbox.name === "q").faults).toMatchObject([
    { function_id: "absent", severity: "error", is_sampled: true },
    { function_id: "misspelt", waiting: 50 },
  ]);
});
