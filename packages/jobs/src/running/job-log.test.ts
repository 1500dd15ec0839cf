import { ignore } from "@iii-ts/core/protocol";
import { repeat, throttledWarnings } from "@iii-ts/core/worker";
import { expect, it, onTestFinished, vi } from "vitest";
import { engineWith, enqueue } from "../../../../test-support/embedded-engine.ts";
import { rawWorker } from "../../../../test-support/raw-worker.ts";

function recordingLog() {
  const lines = [];
  const note = (fields, message) => lines.push({ ...fields, message });
  return { lines, log: { debug: ignore, info: ignore, warn: note, error: note } };
}

async function start() {
  const { lines, log } = recordingLog();
  const queue = { adapter: "memory", queue_configs: { work: { backoff_ms: 1 } } };
  return { lines, engine: await engineWith({ "iii-queue": queue }, { log }) };
}

it("logs a failed attempt of a job that then succeeds", async () => {
  const { engine, lines } = await start();
  engine.registerFunction("flaky", (_payload, { metadata }) => {
    if (metadata.attempt === 1) throw new Error("not yet");
  });
  const { messageReceiptId: job_id } = await enqueue(engine, "work", "flaky", {});
  await expect
    .poll(() => lines)
    .toMatchObject([{ job_id, queue: "work", function_id: "flaky", attempt: 1, error: "not yet" }]);
});

it("logs a lost worker with the reason, the job that it ran, and the takeover", async () => {
  const { engine, lines } = await start();
  const worker = rawWorker(engine);
  worker.send({ type: "registerfunction", id: "run" });
  const { messageReceiptId: job_id } = await enqueue(engine, "work", "run", {});
  await expect.poll(() => worker.framesOf("invokefunction")).toHaveLength(1);
  const worker_id = worker.session.peer.id;
  worker.session.peer.disconnect("It was in the way.");
  engine.registerFunction("run", ignore);
  await expect
    .poll(() => lines)
    .toMatchObject([
      { message: "A worker was lost", worker_id, running_calls: 1, reason: "It was in the way." },
      { job_id, worker_id },
      { job_id, interruptions: 1, message: expect.stringContaining("taken over") },
    ]);
});

it("says nothing of a caller that exits without closing", async () => {
  const { engine, lines } = await start();
  rawWorker(engine).session.closed(false);
  expect(lines).toEqual([]);
});

it("counts the warnings that it leaves out", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const { lines, log } = recordingLog();
  const warn = throttledWarnings(log);
  for (let n = 1; n <= 50; n++) warn({ n }, "Again");
  expect(lines).toMatchObject([{ n: 1 }]);
  vi.advanceTimersByTime(60_000);
  warn({ n: 51 }, "Again");
  expect(lines).toMatchObject([{ n: 1 }, { n: 50, left_out: 48 }, { n: 51 }]);
});

it("reports each failure of housekeeping, and goes on", async () => {
  const failures = [];
  const fail = () => Promise.reject("down");
  onTestFinished(repeat(1, fail, (error) => failures.push(error)));
  await expect.poll(() => failures.slice(0, 2)).toEqual(["down", "down"]);
});
