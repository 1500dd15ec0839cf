import {
  compareKeys,
  type Engine,
  EngineError,
  inboxKey,
  type JobStatus,
  type Page,
  type PageRequest,
  type StoredJob,
  z,
} from "@iii-ts/core";
import { type JobView, LIMITS } from "@iii-ts/core/protocol";
import { optional, requirePart } from "@iii-ts/core/worker";
import type { Located } from "../directory.ts";
import { controlOf } from "./job-address.ts";
import { viewOf } from "./job-view.ts";
import { selectedIn, selection } from "./selection.ts";

export const listing = selection.extend({
  status: z.enum(["waiting", "delayed", "running", "dead", "done"]),
  cursor: optional(z.string()),
  limit: optional(z.int().min(1).max(1000)),
});
const position = z.tuple([z.string(), z.string().nullable()]);

function decodePosition(cursor: string): z.output<typeof position> {
  try {
    return position.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    throw new EngineError("deserialization_error", "cursor: not one that list_jobs gave. Leave it out to start again.");
  }
}

/** Dead jobs come newest first, and also from a backend that has no job control. */
async function pageOf(located: Located, status: JobStatus, request: PageRequest): Promise<Page<StoredJob>> {
  if (status !== "dead") return controlOf(located).list(located.inbox, status, request);
  const { items, cursor } = await requirePart(located.source.backend, "deadLetters").list(located.inbox, request);
  return { items: items.map((job) => ({ ...job, status })), cursor };
}

/** Pages through the inboxes of one name in turn. The cursor names an inbox and a place in it. */
export async function listJobs(
  engine: Engine,
  wanted: z.output<typeof listing>,
): Promise<{ jobs: JobView[]; cursor?: string }> {
  const { status, cursor, limit = 100 } = wanted;
  const [firstKey, firstCursor] = cursor ? decodePosition(cursor) : ["", null];
  const remaining = (await selectedIn(engine, wanted))
    .map((located) => ({ located, key: inboxKey(located.inbox) }))
    .filter(({ key }) => compareKeys(key, firstKey) >= 0)
    .sort((a, b) => compareKeys(a.key, b.key));
  for (const [index, { located, key }] of remaining.entries()) {
    const request = { cursor: (key === firstKey && firstCursor) || undefined, limit, maxBytes: LIMITS.valueBytes };
    const page = await pageOf(located, status, request);
    if (page.items.length === 0 && page.cursor === undefined) continue;
    const nextKey = page.cursor === undefined ? remaining[index + 1]?.key : key;
    return {
      jobs: page.items.map((job) => viewOf(located.inbox, job)),
      cursor: nextKey && Buffer.from(JSON.stringify([nextKey, page.cursor ?? null])).toString("base64url"),
    };
  }
  return { jobs: [] };
}
