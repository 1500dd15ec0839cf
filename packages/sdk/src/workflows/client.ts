import { systemClock } from "@iii-ts/protocol";
import type { ClientCore } from "../client-core.ts";
import { invalidArgument } from "../failures.ts";
import type { IIIClient } from "../iii-client.ts";
import type { InitOptions } from "../options.ts";
import type { FunctionRef } from "../registrations/types.ts";
import { type RunHandle, runHandle, startRun } from "../typed/run-handle.ts";
import { type Arguments, baseOf, type TypedClient } from "../typed/typed-client.ts";
import type { AnyWorkflow, Startable, WorkflowDefinition } from "../typed/workflow-definition.ts";
import type { StartOptions } from "../typed/workflow-schemas.ts";
import type { Unchecked } from "../unchecked.ts";
import type { WorkflowFunction } from "./replay/run.ts";
import { serveWorkflow } from "./serve.ts";

/** Runs a defined workflow in this worker. Its id also becomes a function, which starts a run, for triggers to name. */
type HandleWorkflow = <Input, Received, Returned, Heard>(
  workflow: WorkflowDefinition<Input, unknown, unknown, Received, Returned, Heard>,
  run: WorkflowFunction<NoInfer<Received>, NoInfer<Returned>, NoInfer<Heard>, NoInfer<Input>>,
) => FunctionRef;

export interface WorkflowClient {
  handle: HandleWorkflow & TypedClient["handle"];
  /** Resolves once the run is stored. It needs no worker to be running. */
  start<Input, Result, Signals>(
    workflow: Startable<Input, Result, Signals>,
    ...rest: Arguments<NoInfer<Input>, StartOptions>
  ): Promise<RunHandle<Input, Result, Signals>>;
  /** The handle of a run that was started elsewhere. */
  run<Input, Result, Signals>(
    workflow: Startable<Input, Result, Signals>,
    id: string,
  ): RunHandle<Input, Result, Signals>;
}

export function workflowClient(
  client: IIIClient & Pick<TypedClient, "handle">,
  core: ClientCore,
  { clock = systemClock, replayEveryStep = false }: InitOptions["workflows"] = {},
): WorkflowClient {
  const base = baseOf(client, core);
  const site = { base, clock, replaysEveryStep: replayEveryStep, isLeaving: () => core.isDraining };
  return {
    handle: (definition: Unchecked, code: Unchecked) =>
      definition.isWorkflow ? serveWorkflow(site, definition, code) : client.handle(definition, code),
    start: (workflow: AnyWorkflow, ...[input, options]: Unchecked[]) =>
      startRun(base, workflow, input, options) as Unchecked,
    run(workflow: AnyWorkflow, id: string): Unchecked {
      if (!workflow?.isWorkflow || typeof id !== "string") throw invalidArgument("Call it as run(workflow, id).");
      return runHandle(base, workflow, id);
    },
  };
}
