import { expect, test } from "vitest";
import { hang, testEngine } from "../../../../test-support/test-engine.ts";

const reportUncaught = () => process.emit("uncaughtExceptionMonitor", new Error("boom"));

test.each([
  ["an uncaught exception", reportUncaught, 10],
  ["a crash that the client cannot see", () => {}, 30],
])(
  "a job whose workers shut down after %s becomes a dead letter, and its neighbours do not",
  async (_how, crash, bound) => {
    const { worker, enqueue, clock, call } = await testEngine({ patienceMs: 5 });
    for (const name of ["before", "culprit", "after"]) await enqueue("q", "run", name);
    const finished = [];
    let crashes = 0;
    for (let life = 0; life <= bound; life++) {
      const { iii } = worker({ shutdownTimeoutMs: 0 });
      const running = new Map();
      iii.registerFunction("run", (name) => new Promise((resolve) => running.set(name, resolve)));
      // A neighbour is slow, and so finishes only where the culprit is not running.
      for (await clock.advance(0); running.size > 0 && !running.has("culprit"); await clock.advance(0)) {
        for (const [name, finish] of running) finish(finished.push(name));
        running.clear();
      }
      if (!running.has("culprit")) break;
      crashes++;
      crash();
      await iii.shutdown();
    }
    const dead = await call("engine::queue::dlq_messages", { topic: "q" });
    expect([crashes, dead.map(({ payload }) => payload), finished.sort()]).toEqual([
      bound,
      ["culprit"],
      ["after", "before"],
    ]);
  },
);

test("20 deploys cost a job nothing, also in a process that survived an exception earlier", async () => {
  const { worker, enqueue, settle, record, warnings } = await testEngine({ patienceMs: 5 });
  await enqueue("q", "run", 1);
  for (let deploy = 0; deploy < 20; deploy++) {
    const replica = worker({ shutdownTimeoutMs: 0 });
    reportUncaught();
    replica.record("run", hang);
    await settle();
    await replica.iii.shutdown();
  }
  const runs = record("run");
  await settle();
  expect([runs, warnings]).toEqual([[1], []]);
});
