import type { WorkerDefinition } from "@iii-ts/core";
import { DEAD_TWIN_SUFFIX, oncePerEngine, promisedBy, type QueueBackend } from "@iii-ts/core/worker";
import { addJobSource, originOf } from "@iii-ts/jobs";
import { checkPlacement, type Layout, prepareEntry } from "@iii-ts/maintenance";
import { declareRecords } from "@iii-ts/store";
import { type QueueWorkerConfig, queueWorkerConfig } from "./config.ts";
import { registerProducers, registerSubscriberTrigger, WORKER_NAME } from "./functions.ts";
import { checkSupport, Partition } from "./partition.ts";
import { type Entry, Router } from "./router.ts";
import { holdingOfRecord, RECORDS_IN_STATE } from "./settings/queue-records.ts";

const layout: Layout = {
  placeOfInbox(inbox, { queue }) {
    if ("topic" in inbox) return { topic: inbox.topic };
    return !queue?.deadLetters && inbox.queue.endsWith(DEAD_TWIN_SUFFIX) ? "any" : inbox;
  },
  holdingOfRecord,
};

const routerOf = oncePerEngine((engine) => {
  const router = new Router();
  declareRecords(engine, { worker: WORKER_NAME, records: RECORDS_IN_STATE, prefersTarget: true });
  registerProducers(engine, router);
  registerSubscriberTrigger(engine, router);
  return router;
});

export const queueWorker: WorkerDefinition<QueueWorkerConfig> = {
  name: WORKER_NAME,
  originalName: WORKER_NAME,
  adapterKind: "queue",
  aliases: ["queue", "modules::queue::QueueModule"],
  package: "@iii-ts/queue-worker",
  schema: queueWorkerConfig,
  async create(engine, config) {
    const entry: Entry = {};
    const share = routerOf(engine).claim(entry, config);
    const openBackend = await prepareEntry(engine, "queue", config.adapter, {
      layout,
      owns: (held) =>
        "queue" in held ? share.ownsQueue(held.queue) : "topic" in held && share.ownsTopic(originOf(held).topic),
      allowsOtherData: config.allow_other_data,
    });
    const promised = promisedBy(engine.plannedBackends.at(-1));
    if (promised) checkSupport(promised, config);
    let backend: QueueBackend | undefined;
    return {
      async start() {
        backend = await openBackend();
        entry.partition = new Partition(engine, backend, config, share);
        addJobSource(engine, entry.partition.asSource());
        await checkPlacement(engine, "queue");
        // Records in the state store can be reached only once every worker has started.
        if (backend.adapter.records) await entry.partition.upkeep.declare();
      },
      serve: () => entry.partition?.serve(),
      drain: (deadline) => entry.partition?.drain(deadline),
      stop: () => backend?.adapter.destroy(),
    };
  },
};
