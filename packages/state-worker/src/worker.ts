import { type Backend, oncePerEngine, settlesWithin, type WorkerDefinition } from "@iii-ts/core";
import { type StateWorkerConfig, stateWorkerConfig, WORKER_NAME } from "./config.ts";
import { registerStateFunctions } from "./functions/register.ts";
import { Partition } from "./partition.ts";
import { type Entry, Router } from "./router.ts";
import { registerStateTrigger } from "./triggers/state-trigger.ts";

/** A backend that is down must not hold up the exit. Whatever is still pending was never acknowledged. */
const CLOSE_WAIT_MS = 500;

const routerOf = oncePerEngine((engine) => {
  const router = new Router();
  registerStateFunctions(engine, router);
  registerStateTrigger(engine, router);
  return router;
});

export const stateWorker: WorkerDefinition<StateWorkerConfig> = {
  name: WORKER_NAME,
  aliases: ["state", "modules::state::StateModule"],
  package: "@iii-ts/state-worker",
  schema: stateWorkerConfig,
  async create(engine, config) {
    const entry: Entry = {};
    const ownsScope = routerOf(engine).claim(entry, config.scopes);
    const openBackend = await engine.prepareBackend(
      "state",
      config.adapter,
      (held) => "scope" in held && ownsScope(held.scope),
    );
    let backend: Backend<"state"> | undefined;
    return {
      async start() {
        backend = await openBackend();
        entry.partition = new Partition(engine, backend, config);
        engine.jobs.add(entry.partition.asSource());
      },
      serve: () => entry.partition?.serve(),
      drain: (deadline) => entry.partition?.bindings.drain(deadline),
      async stop() {
        if (entry.partition) await settlesWithin(entry.partition.store.close(), CLOSE_WAIT_MS);
        await backend?.adapter.destroy();
      },
    };
  },
};
