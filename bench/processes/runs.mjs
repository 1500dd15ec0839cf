import { producer } from "./workload.mjs";

export const STEPS = 10;
const RUNS_IN_FLIGHT = 100;

/** The methods of an application, given how it runs one workflow of `STEPS` steps, each of which gives 1, to its sum. */
export const runner = (runToEnd) =>
  producer(async (input) => {
    if ((await runToEnd(input)) !== STEPS) throw new Error("A workflow gave a wrong result.");
  }, RUNS_IN_FLIGHT);
