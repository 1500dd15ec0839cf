import { compareKeys, EngineError, type JsonText } from "@iii-ts/core";
import { LIMITS } from "@iii-ts/core/protocol";
import { scanAll, scanPage } from "@iii-ts/core/worker";
import { type EventFilter, type StreamShard, scopeOfStream, streamItemKey } from "@iii-ts/store";
import type { Address } from "../events.ts";

// An item's key is the JSON of [group, item], so a group's keys are neighbours.

/** Leaves room for the envelope. */
const LIST_BYTES = LIMITS.messageBytes - 4096;

const prefixOf = (group: string): string => `[${JSON.stringify(group)},`;

/** Without a group or an item, it takes them all. */
export function filterOf(stream: string, group: string | undefined, item: string | undefined): EventFilter {
  if (group && item) return streamItemKey(stream, group, item);
  return {
    scope: scopeOfStream(stream),
    keyPrefix: group && prefixOf(group),
    keySuffix: item && `,${JSON.stringify(item)}]`,
  };
}

/** The items at an address, in the order of their ids. */
export async function readItems(shard: StreamShard, { stream, group, item }: Address): Promise<Map<string, JsonText>> {
  const prefix = item === undefined ? prefixOf(group) : streamItemKey(stream, group, item).key;
  const items = new Map<string, JsonText>();
  let bytes = 0;
  for await (const { key, value } of scanAll(shard.backend, scopeOfStream(stream), prefix)) {
    items.set(JSON.parse(key)[1], value);
    bytes += Buffer.byteLength(value) + 1;
    if (bytes <= LIST_BYTES) continue;
    throw new EngineError(
      "MESSAGE_TOO_LARGE",
      `The group is over the message limit of ${LIMITS.messageBytes} bytes. Spread its items over more groups.`,
    );
  }
  return items;
}

export function listOf(items: Map<string, JsonText>): JsonText {
  return `[${[...items.values()].join(",")}]`;
}

/** Skips the rest of the group in which each page ends, so a large group costs one page. */
export async function readGroups(shard: StreamShard, stream: string): Promise<string[]> {
  const groups = new Set<string>();
  for (let after: string | undefined; ; ) {
    const page = await scanPage(shard.backend, scopeOfStream(stream), {
      prefix: "[",
      after,
      limit: 200,
      maxBytes: 65_536,
    });
    for (const { key } of page.entries) groups.add(JSON.parse(key)[0]);
    if (page.after === undefined) return [...groups].sort(compareKeys);
    // The item in a key starts with a quote, and "#" is the next character.
    after = `${prefixOf(JSON.parse(page.after)[0])}#`;
  }
}
