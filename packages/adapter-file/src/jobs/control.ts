import type { JobStatus, JobStore, StoredJob } from "@iii-ts/core";
import { inChunks } from "./bulk.ts";
import type { Exchanger } from "./exchanger.ts";
import type { JobTable, Parts } from "./job-table.ts";
import type { Lanes } from "./lanes.ts";
import {
  CHUNK_JOBS,
  fillPage,
  PLACE_COLUMNS,
  type SizedPlace,
  STORED_COLUMNS,
  type StoredRow,
  toStoredJob,
  withinChunk,
} from "./rows.ts";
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
  const inStage = database.prepare<SizedPlace>(
    `SELECT ${PLACE_COLUMNS} FROM jobs WHERE inbox = ? AND stage = ? AND seq <= ? LIMIT ${CHUNK_JOBS}`,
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
        const place = inbox && table.find(inbox, id);
        if (!place || place.stage === Stage.dead || place.stage === Stage.done) return false;
        table.delete(inbox, place);
        if (place.stage === Stage.running) {
          exchanger.endLease(inbox, place.seq);
          signals.revoked(address);
        }
        return true;
      }),

    purge: (address) =>
      inChunks(parts, address, (inbox) => {
        // Jobs enqueued meanwhile stay.
        const { lastSeq } = table;
        return () => {
          let purged = 0;
          for (const stage of PURGED_STAGES) {
            const found = inStage.all(inbox.row.id, stage, lastSeq);
            const chunk = withinChunk(found);
            for (const place of chunk) table.delete(inbox, place);
            purged += chunk.length;
            if (chunk.length < found.length || found.length === CHUNK_JOBS) break;
          }
          return purged || undefined;
        };
      }),

    setProgress: (address, id, progress) =>
      database.write(() => {
        const inbox = inboxes.find(address);
        const place = inbox && table.find(inbox, id);
        if (place?.stage !== Stage.running) return false;
        setProgress.run(progress, place.seq);
        return true;
      }),

    setPaused: (address, paused) =>
      database.write(() => {
        inboxes.edit(inboxes.ensure(address)).paused = paused ? 1 : 0;
        if (!paused) signals.ready(address);
      }),
  };
}
