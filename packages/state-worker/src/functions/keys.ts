import { isDeepStrictEqual } from "node:util";
import { type CallContext, type JsonText, type UpdateResult, z } from "@iii-ts/core";
import { checkValue, encodeValue, parseJson, type RawJson, rawJson, stringifyJson } from "@iii-ts/core/protocol";
import { applyWrite, parseRequest } from "@iii-ts/core/worker";
import { type Applied, changeFields, type Draft } from "@iii-ts/store";
import type { Origin } from "../pipeline/submission.ts";
import type { ShardTable } from "../shards/shard-table.ts";
import { checkWrite, keyRequest, locate, requireVersion, type WriteType } from "./requests.ts";

// The functions on one key.

const swapRequest = keyRequest.extend({ expected: z.unknown().optional(), value: z.unknown() });

/** A missing key has no result at all, which clients tell from a stored null. */
function bare(value: JsonText | undefined): RawJson | undefined {
  return value === undefined ? undefined : rawJson(value);
}

export function get(shards: ShardTable, payload: unknown, context: CallContext): Promise<unknown> {
  const key = parseRequest(keyRequest, payload);
  const shard = locate(shards, key);
  return shard.read(context, (origin) => shard.store.get(key, origin)).then(bare);
}

export async function getEntry(shards: ShardTable, payload: unknown, context: CallContext): Promise<unknown> {
  const key = parseRequest(keyRequest, payload);
  const shard = locate(shards, key);
  const store = shard.transactional("versions");
  const { value: entry } = await shard.read(context, (origin) =>
    store.submit({ keys: [key], origin, apply: (draft) => draft.get(key) }),
  );
  if (!entry) return { version: null };
  const expiry = entry.expiresAt === undefined ? "" : `,"expires_at":${entry.expiresAt}`;
  return rawJson(`{"value":${entry.value},"version":${JSON.stringify(entry.version)}${expiry}}`);
}

export async function write(
  type: WriteType,
  shards: ShardTable,
  payload: unknown,
  context: CallContext,
): Promise<unknown> {
  const { shard, write, ifVersion } = checkWrite(shards, type, payload);
  const ttlMs = write.type === "delete" ? undefined : write.ttlMs;
  let start = (origin: Origin): Promise<Applied<UpdateResult>> => shard.store.write(write, origin);
  if (ifVersion !== undefined || ttlMs !== undefined) {
    const store = shard.transactional(ttlMs === undefined ? "if_version" : "ttl_ms");
    const apply = (draft: Draft): UpdateResult => {
      requireVersion(draft, write, ifVersion);
      return applyWrite(draft, write);
    };
    start = (origin) => store.submit({ keys: [write], origin, apply });
  }
  const result = await shard.write(context, start);
  return type === "delete" ? bare(result.before) : rawJson(`{${changeFields(result)}}`);
}

export function compareAndSet(shards: ShardTable, payload: unknown, context: CallContext): Promise<unknown> {
  const { expected = null, value, ...key } = parseRequest(swapRequest, payload);
  const shard = locate(shards, key);
  const store = shard.transactional("compare-and-set");
  const text = encodeValue(value, shard.config.max_value_bytes);
  checkValue(expected, 0, "expected");
  // As it would read back from the store, where -0 is 0.
  const wanted = parseJson(stringifyJson(expected));
  const apply = (draft: Draft): unknown => {
    const current = draft.get(key)?.value;
    const isMatch =
      current === undefined ? wanted === null : wanted !== null && isDeepStrictEqual(parseJson(current), wanted);
    if (!isMatch) return rawJson(`{"swapped":false,"current":${current ?? "null"}}`);
    draft.put(key, text);
    return { swapped: true };
  };
  return shard.write(context, (origin) => store.submit({ keys: [key], origin, apply }));
}
