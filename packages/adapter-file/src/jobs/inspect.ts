import type { InboxStats, Inspect } from "@iii-ts/core";
import { ignore } from "@iii-ts/core/adapter";
import { CHUNK_JOBS, SIZED_COLUMNS, type Sized, withinChunk } from "./chunks.ts";
import type { OpenInbox } from "./inboxes.ts";
import type { Lanes } from "./lanes.ts";
import type { Parts } from "./parts.ts";
import { Stage } from "./schema.ts";
import type { Sweeper } from "./sweeper.ts";

export function createInspect({ database, inboxes, clock, signals }: Parts, sweeper: Sweeper, lanes: Lanes): Inspect {
  const someJobs = database.prepare<Sized>(`SELECT ${SIZED_COLUMNS} FROM jobs WHERE inbox = ? LIMIT ${CHUNK_JOBS}`);
  const deleteJob = database.prepare("DELETE FROM jobs WHERE seq = ?");
  const deleteRest = ["groups", "admissions"].map((table) =>
    database.prepare(`DELETE FROM ${table} WHERE inbox = ? LIMIT ${CHUNK_JOBS}`),
  );
  const deleteInbox = database.prepare("DELETE FROM inboxes WHERE id = ?");
  const enqueuedAt = database.prepare<number>("SELECT enqueued_at FROM jobs WHERE seq = ?").pluck();

  /** Tells whether more is left. */
  const eraseChunk = (inboxId: number): boolean => {
    const jobs = withinChunk(someJobs.all(inboxId));
    for (const { seq } of jobs) deleteJob.run(seq);
    if (jobs.length > 0 || deleteRest.some((statement) => statement.run(inboxId).changes > 0)) return true;
    deleteInbox.run(inboxId);
    return false;
  };

  /** The inbox is already gone for its users. If this fails, the next open goes on with it. */
  const erase = async (inboxId: number): Promise<void> => {
    while (await database.write(() => eraseChunk(inboxId)).catch(ignore));
  };

  const statsOf = ({ address, row }: OpenInbox): InboxStats => {
    const { waiting, delayed, running, dead, idle_since: idleSince } = row;
    const consumers = inboxes.consumerCount(address);
    const idle = consumers === 0 && idleSince !== null ? { idleMs: Math.max(clock.now() - idleSince, 0) } : {};
    return { collecting: !!row.collecting, paused: !!row.paused, consumers, ...idle, waiting, delayed, running, dead };
  };

  const oldestOf = (inbox: OpenInbox): Pick<InboxStats, "oldestAt"> => {
    const [seq] = inbox.row.waiting > 0 ? lanes.oldest(inbox, [Stage.ready, Stage.behind], 0, 1) : [];
    return seq === undefined ? {} : { oldestAt: enqueuedAt.get(seq) };
  };

  for (const inboxId of inboxes.halfRemoved) void erase(inboxId);

  return {
    inboxes: () => database.read(() => inboxes.all().map(({ address }) => ({ ...address }))),

    async stats(address) {
      await sweeper.catchUp(inboxes.find(address));
      return database.read(() => {
        const inbox = inboxes.find(address);
        return inbox && { ...statsOf(inbox), ...oldestOf(inbox) };
      });
    },

    async remove(address) {
      const inboxId = await database.write(() => {
        const inbox = inboxes.find(address);
        if (!inbox) return undefined;
        inboxes.retire(inbox);
        // An open consumer keeps its inbox in being.
        if (inboxes.consumerCount(address) > 0) {
          const { collecting, serial } = inbox.row;
          Object.assign(inboxes.edit(inboxes.ensure(address)), { collecting, serial, attended: 1 });
        }
        signals.revoked(address);
        return inbox.row.id;
      });
      if (inboxId !== undefined) await erase(inboxId);
    },

    async removeIfUnused(address) {
      await sweeper.catchUp(inboxes.find(address));
      const inboxId = await database.write(() => {
        const inbox = inboxes.find(address);
        if (!inbox || inbox.row.paused || inboxes.consumerCount(address) > 0 || someJobs.get(inbox.row.id)) return;
        inboxes.retire(inbox);
        return inbox.row.id;
      });
      if (inboxId !== undefined) await erase(inboxId);
    },
  };
}
