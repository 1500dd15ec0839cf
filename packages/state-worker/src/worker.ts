import type { Engine, WorkerDefinition } from "@iii-ts/core";
import { settlesWithin } from "@iii-ts/core/protocol";
import { type Backend, oncePerEngine } from "@iii-ts/core/worker";
import { addJobSource } from "@iii-ts/jobs";
import { checkPlacement, prepareEntry } from "@iii-ts/maintenance";
import { declareRecords, STORE_SERVICE } from "@iii-ts/store";
import { type StateWorkerConfig, stateWorkerConfig, WORKER_NAME } from "./config.ts";
import { registerStateFunctions } from "./functions/register.ts";
import { extendTriggers, stateLayout } from "./layout.ts";
import { isReserved, RESERVED } from "./scopes.ts";
import { Shard } from "./shard.ts";
import { ShardTable } from "./shard-table.ts";
import { registerStateTrigger } from "./triggers/state-trigger.ts";

/** A backend that is down must not hold up the exit. Whatever is still pending was never acknowledged. */
const CLOSE_WAIT_MS = 500;

const shardTableOf = oncePerEngine((engine) => {
  const shards = new ShardTable();
  for (const records of Object.keys(RESERVED)) {
    declareRecords(engine, { worker: WORKER_NAME, records, kind: records === "triggers" ? "state" : undefined });
  }
  engine.services.provide(STORE_SERVICE, {
    store: () => shards.keeper?.transactional("records"),
    holds: (scope) => !isReserved(scope) && shards.ownerOf(scope) === shards.keeper,
  });
  registerStateFunctions(engine, shards);
  registerStateTrigger(engine, shards);
  return shards;
});

/** Does its work once all entries have started, and before anything is served. */
async function settleEntries(engine: Engine): Promise<void> {
  const shards = shardTableOf(engine);
  const entries = await checkPlacement(engine, "state");
  await extendTriggers(entries);
  shards.keeper = shards.all().find(({ backend }) => backend === entries.find(({ isKeeper }) => isKeeper)?.backend);
}

export const stateWorker: WorkerDefinition<StateWorkerConfig> = {
  name: WORKER_NAME,
  originalName: WORKER_NAME,
  adapterKind: "state",
  aliases: ["state", "modules::state::StateModule"],
  package: "@iii-ts/state-worker",
  schema: stateWorkerConfig,
  async create(engine, config) {
    const own: Shard[] = [];
    const ownsScope = shardTableOf(engine).claim(own, config.scopes);
    const openBackend = await prepareEntry(engine, "state", config.adapter, {
      layout: stateLayout(engine),
      owns: (held) => "scope" in held && ownsScope(held.scope),
      allowsOtherData: config.allow_other_data,
    });
    let backend: Backend<"state"> | undefined;
    const onEach = async (step: (shard: Shard) => Promise<unknown>): Promise<void> =>
      void (await Promise.all(own.map(step)));
    return {
      async start() {
        backend = await openBackend();
        const shard = new Shard(engine, backend, config);
        own.push(shard);
        addJobSource(engine, shard.asSource());
        await settleEntries(engine);
      },
      serve: () => onEach((shard) => shard.serve()),
      drain: (deadline) => onEach((shard) => shard.drain(deadline)),
      async stop() {
        await onEach((shard) => settlesWithin(shard.close(engine.log), CLOSE_WAIT_MS));
        await backend?.adapter.destroy();
      },
    };
  },
};
