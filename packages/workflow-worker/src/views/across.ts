import { z } from "@iii-ts/core";
import { RUN_STATUSES, type RunSummary, type WorkflowCounts } from "@iii-ts/core/protocol";
import { optional, parseRequest } from "@iii-ts/core/worker";
import { idsWith } from "../records/faults.ts";
import type { Home } from "../records/home.ts";
import type { Homes } from "../records/homes.ts";
import { runId, workflowId } from "../requests.ts";
import { summaryOf } from "./run-view.ts";

const findRequest = z.object({ id: runId });
const countRequest = z.object({ workflow: optional(workflowId) });

/** Every workflow, or only the named one, if it has ever been used. */
async function* workflowsOf(homes: Homes, only?: string): AsyncGenerator<[workflow: string, home: Home]> {
  for (const { workflow } of only === undefined ? await homes.definitions() : [{ workflow: only }]) {
    const home = await homes.find(workflow);
    if (home) yield [workflow, home];
  }
}

export async function find(homes: Homes, payload: unknown): Promise<{ runs: RunSummary[] }> {
  const { id } = parseRequest(findRequest, payload);
  const runs = [];
  for await (const [workflow, home] of workflowsOf(homes)) {
    const head = await home.head({ workflow, id });
    if (head) runs.push(summaryOf({ workflow, id }, head));
  }
  return { runs };
}

export async function count(homes: Homes, payload: unknown): Promise<{ workflows: WorkflowCounts[] }> {
  const workflows = [];
  for await (const [workflow, home] of workflowsOf(homes, parseRequest(countRequest, payload).workflow)) {
    const counts = RUN_STATUSES.map(async (status) => [status, (await idsWith(home, workflow, status)).length]);
    workflows.push({ workflow, runs: Object.fromEntries(await Promise.all(counts)) });
  }
  return { workflows };
}
