import { expect, test } from "vitest";
import { fail, restartableEngine, testEngine } from "../../../../test-support/test-engine.ts";

const queue = "pay";

test("a purge as of a preview spares the jobs that came later, though earlier ones have gone", async () => {
  const { enqueue, call } = await testEngine();
  const [message_id] = await Promise.all([
    enqueue(queue, "absent", 1),
    enqueue(queue, "absent", 2, { delay_ms: 9000 }),
  ]);
  const { jobs, as_of } = await call("iii::queue::preview_purge", { queue });
  await call("iii::queue::cancel_job", { queue, message_id });
  await enqueue(queue, "absent", 3);
  expect([jobs, await call("iii::queue::purge", { queue, as_of })]).toEqual([2, { queue, purged: 1 }]);
  await expect(call("iii::queue::purge", { queue, as_of: "" })).rejects.toThrow("not one that preview_purge gave");
  expect(await call("iii::queue::list_jobs", { queue, status: "waiting" })).toMatchObject({ jobs: [{ data: 3 }] });
});

test("a preview does not outlast the engine of a backend that is not shared", async () => {
  const start = restartableEngine();
  const first = await start();
  await first.enqueue(queue, "absent", 1);
  const { as_of } = await first.call("iii::queue::preview_purge", { queue });
  const { call } = await start();
  await expect(call("iii::queue::purge", { queue, as_of })).rejects.toMatchObject({ code: "COUNT_CHANGED" });
});

test("on an adapter without marks, such a purge is refused once there are more jobs", async () => {
  const { engine, enqueue, call } = await testEngine();
  engine.backends.find(({ kind }) => kind === "queue").adapter.control.mark = undefined;
  await enqueue(queue, "absent", 1);
  const { as_of } = await call("iii::queue::preview_purge", { queue });
  const message_id = await enqueue(queue, "absent", 2);
  await expect(call("iii::queue::purge", { queue, as_of })).rejects.toMatchObject({ code: "COUNT_CHANGED" });
  await call("iii::queue::cancel_job", { queue, message_id });
  expect(await call("iii::queue::purge", { queue, as_of })).toMatchObject({ purged: 1 });
});

test("dead letters are counted by error, and redriven or discarded by error and by time", async () => {
  const { enqueue, record, call, clock, settle } = await testEngine();
  record("charge", (error) => fail(`NO_RETRY: ${error}`));
  const kill = async (...errors) => {
    await clock.advance("1s");
    for (const error of errors) await enqueue(queue, "charge", error);
    await settle();
  };
  await kill("a", "b", "b", "b", "a");
  const { groups, last_failed_at: failed_until, ...counts } = await call("engine::queue::dlq_errors", { queue });
  expect(counts).toEqual({ total: 5, examined: 5 });
  expect(groups).toMatchObject([
    { error: "NO_RETRY: b", count: 3 },
    { error: "NO_RETRY: a", count: 2 },
  ]);
  expect(await call("engine::queue::dlq_errors", { queue, limit: 2 })).toMatchObject({ total: 5, examined: 2 });

  await kill("b");
  await call("iii::queue::pause", { queue });
  const { error_id } = groups[0];
  await expect(call("iii::queue::discard", { queue, error_id, at_most: 3 })).rejects.toMatchObject({
    code: "COUNT_CHANGED",
  });
  expect(await call("iii::queue::discard", { queue, error_id: "" })).toMatchObject({ discarded: 0 });
  expect(await call("iii::queue::discard", { queue, error_id, failed_until, at_most: 3 })).toMatchObject({
    discarded: 3,
  });
  expect(await call("iii::queue::redrive", { queue, failed_until })).toMatchObject({ redriven: 2 });
  expect(await call("engine::queue::dlq_messages", { queue })).toMatchObject([{ payload: "b" }]);
});
