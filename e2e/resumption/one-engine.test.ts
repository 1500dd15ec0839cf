import { setImmediate as nextTurn } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { startProxy } from "../../test-support/tcp-proxy.ts";
import { connect, connectRaw } from "../support/clients.ts";
import { atOnce } from "../support/steps.ts";
import { patientWorker, STORES, useStore } from "./deployments.ts";

const KEPT = { keep_result: true };
const statusOf = (worker, queue, id) => expect.poll(() => worker.jobOf(queue, id));

for (const [name, { isAvailable }] of Object.entries(STORES)) {
  describe.runIf(isAvailable)(`on ${name}`, () => {
    const startEngines = useStore(name);

    test("every kind of job goes on through a kill and a clean stop, and finishes once and in order", async () => {
      const [engine] = await startEngines(1);
      const worker = patientWorker([engine]);
      const { runs, iii } = worker;
      for (const id of ["message", "change", "tick"]) iii.registerFunction(id, worker.handler);
      worker.bind("durable:subscriber", "message", { topic: "news" });
      worker.bind("state", "change", { scope: "s" });
      worker.bind("cron", "tick", { expression: "* * * * * *" });
      await worker.publish("news", "message");
      await worker.set("s", "k", 1);
      await worker.set("s", "k", 2);
      const first = await worker.enqueue("ordered", "work", { group: "g", n: 1 }, KEPT);
      await worker.enqueue("ordered", "work", { group: "g", n: 2 });
      const inGap = await worker.enqueue("single", "work", "ends in the gap", KEPT);
      await worker.enqueue("single", "work", "waits for the slot");
      await worker.enqueue("single", "work", "waits longer");
      await expect.poll(() => runs.length).toBe(5);
      await worker.call("iii::queue::report_progress", { queue: "ordered", message_id: first, progress: 40 });

      await worker.lose(engine.kill);
      runs.find(({ job_id }) => job_id === inGap).end("early");
      await engine.start();
      await statusOf(worker, "single", inGap).toMatchObject({ status: "done", result: "early" });
      await expect.poll(() => runs.at(-1).payload).toBe("waits for the slot");
      await worker.lose(engine.terminate);
      await engine.start();
      await statusOf(worker, "ordered", first).toMatchObject({ status: "running", progress: 40 });
      expect(runs).toHaveLength(6);

      for (const run of [...runs]) run.end("late");
      await statusOf(worker, "ordered", first).toMatchObject({ status: "done", result: "late", failed_attempts: 0 });
      await expect.poll(() => runs.length).toBe(10);
      expect(new Set(runs.map(({ job_id }) => job_id)).size).toBe(10);
      expect(runs.filter(({ signal, attempt }) => signal.aborted || attempt > 1)).toEqual([]);
    });

    test("a result that the engine got and never stored counts, and a call that it lost costs no attempt", async () => {
      const [engine] = await startEngines(1);
      const worker = patientWorker([engine]);
      const { runs } = worker;
      const id = await worker.enqueue("default", "work", "unconfirmed", KEPT);
      await expect.poll(() => runs.length).toBe(1);
      const caller = await worker.enqueue("ordered", "work", { group: "g" });
      await expect.poll(() => runs.length).toBe(2);
      engine.pause();
      runs[0].end("sent");
      runs[1].end(worker.get("s", "k"));
      await nextTurn();
      await worker.lose(engine.kill);
      await engine.start();
      await statusOf(worker, "default", id).toMatchObject({ status: "done", result: "sent" });
      await expect.poll(() => runs.slice(2)).toMatchObject([{ job_id: caller, attempt: 1 }]);
    });

    test("a broken link does not start a job again, and a cancel made meanwhile fires its signal", async () => {
      const [engine] = await startEngines(1);
      const proxy = await startProxy(engine.port);
      onTestFinished(proxy.close);
      const worker = patientWorker([{ url: `ws://127.0.0.1:${proxy.port}` }]);
      const { runs } = worker;
      const ids = [await worker.enqueue("default", "work", 0, KEPT), await worker.enqueue("default", "work", 1)];
      await expect.poll(() => runs.length).toBe(2);
      const resume = proxy.stall();
      await worker.lose(proxy.cut);
      await connect(engine).call("iii::queue::cancel_job", { queue: "default", message_id: ids[1] });
      resume();
      await expect.poll(() => runs[1].signal.reason).toMatchObject({ code: "JOB_CANCELLED" });
      runs[0].end("once");
      await statusOf(worker, "default", ids[0]).toMatchObject({ status: "done", result: "once" });
      expect(runs).toHaveLength(2);
    });
  });
}

describe("on file", () => {
  const startEngines = useStore("file");

  test("a job that was taken up keeps its timeout, its attempt and its cancellation", async () => {
    const [engine] = await startEngines(1);
    const worker = patientWorker([engine]);
    const { runs } = worker;
    const failing = await worker.enqueue("single", "work", "fails");
    await expect.poll(() => runs.length).toBe(1);
    runs[0].end(Promise.reject(new Error("first")));
    await expect.poll(() => runs.length).toBe(2);
    const cancelled = await worker.enqueue("default", "work", "cancelled");
    await expect.poll(() => runs.length).toBe(3);
    await worker.enqueue("brief", "work", "slow");
    await expect.poll(() => runs.length).toBe(4);

    await worker.lose(engine.kill);
    runs[1].end(Promise.reject(new Error("second")));
    await engine.start();
    await expect.poll(() => runs[4]).toMatchObject({ job_id: failing, attempt: 3 });
    await worker.cancel("default", cancelled);
    await expect.poll(() => runs[2].signal.reason).toMatchObject({ code: "JOB_CANCELLED" });
    await expect.poll(() => runs[3].signal.reason).toMatchObject({ code: "JOB_TIMEOUT" });
  });

  test("events of the same moment each go on in their own shard", async () => {
    const [engine] = await startEngines(1, { shards: 4 });
    const worker = patientWorker([engine]);
    worker.bind("state", "work", {});
    await worker.registered();
    await atOnce(8, (n) => worker.set(`scope-${n}`, "k", n));
    await expect.poll(() => worker.runs.length).toBe(8);
    await worker.lose(engine.kill);
    await engine.start();
    const [kept, ...ended] = worker.runs;
    for (const run of ended) run.end();
    await expect.poll(() => worker.stats("state:work")).toMatchObject({ depth: 1 });
    expect(await worker.jobOf("state:work", kept.job_id)).toMatchObject({ status: "running" });
    expect(worker.runs.map(({ signal }) => signal.aborted)).toEqual(Array(8).fill(false));
  });

  test("the jobs of another client start again as soon as the engine is back", async () => {
    const [engine] = await startEngines(1);
    const raw = await connectRaw(engine);
    raw.send({ type: "registerfunction", id: "work" });
    const client = connect(engine);
    const message_id = await client.enqueue("default", "work", 0);
    const job = () => client.call("iii::queue::get_job", { queue: "default", message_id });
    await expect.poll(job).toMatchObject({ status: "running" });
    await engine.restart("SIGKILL");
    expect(await job()).toMatchObject({ status: "waiting" });
  });
});
