import { describeRunCount, MIB, MOST_COUNTED_RUNS, type RunStatus } from "@iii-ts/core/protocol";
import type { Fault } from "@iii-ts/jobs";
import type { Home } from "./home.ts";
import { keys } from "./keys.ts";

/** The first ids with a status: enough to tell whether there are more than are counted. */
export async function idsWith(home: Home, workflow: string, status: RunStatus): Promise<string[]> {
  const prefix = keys.status(status, { workflow, id: "" });
  const { entries } = await home.store.scan({ prefix, limit: MOST_COUNTED_RUNS + 1, maxBytes: MIB });
  return entries.map(({ key }) => key.slice(prefix.length));
}

function runsAre(count: number): string {
  return count === 1 ? "1 run is" : `${describeRunCount(count)} runs are`;
}

async function pausedRuns(home: Home, workflow: string): Promise<Fault[]> {
  const ids = await idsWith(home, workflow, "paused");
  const [id] = ids;
  if (id === undefined) return [];
  return [
    {
      code: "paused_runs",
      severity: "error",
      label: "Paused runs",
      summary: `${runsAre(ids.length)} paused.`,
      remedy:
        "Nothing is lost. Deploy a fix to the workflow's function, and they resume by themselves. After a fix elsewhere, resume them.",
      status: "waiting",
      workflow,
      run_status: "paused",
      error: (await home.head({ workflow, id }))?.error?.message,
    },
  ];
}

/** Runs that only wait are not held up yet. A workflow with no open run needs no worker. */
async function unservedRuns(home: Home, workflow: string, { oldest_at }: Fault): Promise<Fault[]> {
  const [ready, waiting] = await Promise.all([idsWith(home, workflow, "running"), idsWith(home, workflow, "waiting")]);
  if (ready.length + waiting.length === 0) return [];
  const isStuck = ready.length > 0;
  const runs = isStuck
    ? `${runsAre(ready.length)} ready to go on`
    : `${runsAre(waiting.length)} waiting, and will need one`;
  return [
    {
      code: "unserved_runs",
      severity: isStuck ? "error" : "warning",
      label: "No worker",
      summary: `No worker has this workflow: ${runs}.`,
      remedy: `Start the worker that handles ${JSON.stringify(workflow)}, or check the id's spelling. The runs lose nothing meanwhile.`,
      status: "waiting",
      oldest_at,
      workflow,
      run_status: isStuck ? "running" : "waiting",
    },
  ];
}

/** The faults of a workflow's inbox, with a missing worker told in runs, and with the runs that are paused. */
export async function faultsOfRuns(home: Home, workflow: string, ofJobs: Fault[]): Promise<Fault[]> {
  const absence = ofJobs.find((fault) => "reason" in fault);
  return [
    ...(absence ? await unservedRuns(home, workflow, absence) : []),
    ...(await pausedRuns(home, workflow)),
    ...ofJobs.filter((fault) => !("reason" in fault)),
  ];
}
