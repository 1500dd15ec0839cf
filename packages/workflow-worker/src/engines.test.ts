import "./index.ts";
import "@iii-ts/adapter-redis";
import { deferred } from "@iii-ts/core/protocol";
import { registerWorker } from "@iii-ts/sdk";
import { describe, expect, onTestFinished, test } from "vitest";
import { engineWith } from "../../../test-support/embedded-engine.ts";
import { redisAdapter, sharedRedis } from "../../../test-support/fleet.ts";
import { hasRedis } from "../../../test-support/redis.ts";
import { diary, flow, statusOf, untilAborted } from "../test-support/workflows.ts";

describe.runIf(hasRedis)("on two engines", () => {
  const redis = sharedRedis();

  /** The worker is on the first engine, and the caller on the second. */
  async function deployment() {
    const workers = {
      "iii-state": { adapter: redisAdapter(redis) },
      "iii-workflow": {},
      "iii-worker-manager": { port: 0 },
    };
    const first = await engineWith(workers, { shutdownTimeoutMs: 60_000 });
    const second = await engineWith(workers);
    const connect = (urls) => {
      const client = registerWorker(urls, { shutdownTimeoutMs: 0, onError() {} });
      onTestFinished(() => client.shutdown());
      return client;
    };
    return { first, second, connect, worker: connect(first.addresses), caller: connect(second.addresses) };
  }

  test("an instant value, a signal and a cancellation cross to a run on the other", async () => {
    const { worker, caller } = await deployment();
    const { log } = diary();
    const doors = caller.scope("doors");
    worker.handle(flow, async (_, run) => {
      log.push(await run.waitUntil("open", doors, "front", (value) => value === "open"));
      log.push(await run.race([run.step("slow", untilAborted), run.waitFor("x")]));
      await run.step("last", (context) => log.push("last") && untilAborted(context));
    });
    const handle = await caller.start(flow);
    await expect.poll(() => statusOf(handle)).toBe("waiting");
    await Promise.all(["shut", "open", "shut"].map((value) => doors.set("front", value)));
    await expect.poll(async () => (await handle.get()).running).toMatchObject([{ name: "slow" }]);
    await handle.signal("x", "signal");
    await expect.poll(() => log).toEqual(["open", "signal", "last"]);
    await handle.cancel();
    await expect(handle.result()).rejects.toMatchObject({ code: "RUN_CANCELLED" });
  });

  test("an engine that has never met a workflow tells of its paused run", async () => {
    const { second, worker } = await deployment();
    worker.handle(flow, () => Promise.reject(new TypeError("a bug")));
    const handle = await worker.start(flow);
    await expect.poll(() => statusOf(handle)).toBe("paused");
    const faults = async () => (await second.call("engine::queue::overview")).inboxes.flatMap((inbox) => inbox.faults);
    await expect.poll(faults).toMatchObject([{ code: "paused_runs", workflow: "flow", error: "a bug" }]);
  });

  test("an engine that shuts down hands a run on, and no step runs twice", async () => {
    const { first, second, connect, caller } = await deployment();
    const { log, note } = diary();
    const gate = deferred();
    const worker = connect(first.addresses);
    const code = async (_, run) => {
      await run.step("first", note("first", gate.promise));
      await run.step("second", note("second"));
    };
    worker.handle(flow, code);
    const handle = await caller.start(flow);
    await expect.poll(() => log).toEqual(["first"]);
    connect(second.addresses).handle(flow, code);
    const stopped = first.shutdown();
    gate.resolve();
    await Promise.all([stopped, handle.result()]);
    expect(log).toEqual(["first", "second"]);
  });
});
