import { expect, test } from "vitest";
import { fail, testEngine } from "../../../../test-support/test-engine.ts";

test("binding_id and kind narrow an operation to one of the inboxes that share a name", async () => {
  const { record, bind, publish, enqueue, call, clock, settle } = await testEngine();
  for (const id of ["a", "b"]) {
    record(id, () => fail(id));
    bind("durable:subscriber", id, { topic: "t" });
  }
  await settle();
  await Promise.all([publish("t", 1), enqueue("t", "absent", 2)]);
  await clock.advance("1m");
  const all = async () => (await call("engine::queue::overview")).inboxes.filter(({ name }) => name === "t");
  const only = { queue: "t", binding_id: (await all())[1].binding_id };

  expect(await call("engine::queue::dlq_messages", only)).toMatchObject([{ error: "a" }]);
  await call("iii::queue::pause", only);
  expect(await call("iii::queue::redrive", only)).toMatchObject({ redriven: 1 });
  expect(await call("iii::queue::list_jobs", { ...only, status: "waiting" })).toMatchObject({ jobs: [{ data: 1 }] });
  expect(await call("iii::queue::discard", only)).toMatchObject({ discarded: 0 });
  expect(await call("iii::queue::purge", { queue: "t", kind: "queue" })).toMatchObject({ purged: 1 });
  await expect(call("iii::queue::pause", { queue: "t", binding_id: "gone" })).rejects.toMatchObject({
    code: "QUEUE_NOT_FOUND",
  });
  await expect(call("iii::queue::purge", { queue: "t", kind: "topics" })).rejects.toThrow(/kinds: queue, .*topic/);
  expect(await all()).toMatchObject([
    { kind: "queue", paused: false, waiting: 0 },
    { function_id: "a", paused: true, waiting: 1, dead: 0 },
    { function_id: "b", paused: false, waiting: 0, dead: 1 },
  ]);
});
