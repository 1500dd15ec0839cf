import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { connect } from "../support/clients.ts";
import { engineForTest, pathOf } from "../support/processes.ts";

const nodeArgs = ["--import", pathToFileURL(pathOf("programs/slipping-clock.mjs")).href];
const queue_configs = { limited: { rate_limit: { max: 1, per_ms: 100 } }, flaky: { backoff_ms: 500 } };
const config = { workers: [{ name: "iii-state" }, { name: "iii-queue", config: { queue_configs } }] };

async function toggleClock({ run }, state) {
  run.child.kill("SIGUSR2");
  await run.prints(`The clock is ${state}`);
}

test("a clock that is a day ahead for a moment ends nothing early, holds nothing up, and is logged", async () => {
  const engine = await engineForTest({ config, nodeArgs });
  const { set, get, enqueue, record } = connect(engine);
  const runs = record("job");
  const attempts = record("flaky", (_, { attempt }) => (attempt === 1 ? Promise.reject(new Error("Once")) : null));
  await set("s", "session", "alive", { ttl_ms: 3_600_000 });
  await enqueue("default", "job", "in an hour", { delay_ms: 3_600_000 });

  await toggleClock(engine, "ahead");
  await Promise.all([enqueue("limited", "job", "during"), enqueue("flaky", "flaky"), enqueue("default", "job", "now")]);
  await expect.poll(() => runs.length >= 2 && attempts.length >= 1).toBe(true);
  expect(await get("s", "session")).toBe("alive");
  await toggleClock(engine, "right");

  await enqueue("limited", "job", "after");
  await expect.poll(() => [runs.toSorted(), attempts.length]).toEqual([["after", "during", "now"], 2]);
  await engine.run.prints("The system clock jumped");
});

test("a rate limit recovers from deliveries that an engine with a wrong clock counted", async () => {
  const env = { AHEAD_MS: "86400000" };
  const engine = await engineForTest({ config, nodeArgs, env });
  const { enqueue, record, stats } = connect(engine);
  const runs = record("job");
  await enqueue("limited", "job", "ahead");
  await expect.poll(() => stats("limited")).toMatchObject({ depth: 0 });
  env.AHEAD_MS = "0";
  await engine.restart();
  await expect.poll(() => enqueue("limited", "job", "right", { dedup_key: "once" }).catch(() => {})).toBeDefined();
  await expect.poll(() => runs).toEqual(["ahead", "right"]);
});
