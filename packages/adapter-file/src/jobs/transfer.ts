import { realpathSync } from "node:fs";
import type { Dump, Inbox, MovedJob, Transfer } from "@iii-ts/core";
import { CHUNK_JOBS, type Sized, withinChunk } from "./chunks.ts";
import type { OpenInbox } from "./inboxes.ts";
import type { JobTable } from "./job-table.ts";
import type { Lanes } from "./lanes.ts";
import type { Parts } from "./parts.ts";
import { STORED_COLUMNS, type StoredRow, toStoredJob } from "./rows.ts";
import { Stage } from "./schema.ts";
import { BODY_BYTES } from "./shared-bodies.ts";

type MovedRow = [holdsKey: number, holdsPlace: number, ...stored: StoredRow];
/** The `seq`s of the next jobs, given the `seq` of the last one, or 0. */
type Walk = (inbox: OpenInbox, last: number) => number[];

const PENDING = [Stage.behind, Stage.ready, Stage.delayed, Stage.running];

function toMovedJob([holdsKey, holdsPlace, ...stored]: MovedRow): MovedJob {
  const [stage, dueAt] = stored;
  const job = toStoredJob(stored, -Infinity) as Omit<MovedJob, "status">;
  if (stage === Stage.dead) return { ...job, status: "dead", blocksGroup: holdsPlace === 1 };
  if (stage === Stage.done) return { ...job, status: "done", keptUntil: dueAt as number };
  const interruptions = job.interruptions + (stage === Stage.running ? 1 : 0);
  return { ...job, status: "pending", holdsKey: holdsKey === 1, interruptions };
}

function createDump({ database, inboxes }: Parts, lanes: Lanes): Dump {
  const load = database.prepare<MovedRow>(`SELECT holds_key, holds_place, ${STORED_COLUMNS} FROM jobs WHERE seq = ?`);
  const measure = database.prepare<Sized>(
    `SELECT seq, ${BODY_BYTES} + ifnull(octet_length(result), 0) + ifnull(octet_length(error), 0)
      + ifnull(octet_length(progress), 0) AS bytes FROM jobs WHERE seq = ?`,
  );
  const diedAfter = database.prepare<number>(
    `SELECT seq FROM jobs WHERE inbox = ? AND death > ifnull((SELECT death FROM jobs WHERE seq = ?), 0)
      ORDER BY death LIMIT ${CHUNK_JOBS}`,
  );
  const walks: Walk[] = [
    (inbox, last) => diedAfter.pluck().all(inbox.row.id, last),
    (inbox, last) => lanes.oldest(inbox, PENDING, last, CHUNK_JOBS),
    (inbox, last) => lanes.oldest(inbox, [Stage.done], last, CHUNK_JOBS),
  ];

  return {
    switches: (address) =>
      database.read(() => {
        const { collecting, serial, paused } = (inboxes.find(address) as OpenInbox).row;
        return { collecting: !!collecting, serial: !!serial, paused: !!paused };
      }),
    async *jobs(address: Inbox) {
      const inbox = inboxes.find(address);
      if (!inbox) return;
      for (const walk of walks) {
        let last = 0;
        const nextPage = (): MovedJob[] =>
          withinChunk(walk(inbox, last).map((seq) => measure.get(seq) as Sized)).map(({ seq }) => {
            last = seq;
            return toMovedJob(load.raw().get(seq) as MovedRow);
          });
        for (let page = await database.read(nextPage); page.length > 0; page = await database.read(nextPage))
          yield page;
      }
    },
  };
}

export function createTransfer(parts: Parts, table: JobTable, lanes: Lanes): Transfer {
  const { database, inboxes, clock } = parts;
  const setHistory = database.prepare(`
    UPDATE jobs SET attempts = ?, interruptions = ?, error = ?, failed_at = ?, progress = ?, holds_key = ?,
      run_at = ?, group_name = ?
    WHERE seq = ?`);

  /** A job that has ended goes through the moves that it once made, outside its group unless it blocks that. */
  const add = (inbox: OpenInbox, job: MovedJob): void => {
    const { status, group = null, error, runAt } = job;
    const isPending = status === "pending";
    const line = isPending || job.blocksGroup ? group : null;
    const fresh = { ...job, to: inbox.address, runAt: isPending ? runAt : undefined };
    if (!table.insert(inbox, fresh, line)) return;
    const run = { seq: table.lastSeq, group: line, lease: "" };
    if (!isPending) table.start(inbox, run.seq);
    if (status === "dead") table.settle(inbox, run, { type: "dead", error: "null", blockGroup: job.blocksGroup });
    if (status === "done") {
      table.settle(inbox, run, {
        type: "done",
        keep: { result: job.result as string, until: job.keptUntil as number },
      });
    }
    const { attempts, interruptions, failedAt, progress, holdsKey } = job;
    setHistory.run(attempts, interruptions, error, failedAt, progress, holdsKey ? 1 : 0, runAt, group, run.seq);
  };

  return {
    storeId: realpathSync(database.guarantees.location as string),
    // The file's lock keeps all others out.
    isOpenElsewhere: async () => false,
    dump: createDump(parts, lanes),
    load: (address, { collecting, serial, paused }, jobs) =>
      database.add(() => {
        const inbox = inboxes.ensure(address);
        const switches = { collecting: Number(collecting), serial: Number(serial), paused: Number(paused) };
        Object.assign(inboxes.edit(inbox), switches, { idle_since: clock.now() });
        for (const job of jobs) add(inbox, job);
      }),
  };
}
