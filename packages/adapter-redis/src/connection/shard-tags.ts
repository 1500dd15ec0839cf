import { requireShardCount, type ShardPlace } from "@iii-ts/core/adapter";
import calculateSlot from "cluster-key-slot";
import { STATE_TAG } from "../layout.ts";
import { type Client, isCluster } from "../server/client.ts";

const SLOTS = 16_384;
/** What the format hash's field `state` holds for an unsharded store. A sharded one has its tags there, as JSON. */
export const UNSHARDED_MARK = "started";

/** The slots of each master, in order. A single server counts as a cluster of one. */
function slotsByMaster(client: Client): number[][] {
  const masters = new Map<string | undefined, number[]>();
  for (let slot = 0; slot < SLOTS; slot++) {
    const master = isCluster(client) ? client.slots[slot]?.[0] : "";
    const slots = masters.get(master) ?? [];
    if (master !== undefined) masters.set(master, slots);
    slots.push(slot);
  }
  return [...masters.values()];
}

function tagInSlot(index: number, slot: number | undefined): string {
  for (let suffix = 0; ; suffix++) {
    const tag = `${STATE_TAG}:${index + 1}:${suffix}`;
    if (slot === undefined || calculateSlot(tag) === slot) return tag;
  }
}

/**
 * Gives a new store's mark. Its shards are dealt to the masters in turn, and spread evenly over each master's slots,
 * so that a later rebalancing takes a fair share of the shards along with the slots.
 */
export function newMark(client: Client, count: number): string {
  if (count === 1) return UNSHARDED_MARK;
  const masters = slotsByMaster(client);
  const tags = Array.from({ length: count }, (_, index) => {
    const [master, turn] = [index % masters.length, Math.floor(index / masters.length)];
    const slots = masters[master] ?? [];
    const share = Math.ceil((count - master) / masters.length);
    return tagInSlot(index, slots[Math.floor(((turn + 0.5) * slots.length) / share)]);
  });
  return JSON.stringify(tags);
}

/** Refuses a mark that has another count of shards. */
export function tagIn(mark: string, shard: ShardPlace, location: string): string {
  const tags: string[] = mark === UNSHARDED_MARK ? [STATE_TAG] : JSON.parse(mark);
  requireShardCount(tags.length, shard, location);
  return tags[shard.index] as string;
}

/** Tells an operator where a shard is at the moment. */
export function describePlace(client: Client, tag: string): string[] {
  if (tag === STATE_TAG || !isCluster(client)) return [];
  const slot = calculateSlot(tag);
  return [`It is in slot ${slot}, on ${client.slots[slot]?.[0] ?? "no master"}.`];
}
