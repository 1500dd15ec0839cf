import "@iii-ts/adapter-file";
import "@iii-ts/queue-worker";
import "@iii-ts/state-worker";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deferred } from "@iii-ts/protocol";
import { expect, onTestFinished, test } from "vitest";
import { rawWorker } from "../../../../test-support/raw-worker.ts";
import { EngineBuilder } from "../builder/builder.ts";
import { silentLogger } from "../observe/logger.ts";

function starter() {
  const baseDir = mkdtempSync(join(tmpdir(), "iii-ts-"));
  onTestFinished(() => rmSync(baseDir, { recursive: true, force: true }));
  return async (shutdownTimeoutMs) => {
    const engine = await new EngineBuilder({ baseDir, shutdownTimeoutMs, log: silentLogger })
      .addWorker("iii-state")
      .addWorker("iii-queue")
      .build();
    onTestFinished(() => engine.shutdown());
    return engine;
  };
}

const enqueue = (engine, payload, options) =>
  engine.call("run", payload, { action: { type: "enqueue", queue: "q", ...options } });
const waitingJobs = async (engine) =>
  (await engine.call("iii::queue::list_jobs", { queue: "q", status: "waiting" })).jobs;

test("a running handler finishes and writes its results; nothing new starts", async () => {
  const start = starter();
  const engine = await start(60_000);
  const [began, gate] = [deferred(), deferred()];
  engine.registerFunction("run", async (value) => {
    began.resolve();
    await gate.promise;
    await engine.call("state::set", { scope: "s", key: "k", value });
    await enqueue(engine, "follow-up");
  });
  const { messageReceiptId: message_id } = await enqueue(engine, "later", { delay_ms: 3_600_000, keep_result: true });
  const awaited = engine.call("iii::queue::await_job", { queue: "q", message_id }).catch(({ code }) => code);
  await enqueue(engine, "first");
  await began.promise;
  const idle = rawWorker(engine);
  const stopped = engine.shutdown();
  idle.send({ type: "invokefunction", invocation_id: "1", function_id: "state::get", data: { scope: "s", key: "k" } });
  gate.resolve();
  await stopped;
  expect(idle.framesOf("invocationresult")[0].error).toMatchObject({ code: "SHUTTING_DOWN", reason: "NOT_APPLIED" });
  expect(await awaited).toBe("SHUTTING_DOWN");
  const next = await start();
  expect([await next.call("state::get", { scope: "s", key: "k" }), await waitingJobs(next)]).toMatchObject([
    "first",
    [{ data: "follow-up" }],
  ]);
});

test("a handler that outlasts the timeout has its job released, at no cost to it", async () => {
  const start = starter();
  const engine = await start(0);
  const began = deferred();
  engine.registerFunction("run", () => new Promise(() => began.resolve()));
  const { messageReceiptId } = await enqueue(engine, 1);
  await began.promise;
  await engine.shutdown();
  const { adapter } = (await start()).backends[1];
  expect(await adapter.control.get({ queue: "q" }, messageReceiptId)).toMatchObject({
    status: "waiting",
    attempts: 0,
    interruptions: 0,
  });
});
