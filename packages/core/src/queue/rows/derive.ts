import * as rules from "@iii-ts/queue-rules";
import { type DeadLetters, type NewJob, type Receipt, receipts } from "../adapter.ts";
import { OPT_IN_FEATURES } from "../features.ts";
import type { JobStore } from "../pump/job-store.ts";
import type { Transfer } from "../transfer.ts";

/** A row store, with the members of a job store that no rule decides. */
export interface RowBackend
  extends rules.RowStore,
    Pick<JobStore, "guarantees" | "graceMs" | "schedule" | "destroy" | "records"> {
  /** With this, `iii migrate` can read and fill the store. */
  readonly transfer?: Pick<Transfer, "storeId" | "isOpenElsewhere">;
}

export interface RowJobStore extends JobStore {
  /** Enqueues within a transaction of the store's own, such as one that writes state. */
  add(tables: rules.Tables, jobs: readonly NewJob[]): rules.Eventually<Receipt[]>;
  /** A durable store with no `leaseMs` calls this once it is open, for the jobs that were left running. */
  takeOver(): Promise<void>;
}

const HEARTBEATS_PER_LEASE = 3;

/** Runs the queue rules on a store that only keeps rows. `JobPump` makes a queue adapter of the result. */
export function deriveJobStore(store: RowBackend): RowJobStore {
  const on = new rules.Transactions(store);
  const { consumers } = on.client;
  const inboxes = (): Promise<rules.Inbox[]> => store.transact("read", (tables) => tables.list());
  const forDead =
    (action: typeof rules.redrive): DeadLetters["redrive"] =>
    (inbox, ids) =>
      on.inChunks(inbox, (round) =>
        ids === "all" ? rules.forAllDead(round, action) : rules.forDead(round, action, ids),
      );

  return {
    guarantees: store.guarantees,
    alsoHonours: OPT_IN_FEATURES.filter((each) => store.hasIndex || (each !== "perKey" && each !== "history")),
    heartbeatMs: store.leaseMs && store.leaseMs / HEARTBEATS_PER_LEASE,
    graceMs: store.graceMs,
    schedule: store.schedule?.bind(store),
    records: store.records,
    transfer: store.transfer && transferOf(on, store.transfer),
    destroy: () => store.destroy(),
    add: (tables, jobs) => rules.run(rules.enqueue(tables, on.client, jobs)),
    async takeOver() {
      await Promise.all(
        (await inboxes()).map((inbox) => on.apply("write", inbox, (round) => rules.takeOver(round, store.graceMs))),
      );
    },
    enqueue: (jobs) => on.batches.enqueue(jobs).then(receipts),
    attach(inbox, consumerId, serial) {
      consumers.set(consumerId, serial);
      return on
        .set(inbox, (round) => rules.attach(round, consumerId))
        .catch((error) => {
          consumers.delete(consumerId);
          throw error;
        });
    },
    detach(inbox, consumerId) {
      consumers.delete(consumerId);
      return on.set(inbox, rules.liveConsumers);
    },
    exchange: (inbox, request) => on.apply("write", inbox, (round) => rules.exchange(round, request)),
    unsubscribe: (subscription) => on.set(subscription, rules.unsubscribe),
    deadLetters: {
      list: (inbox, page) => on.apply("read", inbox, (round) => rules.listDead(round, page)),
      redrive: forDead(rules.redrive),
      discard: forDead(rules.discard),
    },
    inspect: {
      inboxes,
      stats: (inbox) => on.afterSweep("read", inbox, rules.stats),
      remove: (inbox) => on.apply("write", inbox, rules.remove),
      removeIfUnused: (queue) => on.afterSweep("write", queue, rules.removeIfUnused),
    },
    control: {
      get: (inbox, id) => on.apply("read", inbox, (round) => rules.get(round, id)),
      list: (inbox, status, page) => on.afterSweep("read", inbox, (round) => rules.list(round, status, page)),
      cancel: (inbox, id) => on.apply("write", inbox, (round) => rules.cancel(round, id)),
      mark: (inbox) => on.apply("read", inbox, rules.mark),
      purge: (inbox, upTo) => on.inChunks(inbox, (round) => rules.purge(round, upTo)),
      setProgress: (inbox, id, progress) => on.apply("add", inbox, (round) => rules.setProgress(round, id, progress)),
      setPaused: (inbox, paused) => on.set(inbox, (round) => rules.setPaused(round, paused)),
      regroup: (inbox, groups) => on.apply("write", inbox, (round) => rules.regroup(round, groups)),
      rekey: (inbox, keys) => on.apply("write", inbox, (round) => rules.rekey(round, keys)),
      search: (inbox, labels, page) => on.apply("read", inbox, (round) => rules.search(round, labels, page)),
      reassign: (queue, from, to) => on.inChunks(queue, rules.reassign(from, to)),
    },
  };
}

function transferOf(on: rules.Transactions, identity: NonNullable<RowBackend["transfer"]>): Transfer {
  return {
    storeId: identity.storeId,
    isOpenElsewhere: () => identity.isOpenElsewhere(),
    load: (inbox, switches, jobs) => on.apply("add", inbox, (round) => rules.load(round, switches, jobs)),
    dump: {
      switches: (inbox) => on.apply("read", inbox, rules.switchesOf),
      jobs: (inbox) => rules.dump(on, inbox),
    },
  };
}
