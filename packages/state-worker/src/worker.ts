import type { WorkerDefinition } from "@iii-ts/core";
import { type Backend, type Engine, oncePerEngine, settlesWithin } from "@iii-ts/core/worker";
import { jobsOf } from "@iii-ts/jobs";
import { checkPlacement, type Home, homesOf } from "@iii-ts/maintenance";
import { type StateWorkerConfig, stateWorkerConfig, WORKER_NAME } from "./config.ts";
import { registerStateFunctions } from "./functions/register.ts";
import { extendTriggers, stateHomes } from "./homes.ts";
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

/** Runs once all entries have started, and before anything is served. */
async function settleEntries(engine: Engine, entries: readonly Home[]): Promise<void> {
  const router = routerOf(engine);
  const { homes, keeper } = await stateHomes(entries);
  await checkPlacement(homes, engine.log);
  await extendTriggers(homes);
  router.keeper = router.all().find(({ backend }) => backend === keeper?.backend);
  engine.records = router.keeper?.transactional("records");
}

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
      config.allow_other_data,
    );
    let backend: Backend<"state"> | undefined;
    return {
      async start() {
        backend = await openBackend();
        entry.partition = new Partition(engine, backend, config);
        jobsOf(engine).add(entry.partition.asSource());
        const entries = homesOf(engine, "state");
        if (entries) await settleEntries(engine, entries);
      },
      serve: () => entry.partition?.serve(),
      drain: (deadline) => entry.partition?.drain(deadline),
      async stop() {
        if (entry.partition) await settlesWithin(entry.partition.close(), CLOSE_WAIT_MS);
        await backend?.adapter.destroy();
      },
    };
  },
};
