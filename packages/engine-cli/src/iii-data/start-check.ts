import type { Engine } from "@iii-ts/core";
import { RESERVED_SCOPE_PREFIX } from "@iii-ts/core/worker";
import { holdsJobs, type OpenEntry, openEntriesOf, scopesOf } from "@iii-ts/maintenance";
import { ignore } from "@iii-ts/protocol";
import { isStreamScope } from "@iii-ts/store";
import { Failure } from "../failure.ts";
import { entriesFor, PARTS, readRecord } from "./import-records.ts";
import type { Part, Place } from "./places.ts";
import { holdsData, openSource } from "./sources.ts";

async function isEmpty(part: Part, entries: readonly OpenEntry[]): Promise<boolean> {
  const isOfPart = (scope: string): boolean =>
    isStreamScope(scope) ? part === "streams" : part === "state" && !scope.startsWith(RESERVED_SCOPE_PREFIX);
  for (const entry of entries) {
    if ((await scopesOf(entry)).some(isOfPart)) return false;
    const inboxes = part === "jobs" ? await entry.queue?.inspect?.inboxes() : [];
    for (const inbox of inboxes ?? []) if (await holdsJobs(entry, inbox)) return false;
  }
  return true;
}

async function checkPlace(place: Place, places: readonly Place[], all: OpenEntry[], baseDir: string): Promise<void> {
  const { part } = place;
  const entries = entriesFor(part, all);
  // Searching a Redis takes a pass over all its keys, so only the first start does.
  const searched = `placement/searched/${part}`;
  const shared = "redis" in place ? entries.filter(({ backend }) => backend.adapter.guarantees?.shared) : [];
  for (const { queue } of shared) if ((await queue?.records?.list(searched))?.size) return;
  const source = await openSource(place, places, baseDir);
  try {
    if (!source.isIgnored && (await holdsData(source)) && (await isEmpty(part, entries))) {
      const otherwise = "redis" in place ? "set ignore_iii_state: true on the adapter" : "move its .bin files away";
      throw new Failure(
        `${source.location} holds ${part} of the original iii. To start empty, ${otherwise}. To copy the data in, stop iii and run: iii import`,
      );
    }
  } finally {
    source.close?.();
  }
  for (const { queue } of shared) await queue?.records?.put(searched, "true").catch(ignore);
}

/** For an engine whose backends are open, and that does not serve yet. */
export async function refuseUnimported(engine: Engine, places: readonly Place[]): Promise<void> {
  const entries = [...openEntriesOf(engine, "state"), ...openEntriesOf(engine, "queue")];
  for (const part of PARTS) {
    const record = await readRecord(part, entries);
    if (record?.finishedAt) continue;
    if (record) throw new Failure(`An import of iii's ${part} has not finished. Run it again: iii import`);
    for (const place of places) if (place.part === part) await checkPlace(place, places, entries, engine.baseDir);
  }
}
