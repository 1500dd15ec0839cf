import type { DeadJob, DeadLetters, Inbox } from "@iii-ts/core";
import { inChunks } from "./bulk.ts";
import type { OpenInbox } from "./inboxes.ts";
import type { JobTable, Parts } from "./job-table.ts";
import {
  CHUNK_JOBS,
  fillPage,
  JOB_COLUMNS,
  type JobRow,
  PLACE_COLUMNS,
  type SizedPlace,
  toJob,
  withinChunk,
} from "./rows.ts";

type DeadPlace = SizedPlace & { id: string; death: number; groupName: string | null };
type Action = (inbox: OpenInbox, place: DeadPlace) => void;

export function createDeadLetters(parts: Parts, table: JobTable): DeadLetters {
  const { database, inboxes } = parts;
  const selectPlace = `SELECT ${PLACE_COLUMNS}, id, death, group_name AS groupName FROM jobs WHERE inbox = ?`;
  const oldest = database.prepare<DeadPlace>(`${selectPlace} AND death <= ? ORDER BY death LIMIT ${CHUNK_JOBS}`);
  const byId = database.prepare<DeadPlace>(`${selectPlace} AND id = ?`);
  const newest = database
    .prepare<number>("SELECT death FROM jobs WHERE inbox = ? AND death < ? ORDER BY death DESC LIMIT +?")
    .pluck();
  const load = database
    .prepare<[string, number, ...JobRow]>(
      `SELECT error, failed_at, ${JOB_COLUMNS} FROM jobs WHERE inbox = ? AND death = ?`,
    )
    .raw();

  const loadDead = (inbox: OpenInbox, death: number): DeadJob => {
    const [error, failedAt, ...job] = load.get(inbox.row.id, death) as [string, number, ...JobRow];
    return { ...toJob(job), error, failedAt };
  };

  const findDead = (inbox: OpenInbox, ids: readonly string[]): DeadPlace[] =>
    ids.flatMap((id) => byId.get(inbox.row.id, id) ?? []).filter(({ death }) => death !== null);

  const applyTo = (inbox: OpenInbox, places: DeadPlace[], action: Action): number => {
    for (const place of places) action(inbox, place);
    return places.length;
  };

  /** Jobs that die meanwhile are left alone, so that a redrive of jobs that keep failing ends. */
  const forAll = (address: Inbox, action: Action): Promise<number> =>
    inChunks(parts, address, (inbox) => {
      const { id, deaths } = inbox.row;
      return () => applyTo(inbox, withinChunk(oldest.all(id, deaths)), action) || undefined;
    });

  const forIds = (address: Inbox, ids: readonly string[], action: Action): Promise<number> =>
    inChunks(parts, address, (inbox) => {
      const byDeath = findDead(inbox, [...new Set(ids)]).sort((a, b) => a.death - b.death);
      const chunks: string[][] = [];
      while (byDeath.length > 0) {
        chunks.push(byDeath.splice(0, withinChunk(byDeath.slice(0, CHUNK_JOBS)).length).map(({ id }) => id));
      }
      return (chunkNumber) => {
        const chunk = chunks[chunkNumber];
        return chunk && applyTo(inbox, findDead(inbox, chunk), action);
      };
    });

  const bulk =
    (action: Action): DeadLetters["redrive"] =>
    (address, ids) =>
      ids === "all" ? forAll(address, action) : forIds(address, ids, action);

  return {
    list: (address, page) =>
      database.read(() => {
        const inbox = inboxes.find(address);
        if (!inbox) return { items: [] };
        const deaths = newest.all(inbox.row.id, Number(page.cursor ?? Infinity), page.limit + 1);
        return fillPage(deaths, page, (death) => loadDead(inbox, death));
      }),
    redrive: bulk((inbox, place) => table.revive(inbox, place, place.groupName)),
    discard: bulk((inbox, place) => table.delete(inbox, place)),
  };
}
