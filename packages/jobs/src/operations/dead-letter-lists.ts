import type { DeadJob, Inbox, PageRequest } from "@iii-ts/core";
import { requirePart } from "@iii-ts/core/worker";
import type { Located } from "../directory.ts";

export interface DeadLetter {
  inbox: Inbox;
  job: DeadJob;
}

type PageSize = Omit<PageRequest, "cursor">;

export async function* deadLettersOf(
  { source, inbox }: Located,
  size: PageSize,
): AsyncGenerator<DeadLetter, undefined> {
  const deadLetters = requirePart(source.backend, "deadLetters");
  let cursor: string | undefined;
  do {
    const page = await deadLetters.list(inbox, { cursor, ...size });
    for (const job of page.items) yield { inbox, job };
    cursor = page.cursor;
  } while (cursor !== undefined);
}

/** Merges the inboxes' lists, holding one page of each. */
export async function* newestFirst(found: readonly Located[], size: PageSize): AsyncGenerator<DeadLetter> {
  const lists = found.map((located) => deadLettersOf(located, size));
  const heads = await Promise.all(lists.map(async (list) => ({ list, letter: (await list.next()).value })));
  const timeOf = ({ letter }: (typeof heads)[number]): number => letter?.job.failedAt ?? -1;
  while (heads.length > 0) {
    const newest = heads.reduce((best, head) => (timeOf(head) > timeOf(best) ? head : best));
    if (!newest.letter) return;
    yield newest.letter;
    newest.letter = (await newest.list.next()).value;
  }
}
