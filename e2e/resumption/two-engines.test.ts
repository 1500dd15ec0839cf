import { describe, expect, test } from "vitest";
import { connect } from "../support/clients.ts";
import { patientWorker, STORES, useStore } from "./deployments.ts";

for (const [name, { isAvailable, start }] of Object.entries(STORES)) {
  if (!start) continue;
  describe.runIf(isAvailable)(`on ${name}`, () => {
    const startEngines = useStore(name);

    /** The worker runs the first of two jobs of a group, through the first engine. A rival waits on the second. */
    async function startJob(engines, reachable = engines) {
      await engines[1].kill();
      const worker = patientWorker(reachable);
      const id = await worker.enqueue("ordered", "work", { group: "g", n: 1 }, { keep_result: true });
      await worker.enqueue("ordered", "work", { group: "g", n: 2 });
      await expect.poll(() => worker.runs.length).toBe(1);
      await engines[1].start();
      return { worker, id, run: worker.runs[0] };
    }

    async function expectFinishesOnce({ worker, id, run }, rival) {
      run.end("once");
      await expect.poll(() => rival.jobOf("ordered", id)).toMatchObject({ status: "done", result: "once" });
      await expect.poll(() => [...worker.runs, ...rival.runs].map(({ payload }) => payload.n)).toEqual([1, 2]);
      expect(run.signal.aborted).toBe(false);
    }

    test("a job moves at a clean stop, which does not wait for it, and moves back at a kill", async () => {
      const engines = await startEngines(2, { shutdown_timeout_ms: 60_000 });
      const job = await startJob(engines);
      const rival = patientWorker(engines.toReversed());
      expect(await engines[0].terminate()).toMatchObject({ code: 0 });
      await engines[0].start();
      await job.worker.lose(engines[1].kill);
      await expectFinishesOnce(job, rival);
    });

    // It takes 5 s, and the store plays no part in it.
    if (name === "redis")
      test("a job leaves an engine that falls silent, before its lease ends", async () => {
        const engines = await startEngines(2);
        const job = await startJob(engines);
        const rival = patientWorker([engines[1]]);
        await job.worker.lose(engines[0].pause);
        await expectFinishesOnce(job, rival);
      });

    for (const end of ["kill", "terminate"]) {
      test(`after ${end}, a worker that reaches no engine gets its signal before the job starts again`, async () => {
        const engines = await startEngines(2, { lease_ms: 2000 });
        const { run } = await startJob(engines, [engines[0]]);
        const seen = [];
        connect(engines[1]).record("work", ({ n }) => seen.push([n, run.signal.reason?.code]));
        await engines[0][end]();
        await expect.poll(() => seen[0]).toEqual([1, "CONNECTION_LOST"]);
      });
    }
  });
}
