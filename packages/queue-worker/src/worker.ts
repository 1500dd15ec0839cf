import type { WorkerDefinition } from "@iii-ts/core";
import { DEAD_TWIN_SUFFIX, oncePerEngine, promisedBy, type QueueBackend } from "@iii-ts/core/worker";
import { addJobSource, DEATH_HERALD, originOf } from "@iii-ts/jobs";
import { checkPlacement, type Layout, prepareEntry } from "@iii-ts/maintenance";
import { declareRecords } from "@iii-ts/store";
import { type QueueWorkerConfig, queueWorkerConfig } from "./config.ts";
import { Herald } from "./dead-letter-trigger/herald.ts";
import { DEATHS_TOPIC } from "./dead-letter-trigger/topics.ts";
import { registerDeadLetterTrigger } from "./dead-letter-trigger/trigger.ts";
import { Entries, type Slot } from "./entries.ts";
import { checkSupport, QueueEntry } from "./entry.ts";
import { registerProducers, registerSubscriberTrigger, WORKER_NAME } from "./functions.ts";
import { serveIntake } from "./intake.ts";
import { holdingOfRecord, RECORDS_IN_STATE } from "./settings/queue-records.ts";

const layout: Layout = {
  placeOfInbox(inbox, { queue }) {
    if ("topic" in inbox) return { topic: inbox.topic };
    return !queue?.deadLetters && inbox.queue.endsWith(DEAD_TWIN_SUFFIX) ? "any" : inbox;
  },
  holdingOfRecord,
};

const entriesOf = oncePerEngine((engine) => {
  const entries = new Entries();
  declareRecords(engine, { worker: WORKER_NAME, records: RECORDS_IN_STATE, prefersTarget: true });
  registerProducers(engine, entries);
  registerSubscriberTrigger(engine, entries);
  registerDeadLetterTrigger(engine, entries);
  return entries;
});

export const queueWorker: WorkerDefinition<QueueWorkerConfig> = {
  name: WORKER_NAME,
  originalName: WORKER_NAME,
  adapterKind: "queue",
  aliases: ["queue", "modules::queue::QueueModule", "modules::event::EventModule"],
  package: "@iii-ts/queue-worker",
  schema: queueWorkerConfig,
  async create(engine, config) {
    const slot: Slot = {};
    const names = entriesOf(engine).claim(slot, config);
    const openBackend = await prepareEntry(engine, "queue", config.adapter, {
      layout,
      owns: (held) =>
        "queue" in held ? names.ownsQueue(held.queue) : "topic" in held && names.ownsTopic(originOf(held).topic),
      allowsOtherData: config.allow_other_data,
    });
    const promised = promisedBy(engine.plannedBackends.at(-1));
    if (promised) checkSupport(promised, config);
    let backend: QueueBackend | undefined;
    let herald: Herald | undefined;
    let stopIntake: (() => Promise<void>) | undefined;
    return {
      async start() {
        backend = await openBackend();
        slot.entry = new QueueEntry(engine, backend, config, names);
        addJobSource(engine, slot.entry.asSource());
        if (names.ownsTopic(DEATHS_TOPIC) && backend.adapter.inspect) {
          herald = new Herald(engine, slot.entry);
          engine.services.provide(DEATH_HERALD, herald);
        }
        await checkPlacement(engine, "queue");
        // Records in the state store can be reached only once every worker has started.
        if (backend.adapter.records) await slot.entry.upkeep.declare();
      },
      async serve() {
        const { entry } = slot;
        if (!entry) return;
        await entry.serve();
        await herald?.serve();
        stopIntake = await serveIntake({ engine, outbox: entry.backend.adapter }, entriesOf(engine), entry);
      },
      async drain(deadline) {
        await Promise.all([Promise.race([stopIntake?.(), deadline]), slot.entry?.drain(deadline)]);
        await Promise.race([herald?.close(), deadline]);
      },
      stop: () => backend?.adapter.destroy(),
    };
  },
};
