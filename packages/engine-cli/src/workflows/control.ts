import { hasRunEnded } from "@iii-ts/protocol";
import { commandLine } from "../client/command-line.ts";
import type { EngineCommandOptions } from "../client/command-options.ts";
import { Failure } from "../failure.ts";
import { readValue } from "../state/value.ts";
import { confirm } from "../terminal/confirm.ts";
import { note, report } from "../terminal/output.ts";
import { counted, json } from "../terminal/text.ts";
import { describeRun, type RunOptions, selectWorkflows, withRun, withWorkflows } from "./runs.ts";

interface StartOptions extends EngineCommandOptions {
  id?: string;
  key?: string;
  text?: boolean;
}

interface SignalOptions extends RunOptions {
  text?: boolean;
  idempotencyKey?: string;
}

export async function start(workflow: string, given: string | undefined, options: StartOptions): Promise<void> {
  const input = given === undefined ? undefined : await readValue(given, options.text);
  await withWorkflows(options, async (call) => {
    // The engine would take a misspelt id for a new workflow, and keep the run for a worker that never comes.
    await selectWorkflows(call, options, [workflow]);
    const request = { workflow, input, id: options.id, key: options.key };
    const { id, duplicate } = await call<{ id: string; duplicate: boolean }>("workflow::start", request);
    const run = describeRun({ workflow, id });
    const outcome = duplicate ? `The ${run} exists, so nothing was started.` : `Started the ${run}.`;
    await report(options, { workflow, id, duplicate }, outcome);
  });
}

export async function signal(
  id: string,
  name: string,
  given: string | undefined,
  options: SignalOptions,
): Promise<void> {
  const data = given === undefined ? undefined : await readValue(given, options.text);
  await withRun(id, options, async (call, address, { waiting_for }) => {
    const request = { ...address, name, data, idempotency_key: options.idempotencyKey };
    const { duplicate } = await call<{ duplicate: boolean }>("workflow::signal", request);
    const run = describeRun(address);
    const outcome = duplicate ? `The ${run} got a signal with this key before.` : `Sent ${json(name)} to the ${run}.`;
    await report(options, { ...address, duplicate }, outcome);
    // A misspelt name would otherwise look like a success.
    const awaited = new Set(waiting_for.filter(({ kind }) => kind === "signal").map((wait) => wait.name));
    if (duplicate || awaited.has(name) || options.json) return;
    const instead = awaited.size > 0 ? ` It waits for ${[...awaited].map((each) => json(each)).join(" or ")}.` : "";
    note(`The run is not waiting for that signal, and keeps it until it does.${instead}`);
  });
}

export function cancel(id: string, options: RunOptions): Promise<void> {
  return withRun(id, options, async (call, address, { status }) => {
    const run = describeRun(address);
    const isOpen = !hasRunEnded(status);
    if (isOpen)
      await confirm(
        options,
        `This cancels the ${run}. Its steps, jobs and children are stopped, and then its undos run.`,
      );
    const cancelled = isOpen && (await call<{ cancelled: boolean }>("workflow::cancel", address)).cancelled;
    const outcome = cancelled
      ? `Cancelled the ${run}. It ends once its undos have run.`
      : `The ${run} had already ended.`;
    await report(options, { ...address, cancelled }, outcome);
  });
}

function resumeAll(workflow: string, options: RunOptions): Promise<void> {
  return withWorkflows(options, async (call) => {
    await selectWorkflows(call, options, [workflow]);
    const { resumed } = await call<{ resumed: number }>("workflow::resume_all", { workflow });
    await report(options, { workflow, resumed }, `Resumed ${counted(resumed, "run")} of ${json(workflow)}.`);
  });
}

export async function resume(id: string | undefined, options: RunOptions & { all?: boolean }): Promise<void> {
  const { all, workflow } = options;
  if (all && id === undefined && workflow !== undefined) return resumeAll(workflow, options);
  if (all || id === undefined) throw new Failure("Give either a run's id, or --all with --workflow.", "usage");
  return withRun(id, options, async (call, address, { status }) => {
    const { resumed } = await call<{ resumed: boolean }>("workflow::resume", address);
    const run = describeRun(address);
    await report(
      options,
      { ...address, resumed },
      resumed ? `Resumed the ${run}.` : `The ${run} is not paused: it is ${status}.`,
    );
  });
}

export function restart(id: string, options: RunOptions & { from?: string }): Promise<void> {
  const { from } = options;
  return withRun(id, options, async (call, address, { status }) => {
    const run = describeRun(address);
    if (status !== "paused" && !hasRunEnded(status)) {
      const command = commandLine(options, "workflow cancel", [id], ["--workflow", address.workflow]);
      throw new Failure(`The ${run} is under way. Cancel it before you restart it: ${command}`, "refused");
    }
    const steps = from === undefined ? "All its steps" : `${json(from)}, the later steps and any that were undone`;
    await confirm(
      options,
      `This restarts the ${run}. ${steps} run again with new keys, so their effects happen again.`,
    );
    await call("workflow::restart", { ...address, from });
    await report(options, { ...address, restarted: true }, `Restarted the ${run}.`);
  });
}
