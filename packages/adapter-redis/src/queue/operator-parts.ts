import {
  type DeadJob,
  type DeadLetters,
  type Inbox,
  type InboxStats,
  type Inspect,
  type JobStatus,
  type JobStore,
  notApplied,
  outcomeUnknown,
  type Page,
  type PageRequest,
  type StoredJob,
} from "@iii-ts/core";
import { codeOf, messageOf } from "@iii-ts/core/protocol";
import { BATCH_WEIGHT } from "../batch/operation.ts";
import { type DescribedJob, decodeStoredJob, STATUS_LETTERS } from "./job-codec.ts";
import type { Shards } from "./shards.ts";

type StatsReply = [
  collecting: number,
  paused: number,
  consumers: number,
  idleMs: number | null,
  waiting: number,
  delayed: number,
  running: number,
  dead: number,
  oldestAt: string | null,
];

const LONGEST_PAGE = 10_000;

/** Repeats an operation that works a chunk at a time. Gives how many jobs it changed in all. */
async function inChunks(shards: Shards, name: string, inbox: Inbox, details?: object): Promise<number> {
  let total = 0;
  let resume: unknown;
  try {
    do {
      const options = { weight: BATCH_WEIGHT / 2 };
      const [count, next] = await shards.call<[number, unknown]>(name, inbox, { ...details, resume }, options);
      total += count;
      resume = next ?? undefined;
    } while (resume !== undefined);
  } catch (error) {
    if (total === 0 || codeOf(error) !== "NOT_APPLIED") throw error;
    throw outcomeUnknown(`Stopped after ${total} jobs. ${messageOf(error)}`);
  }
  return total;
}

async function pageOf(
  shards: Shards,
  name: string,
  inbox: Inbox,
  which: object,
  page: PageRequest,
): Promise<Page<StoredJob>> {
  const limit = Math.min(page.limit, LONGEST_PAGE);
  const maxBytes = Math.min(page.maxBytes, Number.MAX_SAFE_INTEGER);
  const except = page.exceptFunctions && [...page.exceptFunctions];
  const details = { ...which, cursor: page.cursor, limit, maxBytes, except };
  const [jobs, cursor] = await shards.call<[DescribedJob[], string | null]>(name, inbox, details, { weight: limit });
  const items = jobs.map(decodeStoredJob);
  return cursor === null ? { items } : { items, cursor };
}

function listJobs(shards: Shards, inbox: Inbox, status: JobStatus, page: PageRequest): Promise<Page<StoredJob>> {
  return pageOf(shards, "list", inbox, { status: STATUS_LETTERS[status] }, page);
}

export function deadLettersOf(shards: Shards): DeadLetters {
  const move = (name: string, inbox: Inbox, ids: readonly string[] | "all"): Promise<number> =>
    inChunks(shards, name, inbox, ids === "all" ? {} : { ids: [...new Set(ids)] });
  return {
    list: (inbox, page) => listJobs(shards, inbox, "dead", page) as Promise<Page<StoredJob & DeadJob>>,
    redrive: (inbox, ids) => move("redrive", inbox, ids),
    discard: (inbox, ids) => move("discard", inbox, ids),
  };
}

export function inspectOf(shards: Shards): Inspect {
  return {
    inboxes: () => shards.inboxes(),
    async stats(inbox): Promise<InboxStats | undefined> {
      const reply = await shards.call<StatsReply | null>("stats", inbox);
      if (!reply) return undefined;
      const [collecting, paused, consumers, idleMs, waiting, delayed, running, dead, oldestAt] = reply;
      const switches = { collecting: collecting === 1, paused: paused === 1 };
      const times = { idleMs: idleMs ?? undefined, oldestAt: oldestAt === null ? undefined : Number(oldestAt) };
      return { ...switches, ...times, consumers, waiting, delayed, running, dead };
    },
    async remove(inbox) {
      await shards.call("remove", inbox);
      await inChunks(shards, "sweep", inbox).catch((error) => {
        throw outcomeUnknown(`The inbox is gone, and removing it again frees its memory. ${messageOf(error)}`);
      });
    },
    async removeIfUnused(queue) {
      if (await shards.call("removeIfUnused", queue)) await inChunks(shards, "sweep", queue);
    },
  };
}

export function controlOf(shards: Shards): JobStore["control"] {
  return {
    async get(inbox, id) {
      const job = await shards.call<DescribedJob | null>("get", inbox, { id });
      return job ? decodeStoredJob(job) : undefined;
    },
    list: (inbox, status, page) => listJobs(shards, inbox, status, page),
    cancel: async (inbox, id) => (await shards.call("cancel", inbox, { id })) === 1,
    mark: (inbox) => shards.call<number>("mark", inbox),
    purge: (inbox, upTo) => inChunks(shards, "purge", inbox, { upTo }),
    setProgress: async (inbox, id, progress) =>
      (await shards.call("setProgress", inbox, { id }, { texts: [progress] })) === 1,
    async setPaused(inbox, paused) {
      await shards.call("setPaused", inbox, { paused }, { mayCreateInbox: paused });
    },
    reassign: (queue, from, to) =>
      inChunks(shards, "reassign", queue, { from, to, fromJson: JSON.stringify(from), toJson: JSON.stringify(to) }),
    async regroup(inbox, groups) {
      const details = { ids: [...groups.keys()], groups: Array.from(groups.values(), (group) => `=${group}`) };
      await shards.call("regroup", inbox, details, { weight: groups.size });
    },
    async rekey(inbox, keys) {
      const details = {
        ids: [...keys.keys()],
        keys: Array.from(keys.values(), (key) => (key === undefined ? "" : `=${key}`)),
      };
      if (await shards.call("rekey", inbox, details, { weight: keys.size, wantsSharing: true })) return;
      throw notApplied("Limits by key cannot begin while an older engine may be using this Redis. Stop or upgrade it.");
    },
    search: (inbox, labels, page) => pageOf(shards, "search", inbox, { labels }, page),
  };
}
