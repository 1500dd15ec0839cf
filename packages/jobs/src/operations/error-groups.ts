import { createHash } from "node:crypto";
import { type DeadJob, EngineError, z } from "@iii-ts/core";
import { MIB } from "@iii-ts/core/protocol";
import { optional, requirePart } from "@iii-ts/core/worker";
import type { Located } from "../directory.ts";
import { failureOf } from "../envelope.ts";
import { deadLettersOf, newestFirst } from "./dead-letter-lists.ts";
import { sumOver } from "./operation.ts";

/** The dead letters whose errors have the same message. */
export interface ErrorGroup {
  error_id: string;
  /** The start of it, if it is long. */
  error: string;
  count: number;
  last_failed_at: number;
}

export interface ErrorGroups {
  /** Largest first. */
  groups: ErrorGroup[];
  /** How many dead letters there are. Absent if only some were read and the backend cannot count. */
  total?: number;
  /** How many of them, from the newest, were read and grouped. */
  examined: number;
  /** Of the newest. Absent if there is none. */
  last_failed_at?: number;
}

/** Narrows a redrive or a discard to the dead letters that somebody has seen. */
export const narrowing = z.object({
  error_id: optional(z.string()),
  failed_until: optional(z.number()),
  at_most: optional(z.int().min(0)),
});
export type Narrowing = z.output<typeof narrowing>;

export const MOST_EXAMINED = 10_000;
const MOST_EXAMINED_BYTES = 32 * MIB;
/** Large, because a broker reads all its dead letters for each page. */
const PAGE_BYTES = 8 * MIB;
const MOST_GROUPS = 100;
const ERROR_CHARACTERS = 1000;

function errorIdOf(message: string): string {
  return createHash("sha256").update(message).digest("hex").slice(0, 12);
}

async function countOf({ source, inbox }: Located): Promise<number> {
  return (await source.backend.adapter.inspect?.stats(inbox))?.dead ?? Number.NaN;
}

export async function errorGroupsOf(found: readonly Located[], limit: number): Promise<ErrorGroups> {
  const byMessage = new Map<string, Omit<ErrorGroup, "error_id" | "error">>();
  let [examined, bytes, isWhole] = [0, 0, true];
  let newest: DeadJob | undefined;
  for await (const { job } of newestFirst(found, { limit: limit + 1, maxBytes: PAGE_BYTES })) {
    isWhole = examined < limit && bytes < MOST_EXAMINED_BYTES;
    if (!isWhole) break;
    const { message } = failureOf(job);
    const { count = 0, last_failed_at = 0 } = byMessage.get(message) ?? {};
    byMessage.set(message, { count: count + 1, last_failed_at: Math.max(last_failed_at, job.failedAt) });
    if (!newest || job.failedAt > newest.failedAt) newest = job;
    bytes += job.body.length + job.error.length;
    examined++;
  }
  const largest = [...byMessage].sort(([, a], [, b]) => b.count - a.count).slice(0, MOST_GROUPS);
  const groups = largest.map(([message, tally]) => ({
    error_id: errorIdOf(message),
    error: message.slice(0, ERROR_CHARACTERS).toWellFormed(),
    ...tally,
  }));
  const total = isWhole ? examined : (await sumOver(found, countOf)) || undefined;
  return { groups, total, examined, last_failed_at: newest?.failedAt };
}

interface Choice {
  located: Located;
  /** Oldest death first. */
  ids: string[] | "all";
  count: number;
}

async function chooseIn(located: Located, { error_id, failed_until = Infinity }: Narrowing): Promise<Choice> {
  const count = error_id === undefined ? await countOf(located) : 0;
  if (count > MOST_EXAMINED) {
    // Reading that many takes a broker minutes. If none is too new, there is nothing to choose between.
    const { items } = await requirePart(located.source.backend, "deadLetters").list(located.inbox, {
      limit: 1,
      maxBytes: 1,
    });
    if (items.every(({ failedAt }) => failedAt <= failed_until)) return { located, ids: "all", count };
  }
  const ids: string[] = [];
  for await (const { job } of deadLettersOf(located, { limit: MOST_EXAMINED, maxBytes: PAGE_BYTES })) {
    if (job.failedAt > failed_until) continue;
    if (error_id === undefined || errorIdOf(failureOf(job).message) === error_id) ids.push(job.id);
  }
  return { located, ids: ids.reverse(), count: ids.length };
}

/** The dead letters of each inbox that a request means. Refuses if they are more than it expects. */
export async function choose(found: readonly Located[], wanted: Narrowing): Promise<Omit<Choice, "count">[]> {
  const { error_id, failed_until, at_most } = wanted;
  if ((error_id ?? failed_until ?? at_most) === undefined) return found.map((located) => ({ located, ids: "all" }));
  const choices = await Promise.all(found.map((located) => chooseIn(located, wanted)));
  const count = choices.reduce((sum, each) => sum + each.count, 0);
  if (count <= (at_most ?? Infinity)) return choices;
  throw new EngineError(
    "COUNT_CHANGED",
    `There are now ${count} such dead letters, not ${at_most}, so nothing was changed. Look again, then repeat it.`,
  );
}
