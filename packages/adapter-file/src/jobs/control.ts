import type { JobStatus, JobStore, StoredJob } from "@iii-ts/core";
import { CHUNK_JOBS, inChunks, SIZED_COLUMNS, type Sized, withinChunk } from "./chunks.ts";
import type { Exchanger } from "./exchanger.ts";
import type { JobTable } from "./job-table.ts";
import type { Lanes } from "./lanes.ts";
import type { Parts } from "./parts.ts";
import { createRegroup } from "./regroup.ts";
import { fillPage, STORED_COLUMNS, type StoredRow, toStoredJob } from "./rows.ts";
import { STATUS_OF, Stage } from "./schema.ts";
import type { Sweeper } from "./sweeper.ts";

/** Those behind go first, so that deleting a head readies no job that is about to go. */
const PURGED_STAGES = [Stage.behind, Stage.ready, Stage.delayed];

function stagesOf(status: JobStatus): Stage[] {
  return Object.values(Stage).filter((stage) => STATUS_OF[stage] === status);
}

export function createControl(
  parts: Parts,
  { table, lanes, sweeper, exchanger }: { table: JobTable; lanes: Lanes; sweeper: Sweeper; exchanger: Exchanger },
): JobStore["control"] {
  const { database, inboxes, clock, signals } = parts;
  const byId = database.prepare<StoredRow>(`SELECT ${STORED_COLUMNS} FROM jobs WHERE inbox = ? AND id = ?`).raw();
  const bySeq = database.prepare<StoredRow>(`SELECT ${STORED_COLUMNS} FROM jobs WHERE seq = ?`).raw();
  const inStage = database.prepare<Sized>(
    `SELECT ${SIZED_COLUMNS} FROM jobs WHERE inbox = ? AND stage = ? AND seq <= ? LIMIT ${CHUNK_JOBS}`,
  );
  const setProgress = database.prepare("UPDATE jobs SET progress = ? WHERE seq = ?");
  const present = (row: StoredRow | undefined): StoredJob | undefined => row && toStoredJob(row, clock.now());

  return {
    get: (address, id) =>
      database.read(() => {
        const inbox = inboxes.find(address);
        return inbox && present(byId.get(inbox.row.id, id));
      }),

    async list(address, status, page) {
      await sweeper.catchUp(inboxes.find(address));
      return database.read(() => {
        const inbox = inboxes.find(address);
        if (!inbox) return { items: [] };
        const seqs = lanes.oldest(inbox, stagesOf(status), Number(page.cursor ?? 0), page.limit + 1);
        return fillPage(seqs, page, (seq) => {
          const job = present(bySeq.get(seq));
          return job && { ...job, status };
        });
      });
    },

    cancel: (address, id) =>
      database.write(() => {
        const inbox = inboxes.find(address);
        const job = inbox && table.find(inbox, id);
        if (!job || job.stage === Stage.dead || job.stage === Stage.done) return false;
        table.delete(inbox, job.seq);
        if (job.stage === Stage.running) {
          exchanger.endLease(inbox, job.seq);
          signals.revoked(address);
        }
        return true;
      }),

    purge: (address) =>
      inChunks(parts, address, (inbox) => {
        // Jobs enqueued meanwhile stay.
        const { lastSeq } = table;
        return () => {
          const chunk = withinChunk(PURGED_STAGES.flatMap((stage) => inStage.all(inbox.row.id, stage, lastSeq)));
          for (const { seq } of chunk) table.delete(inbox, seq);
          return chunk.length || undefined;
        };
      }),

    setProgress: (address, id, progress) =>
      database.add(() => {
        const inbox = inboxes.find(address);
        const job = inbox && table.find(inbox, id);
        if (job?.stage !== Stage.running) return false;
        setProgress.run(progress, job.seq);
        return true;
      }),

    regroup: createRegroup(parts),

    setPaused: (address, paused) =>
      database.write(() => {
        const inbox = paused ? inboxes.ensure(address) : inboxes.find(address);
        if (inbox) inboxes.edit(inbox).paused = paused ? 1 : 0;
        if (!paused) signals.ready(address);
      }),
  };
}
