import { expect, test } from "vitest";
import { connect } from "../../support/clients.ts";
import { atOnce, distinct, gate, range, uniqueName } from "../../support/steps.ts";

/** Jobs run on `workerEngine` and are controlled from `engine`: two engines where the backend can be shared. */
export function jobControlCases(engine, workerEngine) {
  function cast(queue) {
    const operator = connect(engine);
    const control = (verb, message_id, more) => operator.call(`iii::queue::${verb}`, { queue, message_id, ...more });
    const name = uniqueName();
    const add = (payload, options) => operator.enqueue(queue, name, payload, options);
    return { control, add, name, worker: connect(workerEngine) };
  }

  test("a thousand jobs that finish at once are all awaited, and an unknown id fails", async () => {
    const { control, add, name, worker } = cast("wide");
    worker.record(name, (n) => n);
    const jobs = await atOnce(1000, async (n) => control("await_job", await add(n, { keep_result: true })));
    expect(jobs.map(({ result }) => result)).toEqual(range(1000));
    await expect(control("await_job", "unknown")).rejects.toMatchObject({ code: "JOB_NOT_FOUND" });
  });

  test("a running job shows its progress, and cancelling it aborts its handler and fails its waiter", async () => {
    const { control, add, name, worker } = cast("default");
    const aborted = gate();
    worker.record(name, async (_, { job_id, queue }, { signal }) => {
      signal.addEventListener("abort", aborted.open);
      await worker.call("iii::queue::report_progress", { queue, message_id: job_id, progress: 50 });
      await aborted.opened;
    });
    const id = await add({}, { keep_result: true });
    const waiter = control("await_job", id).catch((error) => error);
    await expect.poll(() => control("get_job", id)).toMatchObject({ status: "running", progress: 50 });
    expect(await control("cancel_job", id)).toEqual({ cancelled: true });
    await aborted.opened;
    expect(await waiter).toMatchObject({ code: "JOB_CANCELLED" });
  });

  test("a paused queue collects, and a dedup key is freed by cancel, purge, dead letter and success", async () => {
    const { control, add, name, worker } = cast("pausable");
    const runs = worker.record(name, (label) => (label === "dies" ? Promise.reject(new Error("NO_RETRY")) : label));
    const once = async (label) => {
      const ids = await atOnce(3, () => add(label, { dedup_key: name, keep_result: true }));
      expect(distinct(ids)).toHaveLength(1);
      return ids[0];
    };
    await control("pause");
    await control("cancel_job", await once("cancelled"));
    await once("purged");
    expect(await control("list_jobs", undefined, { status: "waiting" })).toMatchObject({ jobs: [{ data: "purged" }] });
    expect(await control("purge")).toMatchObject({ purged: 1 });
    for (const label of ["dies", "succeeds", "follows"]) {
      const id = await once(label);
      await control("resume");
      await control("await_job", id);
      await control("pause");
    }
    expect(runs).toEqual(["dies", "succeeds", "follows"]);
  });

  test("a debounced burst from several engines and a transaction runs its last payload", async () => {
    const { add, name, worker } = cast("wide");
    const runs = worker.record(name);
    const job = (data, wait_ms) => ({ queue: "wide", function_id: name, data, debounce: { key: "k", wait_ms } });
    const { debounce } = job(0, "1h");
    await Promise.all([
      atOnce(20, (n) => add(n, { debounce })),
      worker.transact({ enqueue: [job(1, "1h"), job(2, "1h")] }),
    ]);
    const ofBurst = async () =>
      (await worker.call("iii::queue::list_jobs", { queue: "wide", status: "delayed" })).jobs.filter(
        (each) => each.function_id === name,
      );
    expect(await ofBurst()).toHaveLength(1);
    await worker.transact({ enqueue: [job("last", 10)] });
    await expect.poll(() => runs.at(-1)).toBe("last");
    expect([runs, await ofBurst()]).toEqual([["last"], []]);
  });

  test("a rate limit counts the deliveries of every engine", async () => {
    const { control, add, name, worker } = cast("limited");
    const runs = [worker, connect(engine)].map(({ record }) => record(name));
    await atOnce(6, (n) => add(n));
    await expect.poll(() => runs.flat()).toHaveLength(2);
    expect((await control("list_jobs", undefined, { status: "waiting" })).jobs).toHaveLength(4);
  });
}

export function missingJobControlCases(engine, backend) {
  const refusal = { message: expect.stringMatching(new RegExp(`UNSUPPORTED.*${backend.queue}`)) };

  test.each([{ dedup_key: "once" }, { keep_result: true }, { debounce: { key: "k", wait_ms: 1 } }])(
    "a job with %j is refused",
    async (option) => {
      const [{ enqueue, transact, get }, name] = [connect(engine), uniqueName()];
      await expect(enqueue("default", name, {}, option)).rejects.toMatchObject(refusal);
      const writes = [{ type: "set", scope: name, key: "k", value: 1 }];
      const job = { queue: "default", function_id: name, data: {}, ...option };
      await expect(transact({ writes, enqueue: [job] })).rejects.toMatchObject(refusal);
      expect(await get(name, "k")).toBeUndefined();
    },
  );

  test.each([
    ["get_job", { message_id: "any" }],
    ["await_job", { message_id: "any" }],
    ["cancel_job", { message_id: "any" }],
    ["report_progress", { message_id: "any", progress: 1 }],
    ["list_jobs", { status: "waiting" }],
    ["reassign", { from: "a", to: "b" }],
    ["pause", {}],
    ["resume", {}],
    ["purge", {}],
  ])("%s is refused", async (verb, fields) => {
    const request = { queue: "default", ...fields };
    await expect(connect(engine).call(`iii::queue::${verb}`, request)).rejects.toMatchObject(refusal);
  });

  test("a rate limit stops the start", async () => {
    const queue_configs = { limited: { rate_limit: { max: 1, per_ms: 1000 } } };
    await expect(backend.engines(1, { queue_configs })).rejects.toMatchObject(refusal);
  });
}
