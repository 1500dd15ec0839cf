import { crc32 } from "node:zlib";

/** As in Redis Cluster: what the first `{` and the next `}` enclose, or the whole name if that is nothing. */
export function tagOf(scope: string): string {
  const start = scope.indexOf("{") + 1;
  const end = start > 0 ? scope.indexOf("}", start) : -1;
  return end > start ? scope.slice(start, end) : scope;
}

/** Decides where data is stored, so it is part of the data format. What has no tag is in the first shard. */
export function shardIndexOf(tag: string | undefined, count: number): number {
  return tag === undefined || count === 1 ? 0 : crc32(tag) % count;
}
