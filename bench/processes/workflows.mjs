import { setTimeout as sleep } from "node:timers/promises";
import { defineWorkflow, registerWorker } from "@iii-ts/sdk";
import { runner, STEPS } from "./runs.mjs";
import { batchProducer, now } from "./workload.mjs";

const steps = defineWorkflow("steps");
const long = defineWorkflow("long");
const sleeper = defineWorkflow("sleeper");

/** One process that starts runs and serves them, as an application of DBOS does. */
export function worker({ url }) {
  const iii = registerWorker(url, { invocationTimeoutMs: 120_000 });
  iii.handle(steps, async (_, run) => {
    let sum = 0;
    for (let step = 0; step < STEPS; step++) sum += await run.step("step", () => 1);
    return sum;
  });
  iii.handle(long, async (count, run) => {
    const times = [];
    for (let step = 0; step < count; step++) times.push(await run.step("step", now));
    return times;
  });
  iii.handle(sleeper, (_, run) => run.sleep("sleep", "30d"));

  const runToEnd = async (workflow, input) => (await iii.start(workflow, input)).result();
  async function isAnyAwake() {
    const payload = { workflow: sleeper.id, status: "running", limit: 1 };
    const { runs, cursor } = await iii.trigger({ function_id: "workflow::list", payload });
    return runs.length > 0 || cursor !== undefined;
  }
  const idOf = (n) => String(n).padStart(9, "0");
  const sleepers = batchProducer((inputs) =>
    iii.transaction((tx) => {
      for (const input of inputs) tx.start(sleeper, input, { id: idOf(input.n) });
    }),
  );

  return {
    ...runner((input) => runToEnd(steps, input)),
    /** Gives the time of each step of one run. */
    timeSteps: (count) => runToEnd(long, count),
    /** Starts runs, and resolves once this worker has run each up to its sleep. */
    async putToSleep(count) {
      await sleepers.flood(count);
      while (await isAnyAwake()) await sleep(100);
      return count;
    },
    /** What one of those runs waits for. */
    waitsOf: async (n) => (await iii.run(sleeper, idOf(n)).get()).waiting_for,
  };
}
