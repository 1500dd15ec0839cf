import { type FullQueueAdapter, type Inbox, JobPump, type NewJob, type Receipt, receipts } from "@iii-ts/core";
import { ignore } from "@iii-ts/core/adapter";
import type { Database } from "../database/database.ts";
import { type Format, type Host, openDatabase } from "../database/open.ts";
import { createControl } from "./control.ts";
import { createDeadLetters } from "./dead-letters.ts";
import { Exchanger } from "./exchanger.ts";
import { Inboxes } from "./inboxes.ts";
import { createInspect } from "./inspect.ts";
import { Intake } from "./intake.ts";
import { JobTable } from "./job-table.ts";
import { Lanes } from "./lanes.ts";
import type { Parts } from "./parts.ts";
import { createRecords } from "./records.ts";
import { recover } from "./recovery.ts";
import { JOBS_SCHEMA } from "./schema.ts";
import { SharedBodies } from "./shared-bodies.ts";
import { Sweeper } from "./sweeper.ts";
import { createTransfer } from "./transfer.ts";

export const QUEUE_FORMAT: Format = {
  kind: "queue",
  applicationId: Buffer.from("iiiQ").readInt32BE(),
  pageBytes: 4096,
  schema: JOBS_SCHEMA,
  reserveShare: 1,
};

export interface Queue {
  /** Its `destroy` closes the database. */
  adapter: FullQueueAdapter;
  /** Enqueues from within a write on the same database. */
  add(jobs: readonly NewJob[]): Receipt[];
}

export function openQueueAdapter(host: Host, filePath: string | undefined): Promise<FullQueueAdapter> {
  return openDatabase(host, filePath, QUEUE_FORMAT, async (database) => ({
    ...(await createQueue(database, host)).adapter,
    snapshot: () => database.snapshots.take(),
  }));
}

/** A queue on any database that has `JOBS_SCHEMA`. */
export async function createQueue(database: Database, host: Host): Promise<Queue> {
  const { clock } = host;
  const pump = new JobPump(host);
  const inboxes = new Inboxes(database);
  const parts: Parts = { database, inboxes, clock, signals: pump.signals };
  const table = new JobTable(parts);
  const bodies = new SharedBodies(database);
  const intake = new Intake(parts, table, bodies);
  const lanes = new Lanes(database);
  const sweeper = new Sweeper(parts, table);
  const exchanger = new Exchanger(parts, table, lanes, sweeper);
  const add = (jobs: readonly NewJob[]): Receipt[] => intake.add(jobs);
  await database.write(() => recover(parts));

  const attach = (address: Inbox, consumerId: string, serial: boolean): void => {
    const row = inboxes.edit(inboxes.ensure(address));
    Object.assign(row, { collecting: 1, attended: 1, serial: serial ? 1 : 0 });
    inboxes.addConsumer(address, consumerId);
    database.onRollback(() => inboxes.dropConsumer(address, consumerId));
  };

  const markIfIdle = (address: Inbox): void => {
    const inbox = inboxes.find(address);
    if (!inbox || inboxes.consumerCount(address) > 0) return;
    Object.assign(inboxes.edit(inbox), { attended: 0, idle_since: clock.now() });
  };

  const adapter = pump.adapt({
    guarantees: database.guarantees,
    schedule: (exchange) => database.schedule(exchange),
    enqueue: (jobs) => database.add(() => receipts(add(jobs))),
    attach: (address, consumerId, serial) => database.write(() => attach(address, consumerId, serial)),
    detach(address, consumerId) {
      // The consumer is gone even if the write fails.
      inboxes.dropConsumer(address, consumerId);
      return database.write(() => markIfIdle(address));
    },
    exchange: (address, request) => database.write(() => exchanger.exchange(address, request)),
    unsubscribe: (address) =>
      database.write(() => {
        const inbox = inboxes.find(address);
        if (inbox?.row.collecting) inboxes.edit(inbox).collecting = 0;
      }),
    destroy() {
      database.write(() => bodies.lowerFormat()).catch(ignore);
      return database.close();
    },
    deadLetters: createDeadLetters(parts, table),
    inspect: createInspect(parts, sweeper, lanes),
    control: createControl(parts, { table, lanes, sweeper, exchanger }),
    records: createRecords(database),
    transfer: createTransfer(parts, table, lanes),
  });
  return { adapter, add };
}
