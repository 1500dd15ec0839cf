import "@iii-ts/adapter-memory";
import { type Engine, EngineBuilder, silentLogger } from "@iii-ts/core";
import { ignore } from "@iii-ts/protocol";
import { queueWorker } from "@iii-ts/queue-worker";
import { stateWorker } from "@iii-ts/state-worker";
import { workerManager } from "@iii-ts/worker-manager";
import { workflowWorker } from "@iii-ts/workflow-worker";
import type { Call } from "../client/with-engine.ts";

/** The one call of a build that reaches the real engine. It only reads. */
const JOURNAL = "workflow::journal";

export interface StandIn {
  engine: Engine;
  stop(): Promise<void>;
}

/**
 * An engine for a build that must do no harm. It accepts every trigger that the real one would, and fires none.
 * What the build writes or enqueues as it starts goes to a second engine, in memory, where no worker ever takes it.
 */
export async function startStandIn(call: Call, token: string | undefined): Promise<StandIn> {
  const { triggers } = await call<{ triggers: { id: string }[] }>("engine::triggers::list", {});
  const options = { log: silentLogger, shutdownTimeoutMs: 0 };
  const sink = await new EngineBuilder(options)
    .addWorker(stateWorker.name, { adapter: "memory" })
    .addWorker(queueWorker.name, { adapter: "memory" })
    .addWorker(workflowWorker.name)
    .build();
  const engine = await new EngineBuilder(options).addWorker(workerManager.name, { port: 0, token }).build();
  engine.registerFunction(JOURNAL, (payload) => call(JOURNAL, payload));
  for (const { id } of sink.functions.all()) {
    if (!engine.functions.find(id)) engine.registerFunction(id, (payload) => sink.call(id, payload));
  }
  for (const { id } of triggers) {
    if (!engine.triggers.providerOf(id)) engine.registerTriggerType({ id, register: ignore, unregister: ignore });
  }
  return { engine, stop: async () => void (await Promise.all([engine.shutdown(), sink.shutdown()])) };
}
