import type { Key } from "@iii-ts/core";
import { type Draft, type StreamShard, scopeOfStream } from "@iii-ts/store";
import type { Address } from "../events.ts";

// A group's head has the stamp of its latest event. Every event commits with it, which puts them in one order.

/** Far longer than any event takes to reach another engine. After it, an idle group leaves nothing behind. */
export const HEAD_LIFETIME_MS: number = 60 * 60_000;

export function headKey({ stream, group }: Address): Key {
  return { scope: scopeOfStream(stream), key: `head/${JSON.stringify(group).slice(1, -1)}` };
}

/** `latest` is 0 for a group with no recent event. `next` is the stamp that an event would get now. */
export interface Head {
  latest: number;
  next: number;
}

export function headIn(draft: Draft, key: Key): Head {
  const latest = Number(draft.get(key)?.value ?? 0);
  return { latest, next: Math.max(Math.floor(draft.now) * 1000, latest + 1) };
}

export function advanceHead(draft: Draft, key: Key): Head {
  const head = headIn(draft, key);
  draft.put(key, String(head.next), Math.ceil(draft.now + HEAD_LIFETIME_MS));
  return head;
}

export async function readHead(shard: StreamShard, address: Address): Promise<Head> {
  const key = headKey(address);
  return (await shard.submit({ keys: [key], apply: (draft) => headIn(draft, key) })).value;
}
