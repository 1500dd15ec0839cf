import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import "@iii-ts/adapter-file";
import { expect, onTestFinished, test } from "vitest";
import { engineWith, enqueue, recorded } from "../../../../test-support/embedded-engine.ts";
import { rawWorker } from "../../../../test-support/raw-worker.ts";
import { ManualClock } from "../../../testing/src/manual-clock.ts";

function keeperOn(engine) {
  const worker = rawWorker(engine);
  const introduction = { function_id: "engine::workers::register", data: {}, metadata: { keeps_jobs: true } };
  worker.send({ type: "invokefunction", action: { type: "void" }, ...introduction });
  return worker;
}

/** An engine on files that another left with the first of two jobs running, and that job's call. */
async function afterRestart() {
  const file_path = mkdtempSync(join(tmpdir(), "iii-ts-"));
  onTestFinished(() => rmSync(file_path, { recursive: true, force: true }));
  const clock = new ManualClock(1e12, 0);
  const queue_configs = { work: { concurrency: 1, timeout_ms: 60_000 } };
  const start = () =>
    engineWith(
      { "iii-queue": { adapter: { name: "file", config: { file_path } }, queue_configs } },
      { clock, shutdownTimeoutMs: 0 },
    );
  const before = await start();
  const worker = keeperOn(before);
  worker.send({ type: "registerfunction", id: "f" });
  for (const data of [1, 2]) await enqueue(before, "work", "f", data);
  await expect.poll(() => worker.framesOf("invokefunction")).toHaveLength(1);
  await before.shutdown();
  expect(worker.framesOf("cancelinvocation")).toMatchObject([{ error: { code: "JOB_LEFT" } }]);
  const [{ invocation_id, ticket, metadata }] = worker.framesOf("invokefunction");
  const engine = await start();
  const advance = (ms) => {
    const end = clock.now() + ms;
    while (clock.step(end));
  };
  const counts = async () =>
    (await engine.call("engine::queue::overview", {})).inboxes.find(({ name }) => name === "work");
  return {
    engine,
    advance,
    counts,
    offer: { type: "takeup", invocation_id, ticket, job_id: metadata.job_id, elapsed_ms: 0 },
  };
}

test("a job that was left keeps its slot for longer than the grace, and then starts again", async () => {
  const { engine, advance, counts } = await afterRestart();
  const started = recorded(engine, "f");
  advance(10_000);
  await enqueue(engine, "work", "f", 3);
  expect(await counts()).toMatchObject({ running: 1, waiting: 2 });
  advance(2000);
  await expect.poll(() => started).toEqual([1, 2, 3]);
});

test("a job that is taken up has the rest of its timeout", async () => {
  const { engine, advance, offer } = await afterRestart();
  const worker = keeperOn(engine);
  worker.send({ ...offer, elapsed_ms: 45_000 });
  await expect.poll(() => worker.framesOf("takenup")).toMatchObject([{ ticket: expect.any(String) }]);
  advance(14_999);
  expect(worker.framesOf("cancelinvocation")).toEqual([]);
  advance(1);
  expect(worker.framesOf("cancelinvocation")).toMatchObject([{ error: { code: "JOB_TIMEOUT" } }]);
});

test("an offer that is malformed, or is for another run, is refused and changes nothing", async () => {
  const { engine, offer } = await afterRestart();
  const worker = keeperOn(engine);
  const changes = [
    { ticket: "x" },
    { ticket: 7 },
    { elapsed_ms: -1 },
    { ticket: offer.ticket.replace(":0:0:", ":1:0:") },
  ];
  for (const [index, change] of changes.entries()) worker.send({ ...offer, invocation_id: `${index}`, ...change });
  const codes = () => worker.framesOf("takenup").map(({ error }) => error?.code);
  await expect.poll(codes).toEqual([...Array(3).fill("deserialization_error"), "JOB_CANCELLED"]);
  expect(worker.session.peer.load).toBe(0);
  worker.send(offer);
  await expect.poll(() => worker.framesOf("takenup")[4]).toHaveProperty("ticket");
});
