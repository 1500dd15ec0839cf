import { codeOf, type RunAddress, type RunSummary, type RunView } from "@iii-ts/protocol";
import type { IIIClient } from "@iii-ts/sdk";
import { commandLine } from "../client/command-line.ts";
import type { EngineCommandOptions } from "../client/command-options.ts";
import { pagesOf } from "../client/pages.ts";
import { type Call, withEngine } from "../client/with-engine.ts";
import { Failure } from "../failure.ts";
import type { ListOptions } from "../terminal/list.ts";
import { json } from "../terminal/text.ts";

export interface RunOptions extends EngineCommandOptions {
  workflow?: string;
}

export function withWorkflows<T>(
  options: EngineCommandOptions,
  work: (call: Call, client: IIIClient) => Promise<T>,
): Promise<T> {
  return withEngine(options, (call, client) =>
    work(call, client).catch((error: unknown) => {
      if (codeOf(error) !== "function_not_found") throw error;
      throw new Failure("This engine runs no workflows. Add iii-workflow to the workers in its config.", "refused");
    }),
  );
}

export function describeRun({ workflow, id }: RunAddress): string {
  return `run ${json(id)} of ${json(workflow)}`;
}

/** The named workflows, or all. A mistyped name fails here, and does not pass for one without runs. */
export async function selectWorkflows(call: Call, options: EngineCommandOptions, named?: string[]): Promise<string[]> {
  const { workflows } = await call<{ workflows: { workflow: string }[] }>("workflow::definitions", {});
  const known = workflows.map(({ workflow }) => workflow);
  const unknown = named?.find((name) => !known.includes(name));
  if (unknown === undefined) return named ? [...new Set(named)] : known;
  const list = commandLine(options, "workflow list");
  throw new Failure(`No worker has ever had the workflow ${json(unknown)}. To see those known: ${list}`, "notFound");
}

export async function* runsOf(call: Call, request: object, options: ListOptions = {}): AsyncGenerator<RunSummary[]> {
  for await (const { runs } of pagesOf<{ runs: RunSummary[] }>(call, "workflow::list", request, options)) yield runs;
}

/** At least one. */
export async function findRuns(call: Call, id: string, options: EngineCommandOptions): Promise<RunSummary[]> {
  const { runs } = await call<{ runs: RunSummary[] }>("workflow::find", { id });
  if (runs.length > 0) return runs;
  const similar = commandLine(options, "workflow list", [], ["--prefix", id]);
  throw new Failure(
    `No workflow has a run ${json(id)}. It was never started, or it ended longer ago than the retention. For ids that start with it: ${similar}`,
    "notFound",
  );
}

async function addressOf(call: Call, id: string, options: RunOptions): Promise<RunAddress> {
  if (options.workflow !== undefined) return { workflow: options.workflow, id };
  const workflows = (await findRuns(call, id, options)).map(({ workflow }) => workflow);
  if (workflows.length === 1) return { workflow: workflows[0] as string, id };
  const names = workflows.map((name) => json(name)).join(", ");
  throw new Failure(`Several workflows have a run ${json(id)}. Choose one with --workflow: ${names}`, "usage");
}

/** Runs `work` on the one run that an id and `--workflow` name. */
export function withRun(
  id: string,
  options: RunOptions,
  work: (call: Call, address: RunAddress, run: RunView) => Promise<void>,
): Promise<void> {
  return withWorkflows(options, async (call) => {
    const address = await addressOf(call, id, options);
    await work(call, address, await call("workflow::get", address));
  });
}
