import { hasRunEnded, messageOf, type RecordedError, type RunSummary } from "@iii-ts/protocol";
import type { EngineCommandOptions } from "../client/command-options.ts";
import { resolveConnection } from "../client/connection-options.ts";
import type { Call } from "../client/with-engine.ts";
import { Failure } from "../failure.ts";
import { printList } from "../terminal/list.ts";
import { note } from "../terminal/output.ts";
import { withProgress } from "../terminal/progress.ts";
import type { Column } from "../terminal/table.ts";
import { counted, json } from "../terminal/text.ts";
import { Build } from "./build.ts";
import { RUN_ID, WORKFLOW } from "./list.ts";
import { describeRun, runsOf, selectWorkflows, withWorkflows } from "./runs.ts";
import { startStandIn } from "./stand-in.ts";

interface CheckOptions extends EngineCommandOptions {
  workflow?: string[];
}

type Pausing = Pick<RunSummary, "workflow" | "id" | "status"> & { error: RecordedError };

interface Findings {
  replayed: number;
  pausing: Pausing[];
  /** The workflows that have open runs, and that the build does not have. */
  missing: string[];
}

/** The build holds the whole journal of each. */
const REPLAYS_AT_ONCE = 8;

const COLUMNS: Column<Pausing>[] = [
  WORKFLOW,
  RUN_ID,
  { title: "STATUS", cell: ({ status }) => status },
  { title: "WOULD PAUSE WITH", cell: ({ error }) => `${error.name}: ${error.message}` },
];

/** Reads the runs of every status, because one that changed its status between two lists would be in neither. */
async function* openRunsOf(call: Call, workflow: string): AsyncGenerator<RunSummary[]> {
  for await (const runs of runsOf(call, { workflow })) {
    const open = runs.filter(({ status }) => !hasRunEnded(status));
    while (open.length > 0) yield open.splice(0, REPLAYS_AT_ONCE);
  }
}

async function replayOne(call: Call, build: Build, { workflow, id, status }: RunSummary): Promise<Pausing | []> {
  try {
    const error = await build.replay({ workflow, id });
    return error ? { workflow, id, status, error } : [];
  } catch (error) {
    if (error instanceof Failure) throw error;
    // It may have ended since it was listed, and its journal may be gone.
    const { runs } = await call<{ runs: RunSummary[] }>("workflow::find", { id });
    if (!runs.some((run) => run.workflow === workflow && !hasRunEnded(run.status))) return [];
    throw new Failure(`The ${describeRun({ workflow, id })} could not be replayed: ${messageOf(error)}`);
  }
}

function replayAll(call: Call, build: Build, workflows: string[]): Promise<Findings> {
  return withProgress("Starting the build", async (update) => {
    const findings: Findings = { replayed: 0, pausing: [], missing: [] };
    for (const workflow of workflows) {
      let isServed = false;
      for await (const runs of openRunsOf(call, workflow)) {
        update(`Checking ${json(workflow)}. Replayed ${counted(findings.replayed, "run")} so far`);
        isServed ||= await build.has(workflow);
        if (!isServed) {
          findings.missing.push(workflow);
          break;
        }
        findings.pausing.push(...(await Promise.all(runs.map((run) => replayOne(call, build, run)))).flat());
        findings.replayed += runs.length;
      }
    }
    return findings;
  });
}

export async function check(command: string[], options: CheckOptions): Promise<void> {
  const connection = resolveConnection(options, process.env);
  const { replayed, pausing, missing } = await withWorkflows(options, async (call) => {
    const workflows = await selectWorkflows(call, options, options.workflow);
    const standIn = await startStandIn(call, connection.token);
    const build = new Build(command, standIn.engine, connection);
    try {
      return await replayAll(call, build, workflows);
    } finally {
      await build.stop();
      await standIn.stop();
    }
  });
  if (pausing.length > 0)
    await printList({ ...options, limit: Infinity }, { columns: COLUMNS, empty: "", pages: [pausing] });
  const problems = [
    pausing.length > 0 && `${pausing.length.toLocaleString("en-US")} of ${counted(replayed, "open run")} would pause.`,
    missing.length > 0 &&
      `The build lacks ${missing.map((name) => json(name)).join(", ")}, whose open runs were not replayed. If another program has them, name this one's workflows with --workflow.`,
  ].filter(Boolean);
  if (problems.length > 0) throw new Failure(problems.join(" "), "incompatible");
  if (!options.json)
    note(replayed === 0 ? "No run is open." : `Replayed ${counted(replayed, "open run")}. None would pause.`);
}
