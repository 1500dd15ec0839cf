import type { Page, PageRequest, StoredJob } from "./jobs.ts";
import { sortable } from "./lists.ts";
import type { Round } from "./round.ts";
import type { JobRow } from "./rows.ts";
import type { Steps } from "./steps.ts";
import { hasExpired, lengthOf, toStoredJob } from "./views.ts";

const labelList = (label: string): string => `label ${label}`;

function file({ lists }: Round, row: JobRow | undefined, value: string | undefined): void {
  if (!row?.filing) return;
  const position = sortable(Number.MAX_SAFE_INTEGER - Math.ceil(row.filing.at)) + row.id;
  for (const label of row.filing.labels) lists.put(labelList(label), position, value);
}

/** Keeps the lists of labels true to the round's rows. */
export function refile(round: Round): void {
  const changed = round.changedRows().filter(([before, after]) => before?.filing !== after?.filing);
  for (const [before] of changed) file(round, before, undefined);
  for (const [, after] of changed) file(round, after, after?.id);
}

/** Does what `JobControl.search` describes. */
export function* search(round: Round, labels: readonly string[], page: PageRequest): Steps<Page<StoredJob>> {
  const { cursor, limit, maxBytes } = page;
  const [found = []] = yield* round.lists.read([{ list: labelList(labels[0] ?? ""), from: cursor, limit: limit + 1 }]);
  const ids = found.slice(0, limit).map(([, id]) => id);
  const byId = new Map((yield* round.find("id", ids)).map((row) => [row.id, row]));
  const rows = ids
    .flatMap((id) => byId.get(id) ?? [])
    .filter((row) => !hasExpired(row, round.now) && labels.every((label) => row.filing?.labels.includes(label)));
  const items: StoredJob[] = [];
  let bytes = 0;
  for (const texts of yield* round.texts(rows, maxBytes)) {
    items.push(toStoredJob(rows[items.length] as JobRow, texts));
    bytes += lengthOf(texts);
    if (bytes >= maxBytes) break;
  }
  const left = rows[items.length];
  const next = found[left ? ids.indexOf(left.id) : limit];
  return next ? { items, cursor: next[0] } : { items };
}
