import { duration, registerWorker, settings, type WorkerDefinition } from "@iii-ts/core";
import { LONGEST_DURATION_MS } from "@iii-ts/core/protocol";
import { addSourceDiscovery, listenToJobs } from "@iii-ts/jobs";
import { WorkflowTriggers } from "./activation/trigger.ts";
import { registerFunctions } from "./functions.ts";
import { jobListener } from "./job-listener.ts";
import { observer } from "./observer.ts";
import { Homes } from "./records/homes.ts";
import { WORKER_NAME } from "./records/keys.ts";
import { Followers } from "./waits/followers.ts";

export interface WorkflowWorkerConfig {
  retention: number;
}

export const workflowWorker: WorkerDefinition<WorkflowWorkerConfig> = {
  name: WORKER_NAME,
  originalName: WORKER_NAME,
  package: "@iii-ts/workflow-worker",
  schema: settings({
    retention: duration(1, LONGEST_DURATION_MS)
      .default(7 * 24 * 60 * 60_000)
      .describe("How long a run is kept after it has ended, such as 12h or 30d."),
  }),
  create(engine, config) {
    const homes = new Homes({ engine, retentionMs: config.retention, onChange: observer(engine) });
    const followers = new Followers(engine, homes);
    const triggers = new WorkflowTriggers(engine, homes);
    homes.opened.add(() => followers.serve());
    registerFunctions(engine, homes, followers);
    addSourceDiscovery(engine, () => homes.serve());
    listenToJobs(engine, WORKER_NAME, jobListener(homes));
    engine.registerTriggerType(
      {
        id: "workflow",
        description: "Gives a worker the runs of a workflow",
        register: (trigger) => triggers.register(trigger),
        unregister: (trigger, end) => triggers.unregister(trigger, end),
      },
      WORKER_NAME,
    );
    return {
      check: () => homes.store.check(),
      serve: () => homes.serve(),
      drain(deadline) {
        followers.stop();
        return homes.drain(deadline);
      },
      stop: () => followers.stop(),
    };
  },
};

registerWorker(workflowWorker);
