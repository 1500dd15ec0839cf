import { z } from "@iii-ts/core";
import type { EngineStatus, FunctionRow, WorkerRow } from "@iii-ts/core/worker";
import { LISTENER_LABEL, labelsOf } from "@iii-ts/http-host";
import type { InboxOverview } from "@iii-ts/jobs";
import { clip, ROOM } from "./excerpt.ts";
import { operation } from "./operation.ts";

/** Leaves out the metadata, which can be any size. */
function briefly({ functions }: { functions: FunctionRow[] }): FunctionRow[] {
  return functions.map(({ metadata, description, ...row }) => ({
    ...row,
    description: description && clip(description, ROOM.line),
  }));
}

const nothing = z.object({});

export const engineOperations = {
  // The engine's time goes along, so that ages are right on a machine whose clock is not.
  status: operation(nothing, async (engine) => ({
    ...(await engine.call<EngineStatus>("engine::status")),
    listener: engine.addresses.find((address) => labelsOf(engine).get(address) === LISTENER_LABEL),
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
