import { openMemoryQueue, registerAdapter } from "@iii-ts/core";
import { talliesOf } from "@iii-ts/jobs";
import { expect, test } from "vitest";
import { fail, restartableEngine, testEngine } from "../../../test-support/test-engine.ts";

const PATIENTLY = { timeout: 15_000 };

/** An adapter with only the required methods, whose jobs outlast its engines. */
function withoutCounts(name) {
  let inner;
  registerAdapter({
    kind: "queue",
    name,
    create(engine) {
      inner ??= openMemoryQueue(engine);
      const { enqueue, subscribe, unsubscribe } = inner;
      return { enqueue, subscribe, unsubscribe, async destroy() {} };
    },
  });
  return { queue: { adapter: name } };
}

/** Lets idle time pass until exactly these queues are left. */
function expectLeft({ clock, call, engine }, names) {
  const left = async () => {
    await clock.advance("2m");
    const { inboxes } = await call("engine::queue::overview");
    const counted = [...talliesOf(engine).allTotals()].map(({ inbox }) => inbox.queue);
    return { listed: inboxes.map(({ name }) => name), counted: counted.sort() };
  };
  return expect.poll(left, PATIENTLY).toEqual({ listed: names, counted: names });
}

test.each([
  ["memory", () => testEngine()],
  ["file", () => restartableEngine()()],
])("on %s, a name that is empty and unused is released, and works again", async (_name, start) => {
  const started = await start();
  const { record, enqueue, call } = started;
  const runs = record("run", (payload) => payload === "fails" && fail("NO_RETRY: no"));
  await Promise.all(Array.from({ length: 100 }, (_, index) => enqueue(`once-${index}`, "run", index)));
  await enqueue("dead", "run", "fails");
  await enqueue("delayed", "run", 0, { delay_ms: 10 ** 10 });
  await enqueue("waiting", "absent", 0);
  await enqueue("paused", "run", 0);
  await expect.poll(() => runs.length).toBe(102);
  await call("iii::queue::pause", { queue: "paused" });
  await expectLeft(started, ["dead", "default", "delayed", "paused", "waiting"]);
  await enqueue("once-0", "run", "again");
  await expect.poll(() => runs.at(-1)).toBe("again");
});

test("on an adapter with no counts, a name is released once all its jobs have ended", async () => {
  const started = await testEngine(withoutCounts("uncounted"));
  started.record("run");
  await started.enqueue("once", "run", 0);
  await started.enqueue("waiting", "absent", 0);
  await expectLeft(started, ["default", "waiting"]);
});

test("on an adapter with no counts, the jobs of an undeclared queue run after a restart", async () => {
  const restart = restartableEngine(withoutCounts("lasting"));
  const before = await restart();
  for (let index = 0; index < 20; index++) await before.enqueue("undeclared", "run", index);
  const runs = (await restart()).record("run");
  await expect.poll(() => runs.length).toBe(20);
});
