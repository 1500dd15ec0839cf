import type { Clock } from "@iii-ts/protocol";
import type { Logger } from "../../logger.ts";
import { type FullQueueAdapter, type NewJob, type Receipt, receipts, SERIAL_GROUP } from "../adapter.ts";
import { JobPump } from "../pump/job-pump.ts";
import type { JobStore, StoreSignals } from "../pump/job-store.ts";
import { Inboxes } from "./inboxes.ts";
import type { MemoryInbox } from "./memory-inbox.ts";
import { memoryRecords } from "./memory-records.ts";
import { controlOf, deadLettersOf, inspectOf } from "./operator-parts.ts";

/** A complete queue adapter that lasts as long as the process. `enqueue` takes effect before it returns. */
export function openMemoryQueue(host: { clock: Clock; log: Logger }): FullQueueAdapter {
  const pump = new JobPump(host);
  return pump.adapt(memoryJobStore(host.clock, pump.signals));
}

function memoryJobStore(clock: Clock, signals: StoreSignals): JobStore {
  const inboxes = new Inboxes(clock);

  function add({ to, ...content }: NewJob): Receipt {
    const addTo = (inbox: MemoryInbox, group = content.group): Receipt => {
      signals.ready(inbox.name);
      return inbox.jobs.add({ ...content, group, attempts: 0, interruptions: 0 }, clock.now());
    };
    if ("queue" in to || "subscription" in to) return addTo(inboxes.findOrCreate(to));
    const copies = inboxes.collectorsOf(to.topic).map((inbox) => addTo(inbox, inbox.serial ? SERIAL_GROUP : undefined));
    return copies.find(({ id }) => id === content.id) ?? copies[0] ?? { id: content.id, isDuplicate: false };
  }

  return {
    guarantees: { survives: "nothing", shared: false },
    enqueue: async (jobs) => receipts(jobs.map(add)),
    async attach(name, consumerId, serial) {
      const inbox = inboxes.findOrCreate(name);
      inbox.consumers.add(consumerId);
      inbox.collecting = true;
      inbox.serial = serial;
    },
    async detach(name, consumerId) {
      const inbox = inboxes.find(name);
      if (inbox?.consumers.delete(consumerId)) inbox.lastDetachedAt = clock.now();
    },
    async exchange(name, request) {
      const inbox = inboxes.find(name);
      if (!inbox) return { claims: [], lost: [...request.renew] };
      // An outcome can ready a job that only another consumer has room for.
      if (request.settle.length > 0 && inbox.consumers.size > 1) signals.ready(name);
      return inbox.exchange(request, clock.now());
    },
    async unsubscribe(subscription) {
      const inbox = inboxes.find(subscription);
      if (inbox) inbox.collecting = false;
    },
    async destroy() {},
    deadLetters: deadLettersOf(inboxes, signals),
    inspect: inspectOf(inboxes, signals, clock),
    control: controlOf(inboxes, signals),
    records: memoryRecords(),
  };
}
