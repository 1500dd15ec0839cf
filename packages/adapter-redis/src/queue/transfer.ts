import type { Dump, Inbox, MovedJob, Transfer } from "@iii-ts/core";
import { MIB } from "@iii-ts/core/protocol";
import { countAdapters } from "../connection/data-checks.ts";
import type { RedisContext } from "../context.ts";
import { inSequence, type Place } from "./in-sequence.ts";
import {
  type DescribedJob,
  decodeStoredJob,
  encodeFailure,
  encodeFiling,
  encodeJob,
  type JobRow,
  STATUS_LETTERS,
  toStoredTime,
} from "./job-codec.ts";
import type { Shards } from "./shards.ts";

type Dumped = [letter: string, holdsKey: number, isInLine: number, keptUntil: number | null, job: DescribedJob];

/** What queue/transfer.lua adds to an enqueued job. `notes` are the text numbers of its error, progress and result. */
interface History extends Pick<MovedJob, "status" | "attempts" | "interruptions" | "blocksGroup" | "keptUntil"> {
  notes: (number | false)[];
  filing?: string;
}

const { waiting, delayed, running, dead, done } = STATUS_LETTERS;
const PAGE_JOBS = 500;
const PAGE_BYTES = 8 * MIB;
const DEDUP_COLUMN = 8;

function toMovedJob([letter, holdsKey, isInLine, keptUntil, described]: Dumped): MovedJob {
  const job = decodeStoredJob(described);
  if (letter === dead) return { ...job, status: "dead", blocksGroup: isInLine === 1 };
  if (letter === done) return { ...job, status: "done", keptUntil: keptUntil as number };
  const interruptions = job.interruptions + (letter === running ? 1 : 0);
  return { ...job, status: "pending", holdsKey: holdsKey === 1, interruptions };
}

function rowOf(to: Inbox, job: MovedJob, texts: string[]): JobRow {
  const row = encodeJob({ ...job, to }, texts);
  if (job.dedupKey !== undefined && !job.holdsKey) row[DEDUP_COLUMN] = false;
  return row;
}

function historyOf(job: MovedJob, texts: string[]): History {
  const { status, attempts, interruptions, blocksGroup, keptUntil, error, failedAt = 0 } = job;
  const notes = [error && encodeFailure(error, failedAt), job.progress, job.result].map(
    (note) => note !== undefined && texts.push(note),
  );
  const [filing, until] = [job.filing && encodeFiling(job.filing), keptUntil && toStoredTime(keptUntil)];
  return { status, attempts, interruptions, blocksGroup, keptUntil: until, notes, filing };
}

function dumpOf(shards: Shards): Dump {
  async function* places(inbox: Inbox, ...statuses: string[]): AsyncGenerator<Place[]> {
    for (const status of statuses) {
      let from: string | undefined;
      do {
        const page = await shards.call<[string[], number[], string | null]>("places", inbox, { status, from });
        const [ids, sequences, next] = page;
        yield ids.map((id, at) => ({ id, sequence: sequences[at] as number }));
        from = next ?? undefined;
      } while (from !== undefined);
    }
  }

  async function* read(inbox: Inbox, pages: AsyncIterable<Place[]>): AsyncGenerator<MovedJob[]> {
    for await (const page of pages) {
      for (let start = 0; start < page.length; ) {
        const ids = page.slice(start, start + PAGE_JOBS).map(({ id }) => id);
        const jobs = await shards.call<Dumped[]>("dump", inbox, { ids, maxBytes: PAGE_BYTES }, { weight: PAGE_JOBS });
        if (jobs.length === 0) throw new Error("Jobs went while they were being read. Stop every engine first.");
        start += jobs.length;
        yield jobs.map(toMovedJob);
      }
    }
  }

  return {
    async switches(inbox) {
      const [collecting, serial, paused] = await shards.call<number[]>("switches", inbox);
      return { collecting: collecting === 1, serial: serial === 1, paused: paused === 1 };
    },
    async *jobs(inbox) {
      yield* read(inbox, places(inbox, dead));
      yield* read(
        inbox,
        inSequence(() => places(inbox, waiting, delayed, running)),
      );
      yield* read(inbox, places(inbox, done));
    },
  };
}

export function transferOf({ connection, layout, storeId }: RedisContext, shards: Shards): Transfer {
  return {
    storeId,
    dump: dumpOf(shards),
    isOpenElsewhere: async () => (await countAdapters(connection, layout, storeId)).all > 1,
    async load(inbox, switches, jobs) {
      const wantsSharing = jobs.some(({ limitKey, filing }) => limitKey !== undefined || filing);
      const texts: string[] = [];
      const rows = jobs.map((job) => rowOf(inbox, job, texts));
      const histories = jobs.map((job) => historyOf(job, texts));
      const options = { texts, weight: jobs.length + 1, needsMemory: true, mayCreateInbox: true, wantsSharing };
      await shards.call("load", inbox, { ...switches, rows, histories }, options);
    },
  };
}
