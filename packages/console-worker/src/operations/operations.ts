import { engineOperations } from "./engine.ts";
import { firstWorker } from "./first-worker.ts";
import { jobOperations } from "./jobs.ts";
import { stateOperations } from "./state.ts";
import { workflowOperations } from "./workflows.ts";

/** Everything that the page can ask for. Each names the engine functions it calls; no request can name another. */
export const OPERATIONS = {
  ...engineOperations,
  ...jobOperations,
  ...stateOperations,
  ...workflowOperations,
  first_worker: firstWorker,
};
