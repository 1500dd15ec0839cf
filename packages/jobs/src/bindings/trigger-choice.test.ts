import { expect, test, vi } from "vitest";
import { TriggerChoice } from "./trigger-choice.ts";

/** Two triggers that both take every job, the newest first. Only the workers in `present` can still be called. */
async function chooseWith(...present) {
  const takersOf = vi.fn(async () => []);
  const sharing = { accepts: () => true, mayHaveToWait: () => false, takersOf };
  const plans = ["new", "old"].map((worker) => ({ sharing, target: { functionId: "seen", onlyOn: () => worker } }));
  const site = {
    engine: { functions: { canRun: (_, worker) => present.includes(worker) } },
    inbox: { topic: "state:seen", subscription: "seen#1" },
    asides: { mostPresentOf: async () => [] },
  };
  const plan = await new TriggerChoice(site, plans).make({ job: { id: "job", body: "{}" } });
  return { worker: plan?.target.onlyOn(), isSetAside: takersOf.mock.calls.length > 0 };
}

test("a job goes to the newest trigger that still has its worker", async () => {
  expect(await chooseWith("new", "old")).toEqual({ worker: "new", isSetAside: false });
  expect(await chooseWith("old")).toEqual({ worker: "old", isSetAside: false });
});

test("a job is not set aside because all its triggers lost their workers while it was being claimed", async () => {
  expect(await chooseWith()).toEqual({ worker: "new", isSetAside: false });
});
