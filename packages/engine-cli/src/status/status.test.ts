import { notApplied } from "@iii-ts/core";
import { producerOf } from "@iii-ts/jobs";
import { deferred } from "@iii-ts/protocol";
import { expect, onTestFinished, test, vi } from "vitest";
import { listeningEngine } from "../../../../test-support/listening-engine.ts";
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
  expect((await cli("status")).stdout).toMatch(/Behind: 1 job waiting, the oldest for 6m.*hangs: iii queue jobs q/s);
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
