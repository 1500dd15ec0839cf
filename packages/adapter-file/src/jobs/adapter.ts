import { realpathSync } from "node:fs";
import { type FullQueueAdapter, JobPump, type NewJob } from "@iii-ts/core";
import { bodiesToShare, deriveJobStore, type EnqueueCalls, type Eventually, type Tables } from "@iii-ts/core/adapter";
import { ignore, MIB } from "@iii-ts/core/protocol";
import type { Database } from "../database/database.ts";
import { type Format, type Host, openDatabase } from "../database/open.ts";
import { Inboxes } from "./inboxes.ts";
import { createRecords } from "./records.ts";
import { extendSchema, JOBS_SCHEMA } from "./schema.ts";
import { SharedBodies } from "./shared-bodies.ts";
import { sqliteTables } from "./tables.ts";

export const QUEUE_FORMAT: Format = {
  kind: "queue",
  applicationId: Buffer.from("iiiQ").readInt32BE(),
  pageBytes: 4096,
  schema: JOBS_SCHEMA,
  reserveShare: 1,
  // Senders and workers then share commits, where they would take turns.
  gatherTurns: 2,
  leastLogBytes: 8 * MIB,
};

/** How long a handler goes on while its engine restarts. */
const GRACE_MS = 10_000;

export interface Queue {
  /** Its `destroy` closes the database. */
  adapter: FullQueueAdapter;
  /** Enqueues from within a write on the same database. */
  add(calls: EnqueueCalls): void;
}

export function openQueueAdapter(host: Host, filePath: string | undefined): Promise<FullQueueAdapter> {
  return openDatabase(host, filePath, QUEUE_FORMAT, async (database) => ({
    ...(await createQueue(database, host)).adapter,
    snapshot: () => database.snapshots.take(),
  }));
}

/** A queue on any database that has `JOBS_SCHEMA`. */
export async function createQueue(database: Database, host: Host): Promise<Queue> {
  const pump = new JobPump(host);
  extendSchema(database);
  const bodies = new SharedBodies(database);
  const inboxes = new Inboxes(database);
  const tables = sqliteTables({ database, inboxes, bodies, clock: host.clock, signals: pump.signals });
  const copiesOf = ({ to }: NewJob): number =>
    "queue" in to || "subscription" in to
      ? 1
      : inboxes.list(to.topic).filter((address) => inboxes.open(address).row?.collecting).length;
  /** These tables give no promises, so the work is done when it returns. */
  const run = <T>(work: (tables: Tables) => Eventually<T>, enqueued: EnqueueCalls = []): T =>
    bodies.whileSharing(
      enqueued.flatMap((jobs) => bodiesToShare(jobs, copiesOf)),
      () => work(tables) as T,
    );

  const store = deriveJobStore({
    guarantees: database.guarantees,
    graceMs: GRACE_MS,
    keepsOrder: true,
    hasIndex: true,
    schedule: (exchange) => database.schedule(exchange),
    transact: (access, work, enqueued) =>
      access === "read" ? database.read(() => run(work)) : database.write(() => run(work, enqueued), access === "add"),
    destroy() {
      database.write(() => bodies.lowerFormat()).catch(ignore);
      return database.close();
    },
    records: createRecords(database),
    // The file's lock keeps all others out.
    transfer: { storeId: realpathSync(database.guarantees.location as string), isOpenElsewhere: async () => false },
  });

  const thenErase = (removal: Promise<void> | undefined): Promise<void> =>
    Promise.resolve(removal).then(() => inboxes.eraseRetired());

  await store.takeOver();
  void inboxes.eraseRetired();
  const adapter = pump.adapt({
    ...store,
    inspect: {
      ...store.inspect,
      remove: (inbox) => thenErase(store.inspect.remove(inbox)),
      removeIfUnused: (queue) => thenErase(store.inspect.removeIfUnused?.(queue)),
    },
  });
  return { adapter, add: (calls) => void run(() => store.add(tables, calls.flat()), calls) };
}
