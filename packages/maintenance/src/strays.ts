import type { Inbox } from "@iii-ts/core";
import { digest, RESERVED_SCOPE_PREFIX } from "@iii-ts/core/worker";
import { isEphemeral, originOf, unfinishedIn } from "@iii-ts/jobs";
import { type EntryTerms, holdsKeys, isSameEntry, type OpenEntry, scopesOf } from "./entries.ts";
import { describeHolding, type Holding } from "./layout.ts";

/** A scope, or an inbox, that is in a backend where the engine will not look for it. */
export interface Stray {
  holding: Holding;
  /** Absent for the keys of a scope. */
  inbox?: Inbox;
  from: OpenEntry;
  /** Absent if no entry takes it. */
  to: OpenEntry | undefined;
  /** An inbox with no job. */
  isEmpty: boolean;
  /** A copy that a migration left behind, in a backend that has been given the name again. */
  isOutdated: boolean;
}

/** Starts the names of the records by which a backend knows that a migration copied a holding out of it. */
const COPIED = "placement/copied/";

/** Notes that what `from` has of a holding is only a copy, because the real thing is in `to` from now on. */
export async function markCopied({ from, to, holding }: Stray): Promise<void> {
  const mark = JSON.stringify({ holding, from: from.storeId, to: to?.storeId });
  await from.queue?.records?.put(COPIED + digest(describeHolding(holding)), mark);
}

async function copiesIn(entry: OpenEntry): Promise<{ name: string; holding: Holding; from: string; to?: string }[]> {
  const marks = (await entry.queue?.records?.list(COPIED)) ?? [];
  return [...marks].map(([name, mark]) => ({ name, ...JSON.parse(mark) }));
}

/** From now on, what an entry has of its own names is the real thing. */
export async function forgetCopies(entry: OpenEntry): Promise<void> {
  for (const { name, holding } of await copiesIn(entry)) {
    if (entry.owns(holding)) await entry.queue?.records?.put(name, undefined);
  }
}

/** Dead letters and kept results count too. */
export async function holdsJobs({ queue }: OpenEntry, inbox: Inbox): Promise<boolean> {
  const stats = await queue?.inspect?.stats(inbox);
  if (unfinishedIn(stats) > 0 || stats?.dead) return true;
  return Boolean((await queue?.control?.list(inbox, "done", { limit: 1, maxBytes: 1 }))?.items.length);
}

/** The scopes and the inboxes in a backend that go with a holding. `isEmpty` asks the backend. */
export async function* holdingsIn(
  entry: OpenEntry,
  scopes?: readonly string[],
): AsyncGenerator<Pick<Stray, "holding" | "inbox"> & { isEmpty(): Promise<boolean> }> {
  const { queue, layout } = entry;
  for (const scope of scopes ?? (await scopesOf(entry))) {
    const holding = layout.placeOfScope?.(scope) ?? { scope };
    if (holding !== "every") yield { holding, isEmpty: async () => !(await holdsKeys(entry, scope)) };
  }
  for (const inbox of (await queue?.inspect?.inboxes()) ?? []) {
    // An inbox that ends with its connection, or that marks the backend itself, is right wherever it is.
    if ("topic" in inbox && (isEphemeral(inbox) || inbox.topic.startsWith(RESERVED_SCOPE_PREFIX))) continue;
    const holding = await layout.placeOfInbox(originOf(inbox), entry);
    if (typeof holding === "object") yield { holding, inbox, isEmpty: async () => !(await holdsJobs(entry, inbox)) };
  }
}

async function* straysIn(
  from: OpenEntry,
  entries: readonly OpenEntry[],
  scopes?: readonly string[],
): AsyncGenerator<Stray> {
  const copies = new Map((await copiesIn(from)).map((copy) => [describeHolding(copy.holding), copy]));
  for await (const { holding, inbox, isEmpty } of holdingsIn(from, scopes)) {
    const to = entries.find((entry) => entry.owns(holding));
    const copy = copies.get(describeHolding(holding));
    const isHere = from.owns(holding) || to?.storeId === from.storeId;
    // A config without the migration's target is the way back to before the migration.
    const isOutdated = isHere && copy?.from === from.storeId && entries.some(({ storeId }) => storeId === copy.to);
    if (isHere ? !isOutdated : copy) continue;
    const stray = { holding, inbox, from, to, isOutdated, isEmpty: await isEmpty() };
    if (inbox || !stray.isEmpty) yield stray;
  }
}

/** No list can hold this name, so only an entry that takes all others has it. */
function takesAllOthers({ owns }: EntryTerms): boolean {
  const name = "\0";
  return owns({ scope: name }) || (owns({ queue: name }) && owns({ topic: name }));
}

export function isOneEntry(entries: readonly OpenEntry[]): boolean {
  return entries.every((entry) => isSameEntry(entry, entries[0] as OpenEntry));
}

/** `entries` are all the entries of one worker. */
export async function findStrays(entries: readonly OpenEntry[]): Promise<Stray[]> {
  const strays: Stray[] = [];
  const takesAll = isOneEntry(entries) && entries.some(takesAllOthers);
  if (takesAll && entries.length === 1) return strays;
  for (const entry of new Map(entries.map((each) => [each.storeId, each])).values()) {
    if (entries.some(({ storeId, allowsOtherData }) => allowsOtherData && storeId === entry.storeId)) continue;
    // The count of shards is fixed, so within one entry only a worker's records can be misplaced, by a change of tag.
    const scopes = takesAll ? entry.layout.keptScopes?.() : undefined;
    for await (const stray of straysIn(entry, entries, scopes)) strays.push(stray);
  }
  return strays;
}
