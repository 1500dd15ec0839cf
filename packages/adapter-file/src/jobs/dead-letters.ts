import type { DeadJob, DeadLetters, Inbox } from "@iii-ts/core";
import { CHUNK_JOBS, inChunks, SIZED_COLUMNS, type Sized, withinChunk } from "./chunks.ts";
import type { OpenInbox } from "./inboxes.ts";
import type { JobTable } from "./job-table.ts";
import type { Parts } from "./parts.ts";
import { fillPage, JOB_COLUMNS, type JobRow, toJob } from "./rows.ts";

type Letter = Sized & { id: string; death: number };
type Action = (inbox: OpenInbox, seq: number) => void;

export function createDeadLetters(parts: Parts, table: JobTable): DeadLetters {
  const { database, inboxes } = parts;
  const selectLetter = `SELECT ${SIZED_COLUMNS}, id, death FROM jobs WHERE inbox = ?`;
  const oldest = database.prepare<Letter>(`${selectLetter} AND death <= ? ORDER BY death LIMIT ${CHUNK_JOBS}`);
  const byId = database.prepare<Letter>(`${selectLetter} AND id = ?`);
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

  const findDead = (inbox: OpenInbox, ids: readonly string[]): Letter[] =>
    ids.flatMap((id) => byId.get(inbox.row.id, id) ?? []).filter(({ death }) => death !== null);

  const applyTo = (inbox: OpenInbox, letters: Letter[], action: Action): number => {
    for (const { seq } of letters) action(inbox, seq);
    return letters.length;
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
        chunks.push(byDeath.splice(0, withinChunk(byDeath).length).map(({ id }) => id));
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
    redrive: bulk((inbox, seq) => table.revive(inbox, seq)),
    discard: bulk((inbox, seq) => table.delete(inbox, seq)),
  };
}
