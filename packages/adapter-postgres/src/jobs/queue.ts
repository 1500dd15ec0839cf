import { setImmediate as nextTurn } from "node:timers/promises";
import { type FullQueueAdapter, JobPump, type Records } from "@iii-ts/core";
import {
  deriveJobStore,
  type EnqueueCalls,
  type Eventually,
  KeyedTurns,
  LARGE_BODY_LENGTH,
  type Tables,
} from "@iii-ts/core/adapter";
import { ignore } from "@iii-ts/core/protocol";
import { POLL_MS, type Store } from "../database/store.ts";
import type { Transaction } from "../database/transaction.ts";
import { Bodies } from "./bodies.ts";
import { eraseRemoved } from "./erase.ts";
import { type AddJobs, intakeOf } from "./intake.ts";
import { RecentInboxes } from "./recent-inboxes.ts";
import { addressOf, postgresTables, type Site, WITH_SUMMARY } from "./tables.ts";

export interface Queue {
  /** Its `destroy` closes the store. */
  adapter: FullQueueAdapter;
  add: AddJobs;
}

function recordsIn({ database, name: store }: Store): Records {
  const list = "SELECT name, value FROM records WHERE store = $1 AND starts_with(name, $2)";
  const put = "INSERT INTO records VALUES ($1, $2, $3) ON CONFLICT (store, name) DO UPDATE SET value = $3";
  const turns = new KeyedTurns();
  return {
    list: async (prefix) => new Map(await database.query<[string, string]>(list, [store, prefix])),
    put: (name, value) =>
      turns.take(name, () =>
        database.transact("write", (transaction) => {
          if (value !== undefined) transaction.send(put, [store, name, value]);
          else transaction.send("DELETE FROM records WHERE store = $1 AND name = $2", [store, name]);
        }),
      ),
  };
}

/** Passes on what other engines signal. While no notifications arrive, it looks for the inboxes that have changed. */
function hearOthers(store: Store, pump: JobPump): void {
  const { channel, database } = store;
  channel.on("listening", () => pump.reconnected());
  channel.on("message", (kind, address) => {
    if (kind === "ready" || kind === "revoked") pump.signals[kind](JSON.parse(address));
  });
  let seen = new Map<string, string>();
  store.every(POLL_MS, async () => {
    if (!channel.fault) return;
    const sql = `SELECT address, id || version FROM inboxes, ${WITH_SUMMARY} WHERE store = $1`;
    const versions = new Map(await database.query<[string, string]>(sql, [store.name]));
    for (const [address, version] of versions)
      if (seen.get(address) !== version) pump.signals.ready(JSON.parse(address));
    seen = versions;
  });
}

export function createQueue(store: Store): Queue {
  const { database, channel } = store;
  const pump = new JobPump(database.host);
  /** The address of each of this engine's consumers, by its id. */
  const ownConsumers = new Map<string, string>();
  // An inbox's enqueues and exchanges wait for each other here and not at its lock, so that their batches still grow.
  const turns = new KeyedTurns();
  const recent = new RecentInboxes();
  /** Set while an exchange starts its transaction. */
  let exchanging: string | undefined;
  let latestExchange: Promise<unknown> | undefined;

  async function withTables<T>(
    transaction: Transaction,
    isWriting: boolean,
    work: (tables: Tables) => Eventually<T>,
    enqueued: EnqueueCalls = [],
    turn?: string,
  ): Promise<T> {
    const bodies = new Bodies(transaction);
    // Large bodies cross the link before any inbox is locked.
    for (const jobs of enqueued) for (const { body } of jobs) bodies.store(body, 0);
    const hasOtherConsumers: Site["hasOtherConsumers"] = ({ consumers }) =>
      consumers.some(({ id }) => !ownConsumers.has(id));
    const signal: Site["signal"] = (kind, inbox) => {
      transaction.onCommit(() => pump.signals[kind](inbox.address));
      // Commits that notify take turns across the whole server, so only those do that another engine waits for.
      if (hasOtherConsumers(inbox)) channel.send(transaction, kind, addressOf(inbox.address));
    };
    const isEnqueuing = enqueued.length > 0;
    const site = { store, transaction, bodies, isWriting, recent, turn, isEnqueuing, hasOtherConsumers, signal };
    const result = await work(postgresTables(site));
    bodies.save();
    return result;
  }

  const jobs = deriveJobStore({
    guarantees: store.guarantees,
    hasIndex: true,
    leaseMs: Math.ceil(database.config.lease_ms),
    graceMs: database.config.lease_ms / 2,
    transact(access, work, enqueued) {
      const run = (turn: string | undefined) =>
        database.transact(access === "read" ? "read" : "write", (transaction) =>
          withTables(transaction, access !== "read", work, enqueued, turn),
        );
      // A long upload must not hold up the renewal of leases.
      const first = enqueued?.[0]?.[0];
      if (!first || !("queue" in first.to) || first.body.length >= LARGE_BODY_LENGTH) return run(exchanging);
      const address = addressOf(first.to);
      return turns.take(address, () => run(address));
    },
    schedule: (exchange, consumerId) =>
      void turns.take(ownConsumers.get(consumerId) ?? "", async () => {
        await nextTurn();
        exchange();
        await latestExchange?.catch(ignore);
      }),
    destroy: store.close,
    records: recordsIn(store),
    transfer: { storeId: store.id, isOpenElsewhere: store.isOpenElsewhere },
  });

  hearOthers(store, pump);
  store.every(database.config.lease_ms, () => eraseRemoved(database));
  store.every(POLL_MS, async () => recent.dropStale());
  const adapter = pump.adapt({
    ...jobs,
    async attach(inbox, id, serial) {
      await jobs.attach(inbox, id, serial);
      ownConsumers.set(id, addressOf(inbox));
    },
    exchange(inbox, request) {
      exchanging = addressOf(inbox);
      const exchanged = jobs.exchange(inbox, request);
      exchanging = undefined;
      latestExchange = exchanged;
      return exchanged;
    },
    detach(inbox, id) {
      ownConsumers.delete(id);
      return jobs.detach(inbox, id);
    },
    inspect: {
      ...jobs.inspect,
      remove: (inbox) => jobs.inspect.remove(inbox).then(() => eraseRemoved(database).catch(ignore)),
    },
  });
  const add: AddJobs = (transaction, added) =>
    withTables(transaction, true, (tables) => jobs.add(tables, added), [added]);
  return { adapter: store.name === "queue" ? { ...adapter, intake: intakeOf(store, add) } : adapter, add };
}
