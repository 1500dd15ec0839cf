import { describeRunCount, RUN_STATUSES, type RunStatus, type RunSummary, type WorkflowCounts } from "@iii-ts/protocol";
import type { EngineCommandOptions } from "../client/command-options.ts";
import type { Call } from "../client/with-engine.ts";
import { printList } from "../terminal/list.ts";
import type { Column } from "../terminal/table.ts";
import { age } from "../terminal/time.ts";
import { findRuns, runsOf, selectWorkflows, withWorkflows } from "./runs.ts";

interface ListRunsOptions extends EngineCommandOptions {
  status?: RunStatus;
  prefix?: string;
}

const ENOUGH_TO_MEASURE = 100;

export const WORKFLOW: Column<{ workflow: string }> = { title: "WORKFLOW", cell: ({ workflow }) => workflow };
export const RUN_ID: Column<{ id: string }> = { title: "ID", cell: ({ id }) => id };

const RUN_COLUMNS: Column<RunSummary>[] = [
  RUN_ID,
  { title: "STATUS", cell: (run) => (run.cancelling ? `${run.status}, cancelling` : run.status) },
  { title: "STEPS", cell: (run) => run.steps, align: "right" },
  { title: "STARTED", cell: (run) => `${age(run.created_at)} ago`, align: "right" },
  { title: "UPDATED", cell: (run) => `${age(run.updated_at)} ago`, align: "right" },
  { title: "ERROR", cell: (run) => run.error?.message, shrinks: true },
];

const COUNT_COLUMNS = RUN_STATUSES.map(
  (status): Column<WorkflowCounts> => ({
    title: status.toUpperCase(),
    cell: ({ runs }) => describeRunCount(runs[status]),
    align: "right",
  }),
);

/** Short pages are joined, because a table takes its widths from the first one. */
async function* runsAcross(call: Call, workflows: string[], options: ListRunsOptions): AsyncGenerator<RunSummary[]> {
  const held: RunSummary[] = [];
  for (const workflow of workflows) {
    for await (const runs of runsOf(call, { workflow, status: options.status, id_prefix: options.prefix }, options)) {
      if (held.push(...runs) >= ENOUGH_TO_MEASURE) yield held.splice(0);
    }
  }
  yield held;
}

export function list(name: string | undefined, options: ListRunsOptions): Promise<void> {
  const isFiltered = (options.status ?? options.prefix) !== undefined;
  return withWorkflows(options, async (call) => {
    if (name === undefined && !isFiltered) {
      const { workflows } = await call<{ workflows: WorkflowCounts[] }>("workflow::count", {});
      const empty = "There are no workflows. One exists once a worker handles it, or a run is started.";
      return printList(options, { columns: [WORKFLOW, ...COUNT_COLUMNS], empty, pages: [workflows] });
    }
    const workflows = await selectWorkflows(call, options, name === undefined ? undefined : [name]);
    await printList(options, {
      columns: name === undefined ? [WORKFLOW, ...RUN_COLUMNS] : RUN_COLUMNS,
      empty: isFiltered ? "There are no such runs." : "There are no runs.",
      pages: runsAcross(call, workflows, options),
    });
  });
}

export function find(id: string, options: EngineCommandOptions): Promise<void> {
  return withWorkflows(options, async (call) =>
    printList(options, { columns: [WORKFLOW, ...RUN_COLUMNS], empty: "", pages: [await findRuns(call, id, options)] }),
  );
}
