import { z } from "@iii-ts/core";
import type { DeploymentStatus, FunctionRow, TriggerRow, WorkerRow } from "@iii-ts/core/worker";
import type { Overview } from "@iii-ts/jobs";
import { clip, excerptOf } from "./excerpt.ts";
import { operation } from "./operation.ts";
import { ROOM } from "./room.ts";

export type FunctionBrief = Pick<FunctionRow, "function_id" | "worker_names" | "worker_count" | "description">;
export type TriggerBrief = Pick<TriggerRow, "id" | "trigger_type" | "function_id"> & { config: string };

/** Leaves out the metadata, which can be any size. */
function functionBrief({ function_id, worker_names, worker_count, description }: FunctionRow): FunctionBrief {
  return { function_id, worker_names, worker_count, description: description && clip(description, ROOM.line) };
}

function triggerBrief({ id, trigger_type, function_id, config }: TriggerRow): TriggerBrief {
  return { id, trigger_type, function_id, config: excerptOf(config, ROOM.line).text };
}

const nothing = z.object({});

export const engineOperations = {
  // The engine's time goes along, so that ages are right on a machine whose clock is not.
  status: operation(nothing, async (engine) => ({
    ...(await engine.call<DeploymentStatus>("engine::status")),
    now: engine.clock.now(),
  })),

  overview: operation(nothing, async (engine) => ({
    ...(await engine.call<Overview>("engine::queue::overview")),
    now: engine.clock.now(),
  })),

  workers: operation(nothing, async (engine) => {
    const { workers } = await engine.call<{ workers: WorkerRow[] }>("engine::workers::list");
    return {
      workers: workers.map((row) => ({ ...row, description: row.description && clip(row.description, ROOM.line) })),
    };
  }),

  worker: operation(z.object({ id: z.string() }), async (engine, request) => {
    const info = await engine.call<{ functions: FunctionRow[]; registered_triggers: TriggerRow[] }>(
      "engine::workers::info",
      request,
    );
    return { functions: info.functions.map(functionBrief), triggers: info.registered_triggers.map(triggerBrief) };
  }),

  functions: operation(nothing, async (engine) =>
    (await engine.call<{ functions: FunctionRow[] }>("engine::functions::list")).functions.map(functionBrief),
  ),
};
