import { describe } from "vitest";
import { BACKENDS, useBackend } from "./backends.ts";
import { crossingCallCases } from "./cases/calls.ts";
import { crashCases } from "./cases/crashes.ts";
import { growthCases } from "./cases/growth.ts";
import { jobControlCases, missingJobControlCases } from "./cases/job-control.ts";
import { ledgerCases } from "./cases/ledger.ts";
import { metricsCases } from "./cases/metrics.ts";
import { outageCases } from "./cases/outages.ts";
import { queueCases } from "./cases/queues.ts";
import { restartCases } from "./cases/restarts.ts";
import { stateCases } from "./cases/state.ts";
import { twoEngineCases } from "./cases/two-engines.ts";
import { valueCases } from "./cases/values.ts";
import { workflowCases } from "./cases/workflows.ts";

const APPLICATION_QUEUES = {
  default: { backoff_ms: 10 },
  ordered: { type: "fifo", message_group_field: "group", backoff_ms: 10 },
  wide: { concurrency: 100 },
  pausable: {},
};

/** Every case that applies to a backend. Each backend has its own test file, so that they run side by side. */
export function describeBackend(name) {
  describe.runIf(BACKENDS[name].isAvailable)(name, () => {
    const backend = useBackend(BACKENDS[name]);

    describe("an application", () => {
      const limited = backend.hasJobControl ? { rate_limit: { max: 2, per_ms: 3_600_000 } } : {};
      const engines = backend.suiteEngines(backend.isShared ? 2 : 1, {
        queue_configs: { ...APPLICATION_QUEUES, limited },
      });
      valueCases(engines[0]);
      stateCases(engines[0]);
      queueCases(engines[0], backend);
      if (backend.hasJobControl) jobControlCases(engines[0], engines.at(-1));
      else missingJobControlCases(engines[0], backend);
      if (backend.isShared) describe("on two engines", () => twoEngineCases(...engines));
    });

    if (backend.isShared && backend.state === backend.queue) describe("calls", () => crossingCallCases(backend));
    describe("metrics", () => metricsCases(backend));
    describe("restarts", () => restartCases(backend));
    describe("crashes", () => crashCases(backend));
    describe("the ledger example", () => ledgerCases(backend));
    describe("the workflow examples", () => workflowCases(backend));
    if (backend.isShared) describe("outages", () => outageCases(backend));
    if (backend.state === backend.queue) describe("growth", () => growthCases(backend));
  });
}
