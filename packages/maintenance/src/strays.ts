import type { Inbox, QueueAdapter } from "@iii-ts/core";
import { digest, RESERVED_SCOPE_PREFIX } from "@iii-ts/core/worker";
import { isEphemeral, originOf } from "@iii-ts/jobs";
import { holdsKeys, type OpenEntry } from "./entries.ts";
import { describeHolding, type Holding, type Place } from "./layout.ts";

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

async function copiesIn({
  queue,
}: OpenEntry): Promise<{ name: string; holding: Holding; from: string; to?: string }[]> {
  const marks = (await queue?.records?.list(COPIED)) ?? [];
  return [...marks].map(([name, mark]) => ({ name, ...JSON.parse(mark) }));
}

/** From now on, what an entry has of its own names is the real thing. */
export async function forgetCopies(entry: OpenEntry): Promise<void> {
  for (const { name, holding } of await copiesIn(entry)) {
    if (entry.owns(holding)) await entry.queue?.records?.put(name, undefined);
  }
}

/** An inbox that ends with its connection, or that marks the backend itself, is right wherever it is. */
function placeOf(inbox: Inbox, entry: OpenEntry): Place | Promise<Place> {
  const isLocal = "topic" in inbox && (isEphemeral(inbox) || inbox.topic.startsWith(RESERVED_SCOPE_PREFIX));
  return isLocal ? "any" : entry.layout.placeOfInbox(inbox, entry);
}

async function holdsJobs({ inspect, control }: QueueAdapter, inbox: Inbox): Promise<boolean> {
  const { waiting, delayed, running, dead } = (await inspect?.stats(inbox)) ?? {};
  if (waiting || delayed || running || dead) return true;
  return Boolean((await control?.list(inbox, "done", { limit: 1, maxBytes: 1 }))?.items.length);
}

async function* straysIn(from: OpenEntry, entries: readonly OpenEntry[]): AsyncGenerator<Stray> {
  const { state, queue, layout } = from;
  const copies = new Map((await copiesIn(from)).map((copy) => [describeHolding(copy.holding), copy]));
  const judge = (holding: Place): Omit<Stray, "isEmpty"> | undefined => {
    if (typeof holding === "string") return undefined;
    const to = entries.find((entry) => entry.owns(holding));
    const copy = copies.get(describeHolding(holding));
    const isHere = from.owns(holding) || to?.storeId === from.storeId;
    // A config without the migration's target is the way back to before the migration.
    const isOutdated = isHere && copy?.from === from.storeId && entries.some(({ storeId }) => storeId === copy.to);
    return (isHere ? isOutdated : !copy) ? { holding, from, to, isOutdated } : undefined;
  };
  for (const scope of (await state?.listGroups()) ?? []) {
    const stray = judge(layout.placeOfScope?.(scope) ?? { scope });
    if (stray && (await holdsKeys(from, scope))) yield { ...stray, isEmpty: false };
  }
  if (!queue?.inspect) return;
  for (const inbox of await queue.inspect.inboxes()) {
    const stray = judge(await placeOf(originOf(inbox), from));
    if (stray) yield { ...stray, inbox, isEmpty: !(await holdsJobs(queue, inbox)) };
  }
}

/** No list can hold this name, so only an entry that takes all others has it. */
function takesAllOthers({ owns }: OpenEntry): boolean {
  const name = "\0";
  return owns({ scope: name }) || (owns({ queue: name }) && owns({ topic: name }));
}

/** `entries` are all the entries of one worker. */
export async function findStrays(entries: readonly OpenEntry[]): Promise<Stray[]> {
  const strays: Stray[] = [];
  if (entries.length === 1 && entries.every(takesAllOthers)) return strays;
  for (const entry of new Map(entries.map((each) => [each.storeId, each])).values()) {
    if (entries.some(({ storeId, allowsOtherData }) => allowsOtherData && storeId === entry.storeId)) continue;
    for await (const stray of straysIn(entry, entries)) strays.push(stray);
  }
  return strays;
}
