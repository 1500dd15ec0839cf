import { type EngineStatus, type InboxOverview, z } from "@iii-ts/core";
import { clip, ROOM } from "./excerpt.ts";
import { operation } from "./operation.ts";

export interface WorkerRow {
  id: string;
  name: string | null;
  runtime: string | null;
  version: string | null;
  os: string | null;
  ip_address: string | null;
  /** `available` for a part of the engine. */
  status: "connected" | "available";
  connected_at_ms: number;
  function_count: number;
  active_invocations: number;
}

export interface FunctionRow {
  function_id: string;
  worker_name: string;
  description?: string;
}

/** Without the metadata, which can be any size. */
function briefly({ functions }: { functions: FunctionRow[] }): FunctionRow[] {
  return functions.map(({ function_id, worker_name, description }) => ({
    function_id,
    worker_name,
    description: description && clip(description, ROOM.line),
  }));
}

const nothing = z.object({});

export const engineOperations = {
  // The engine's time goes along, so that ages are right on a machine whose clock is not.
  status: operation(nothing, async (engine) => ({
    ...(await engine.call<EngineStatus>("engine::status")),
    now: engine.clock.now(),
  })),

  overview: operation(nothing, async (engine) => ({
    ...(await engine.call<{ inboxes: InboxOverview[] }>("engine::queue::overview")),
    now: engine.clock.now(),
  })),

  workers: operation(nothing, (engine) => engine.call<{ workers: WorkerRow[] }>("engine::workers::list")),

  functions: operation(z.object({ id: z.string().optional() }), async (engine, { id }) =>
    briefly(await (id ? engine.call("engine::workers::info", { id }) : engine.call("engine::functions::list"))),
  ),
};
