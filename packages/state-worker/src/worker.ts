import type { Engine, WorkerDefinition } from "@iii-ts/core";
import { settlesWithin } from "@iii-ts/core/protocol";
import { oncePerEngine, RESERVED_SCOPE_PREFIX } from "@iii-ts/core/worker";
import { canHoldRoster, deploymentOf } from "@iii-ts/deployment";
import { addJobSource } from "@iii-ts/jobs";
import { checkPlacement, prepareShards } from "@iii-ts/maintenance";
import { declareRecords, HIDDEN_SCOPE_PREFIX, STORE_SERVICE, STREAM_STORE } from "@iii-ts/store";
import { type StateWorkerConfig, stateWorkerConfig, WORKER_NAME } from "./config.ts";
import { registerStateFunctions } from "./functions/register.ts";
import { registerStateTrigger } from "./functions/state-trigger.ts";
import { extendTriggers, stateLayout } from "./layout.ts";
import { InheritedParcels } from "./relay/inherited.ts";
import { RESERVED } from "./scopes.ts";
import { joinSources, type ShardSource } from "./shards/joined-source.ts";
import { Shard } from "./shards/shard.ts";
import { ShardTable } from "./shards/shard-table.ts";
import { storeService } from "./store-service.ts";
import { streamStore } from "./stream-store.ts";

/** A backend that is down must not hold up the exit. Whatever is still pending was never acknowledged. */
const CLOSE_WAIT_MS = 500;

const shardTableOf = oncePerEngine((engine) => {
  const shards = new ShardTable();
  for (const scope of Object.values(RESERVED)) {
    const records = scope.slice(RESERVED_SCOPE_PREFIX.length);
    declareRecords(engine, { worker: WORKER_NAME, records, kind: records === "triggers" ? "state" : undefined });
  }
  engine.services.provide(STORE_SERVICE, storeService(engine, shards));
  engine.services.provide(STREAM_STORE, streamStore(shards));
  registerStateFunctions(engine, shards);
  registerStateTrigger(engine, shards);
  return shards;
});

/** Does its work once all entries have started, and before anything is served. */
async function settleEntries(engine: Engine): Promise<void> {
  const shards = shardTableOf(engine);
  const entries = await checkPlacement(engine, "state");
  await extendTriggers(entries);
  const keeper = entries.find(({ isKeeper }) => isKeeper)?.backend;
  shards.keeper = shards.entries.find((own) => own.some(({ backend }) => backend === keeper));
  // The keeper comes first, because it stays the same when entries are added or reordered.
  const home = [...(shards.keeper ?? []), ...entries].map(({ backend }) => backend).find(canHoldRoster);
  if (home) await deploymentOf(engine).join(home);
}

export const stateWorker: WorkerDefinition<StateWorkerConfig> = {
  name: WORKER_NAME,
  originalName: WORKER_NAME,
  adapterKind: "state",
  aliases: ["state", "modules::state::StateModule"],
  package: "@iii-ts/state-worker",
  schema: stateWorkerConfig,
  async create(engine, config) {
    const table = shardTableOf(engine);
    const deployment = deploymentOf(engine);
    const own: Shard[] = [];
    const { scopes = [] } = config;
    table.claim(own, config.scopes);
    const openers = await prepareShards(engine, config.adapter, config.shards, {
      layout: stateLayout(engine),
      owns: (held) => "scope" in held && table.entryOf(held.scope) === own,
      allowsOtherData: config.allow_other_data,
      shunsRecords: scopes.length > 0 && scopes.every((scope) => scope.startsWith(HIDDEN_SCOPE_PREFIX)),
    });
    let stopFollowing: (() => void) | undefined;
    const onEach = async (step: (shard: Shard, index: number) => Promise<unknown>): Promise<void> =>
      void (await Promise.all(own.map(step)));
    return {
      async start() {
        // The first shard has the count, so a wrong one is refused before any other shard is made.
        for (const open of openers) own.push(new Shard(engine, await open(), config));
        const sources = own.map((shard) => shard.asSource()) as [ShardSource, ...ShardSource[]];
        addJobSource(engine, sources.length > 1 ? joinSources(sources) : sources[0]);
        await settleEntries(engine);
      },
      async serve() {
        const inherited = own[0]?.isOneOfSeveral ? await InheritedParcels.in(own[0].store.outbox.control) : undefined;
        stopFollowing = inherited?.follow();
        await onEach((shard, index) => shard.serve(index > 0 ? inherited : undefined));
      },
      drain(deadline) {
        deployment.drain();
        return onEach((shard) => shard.drain(deadline));
      },
      finish: () => deployment.finish(),
      async stop() {
        stopFollowing?.();
        const left = settlesWithin(deployment.leave(), CLOSE_WAIT_MS);
        await Promise.all([left, onEach((shard) => settlesWithin(shard.close(engine.log), CLOSE_WAIT_MS))]);
        await onEach(({ backend }) => backend.adapter.destroy());
      },
    };
  },
};
