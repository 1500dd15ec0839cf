import { expect, test } from "vitest";
import { connect } from "../../support/clients.ts";
import { atOnce, fail, gate, range, uniqueName } from "../../support/steps.ts";

export function queueCases(engine, backend) {
  test("a FIFO group keeps its order through retries, while another group moves", async () => {
    const [{ enqueue, record }, name, stuck] = [connect(engine), uniqueName(), gate()];
    const runs = { slow: [], quick: [] };
    await atOnce(20, (n) => enqueue("ordered", name, { group: n < 3 ? "slow" : "quick", n }));
    record(name, async ({ group, n }, { attempt }) => {
      runs[group].push(n);
      if (n === 0 && attempt < 3) fail("not yet");
      if (n === 0) await stuck.opened;
    });
    await expect.poll(() => runs).toEqual({ slow: [0, 0, 0], quick: range(20).slice(3) });
    stuck.open();
    await expect.poll(() => runs.slow).toEqual([0, 0, 0, 1, 2]);
  });

  test("a dead letter keeps its receipt id and its error, and can be redriven or discarded", async () => {
    const [{ call, enqueue, record, deadLetters }, name] = [connect(engine), uniqueName()];
    const done = [];
    let isBroken = true;
    record(name, (n, { job_id }) => (isBroken ? fail(`job ${n} broke`) : void done.push(job_id)));
    const ids = await atOnce(2, (n) => enqueue("default", name, n));
    await expect
      .poll(async () => (await deadLetters("default")).sort((a, b) => a.payload - b.payload))
      .toMatchObject(ids.map((id, n) => ({ id, payload: n, error: `job ${n} broke`, retries: 3 })));
    isBroken = false;
    await call("iii::queue::discard_message", { queue: "default", message_id: ids[0] });
    await call("iii::queue::redrive_message", { queue: "default", message_id: ids[1] });
    await expect.poll(() => done).toEqual([ids[1]]);
    expect(await deadLetters("default")).toEqual([]);
  });

  test("subscribers that are allowed 1 and 5 attempts get exactly that", async () => {
    const [{ listen, publish, stats }, topic] = [connect(engine), uniqueName()];
    const runs = [1, 5].map((maxRetries) => {
      const config = { topic, queue_config: { maxRetries, backoffDelayMs: 1 } };
      return listen("durable:subscriber", `${topic}::${maxRetries}`, config, () => fail("always"));
    });
    await publish(topic, {});
    await expect.poll(() => stats(topic)).toMatchObject({ dlq_depth: 2 });
    expect(runs.map(({ length }) => length)).toEqual([1, 5]);
  });

  test("a snooze uses no attempt, and a dead-letter trigger hears of the job's last one", async () => {
    const [{ enqueue, record, listen, registered }, name, attempts] = [connect(engine), uniqueName(), []];
    const events = listen("dead-letter", `${name}::died`, { function_id: name });
    record(name, (_, { attempt }) => fail(attempts.push(attempt) < 3 ? "SNOOZE 20" : "broken"));
    await registered();
    const message_id = await enqueue("wide", name, { n: 1 }, { max_retries: 2, backoff_ms: 1 });
    await expect.poll(() => events).toMatchObject([{ message_id, data: { n: 1 }, error: { message: "broken" } }]);
    expect(attempts).toEqual([1, 1, 1, 2]);
  });

  test("a backlog of delayed jobs that no worker can run is never called healthy", async () => {
    const [alone] = await backend.engines(1);
    const { call, enqueue } = connect(alone);
    const verdict = async () => (await call("engine::queue::overview", {})).verdict.state;
    await expect.poll(verdict).toBe("healthy");
    await enqueue("default", "absent", {}, { delay_ms: "1h" });
    expect(await verdict()).toBe(backend.hasJobControl ? "warning" : "unknown");
  });

  test("a delayed job does not run early", async () => {
    const [{ enqueue, record }, name, times] = [connect(engine), uniqueName(), []];
    record(name, () => void times.push(Date.now()));
    const run_at = Date.now() + 300;
    await enqueue("default", name, {}, { run_at });
    await expect.poll(() => times).toHaveLength(1);
    expect(times[0]).toBeGreaterThanOrEqual(run_at);
  });

  test("a job with a priority overtakes those that wait", async () => {
    const [alone] = await backend.engines(1, { queue_configs: { serial: { concurrency: 1 } } });
    const [{ enqueue, record }, busy] = [connect(alone), gate()];
    const runs = record("work", () => busy.opened);
    await atOnce(20, () => enqueue("serial", "work", "ordinary"));
    await expect.poll(() => runs).toHaveLength(1);
    await enqueue("serial", "work", "urgent", { priority: 9 });
    busy.open();
    await expect.poll(() => runs).toHaveLength(21);
    expect(runs.indexOf("urgent")).toBe(1);
  });

  test("and so does one that was enqueued while its function had no worker", async () => {
    const [alone] = await backend.engines(1, { queue_configs: { serial: { concurrency: 1 } } });
    const { enqueue, record } = connect(alone);
    await atOnce(20, () => enqueue("serial", "work", "ordinary"));
    await enqueue("serial", "work", "urgent", { priority: 9 });
    const runs = record("work");
    await expect.poll(() => runs).toHaveLength(21);
    expect(runs[0]).toBe("urgent");
  });
}
