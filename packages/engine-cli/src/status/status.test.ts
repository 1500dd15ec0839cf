import "@iii-ts/adapter-redis";
import { notApplied } from "@iii-ts/core";
import { producerOf } from "@iii-ts/jobs";
import { deferred } from "@iii-ts/protocol";
import { expect, onTestFinished, test, vi } from "vitest";
import { member, redisAdapter, SOON } from "../../../../test-support/fleet.ts";
import { listeningEngine } from "../../../../test-support/listening-engine.ts";
import { hasRedis, startRedis } from "../../../../test-support/redis.ts";
import { fail } from "../../../../test-support/test-engine.ts";
import { cli, servedEngine, values } from "../../test-support/served-engine.ts";

test("it tells a healthy engine from one with stuck jobs, and both are ready", async () => {
  const { enqueue, get } = await servedEngine();
  await get("s", "k");
  expect(await cli("status")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Ready.*1 worker connected.*State: memory adapter.*Nothing is stuck\.\n$/s),
  });
  await enqueue("q", "absent", 1);
  expect(await cli("status")).toMatchObject({ code: 0, stdout: expect.stringMatching(/1 waiting.*Start the worker/s) });
  expect(await values("status")).toMatchObject([
    { ready: true, stuck: [{ name: "q", problems: [{ code: "no_worker" }] }] },
  ]);
});

test("jobs that wait long behind a handler that hangs are stuck, unless a pause explains it", async () => {
  const { engine, record } = await servedEngine();
  const hang = deferred();
  onTestFinished(() => hang.resolve());
  const runs = record("hang", () => hang.promise);
  const enqueuedAt = Date.now() - 6 * 60_000;
  const job = (id) => ({ to: { queue: "q" }, id, body: "1", functionId: "hang", group: "g", enqueuedAt });
  await producerOf(engine).submit([job("first"), job("second")]);
  await expect.poll(() => runs.length).toBe(1);
  expect((await cli("status")).stdout).toMatch(
    /Behind: 1 job waiting. The oldest has waited for 6m.*hangs.*iii queue jobs q/s,
  );
  await cli("queue pause q");
  expect(await values("status")).toMatchObject([{ stuck: [{ problems: [{ code: "paused" }] }] }]);
});

test("a backend that fails means not ready, and an absent engine unreachable", async () => {
  const { engine } = await servedEngine();
  const { adapter } = engine.backends.find(({ kind }) => kind === "state");
  vi.spyOn(adapter, "get").mockRejectedValue(notApplied("The disk is gone."));
  expect(await cli("status")).toMatchObject({ code: 6, stdout: expect.stringMatching(/^Not ready.*disk is gone/s) });
  await engine.shutdown();
  expect(await cli("status")).toMatchObject({ code: 5, stdout: "" });
});

test("an engine without state or queues has a status, and other commands name the missing worker", async () => {
  const { url } = await listeningEngine();
  expect(await values(`status --url ${url}`)).toMatchObject([{ ready: true, stuck: [] }]);
  expect(await cli(`state list --url ${url}`)).toMatchObject({ code: 4, stderr: expect.stringMatching("iii-state") });
});

test("--check passes a healthy engine and a warning, and fails with 8 once jobs are stuck", async () => {
  const { enqueue } = await servedEngine();
  expect((await cli("status --check")).code).toBe(0);
  await enqueue("q", "absent", 1, { delay_ms: 86_400_000 });
  expect(await cli("status --check")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/1 job delayed.*1 warning/s),
  });
  await enqueue("q", "absent", 2);
  expect(await cli("status --check --json")).toMatchObject({
    code: 8,
    stdout: expect.stringContaining('"verdict":{"state":"stuck"'),
  });
});

test("an adapter without counts that has a dead letter shows no zero, and fails --check with 9", async () => {
  const { engine, enqueue, record } = await servedEngine();
  const runs = record("f", () => fail("NO_RETRY: no"));
  await enqueue("q", "f", 1);
  await expect.poll(() => runs).toEqual([1]);
  Object.defineProperty(engine.backends.find(({ kind }) => kind === "queue").adapter, "inspect", { value: undefined });
  const { code, stdout } = await cli("status --check");
  expect([code, (await cli("status")).code]).toEqual([9, 0]);
  expect(stdout).toMatch(/Jobs: waiting unknown, .*dead unknown.*cannot count its jobs.*may be stuck\.\n$/s);
});

test("lists and commands do not take a backend that is down for empty", async () => {
  const { engine, enqueue } = await servedEngine();
  await enqueue("q", "absent", 1);
  const { inspect } = engine.backends.find(({ kind }) => kind === "queue").adapter;
  vi.spyOn(inspect, "inboxes").mockRejectedValue(notApplied("The disk is gone."));
  expect(await cli("queue list")).toMatchObject({
    code: 6,
    stdout: expect.stringMatching(/^q +queue( +-){5} +unknown$/m),
  });
  for (const line of ["queue purge q -y", "queue jobs other", "dlq list", "bindings list"]) {
    expect(await cli(line)).toMatchObject({ code: 6, stderr: expect.stringContaining("disk is gone") });
  }
});

test.skipIf(!hasRedis)("an engine without workers counts those of the other, and asks for none", async () => {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  const adapter = redisAdapter(redis);
  const [a, b] = [await member(adapter), await member(adapter)];
  const gate = deferred();
  onTestFinished(() => gate.resolve());
  const { record, enqueue } = a.worker();
  record("slow", () => gate.promise);
  await Promise.all(Array.from({ length: 30 }, (_, n) => enqueue("q", "slow", n)));
  await expect
    .poll(() => cli(`status --check --url ${b.url}`), SOON)
    .toMatchObject({
      code: 0,
      stdout: expect.stringMatching(
        /1 worker connected to 2 engines:\n.*1 worker\.\n.*this one.*0 workers.*20 waiting.*10 running.*Nothing is stuck/s,
      ),
    });
});
