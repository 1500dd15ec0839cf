import { isDeepStrictEqual } from "node:util";
import { type CallContext, type JsonText, type UpdateResult, z } from "@iii-ts/core";
import {
  type Applied,
  applyWrite,
  checkValue,
  type Draft,
  encodeValue,
  type Origin,
  parseJson,
  parseRequest,
  type RawJson,
  rawJson,
  stringifyJson,
} from "@iii-ts/core/worker";
import type { Router } from "../router.ts";
import { checkWrite, keyRequest, locate, requireVersion, ttlOf, type WriteType } from "./requests.ts";

// The functions on one key.

const swapRequest = keyRequest.extend({ expected: z.unknown().optional(), value: z.unknown() });

/** A missing key has no result at all, which clients tell from a stored null. */
function bare(value: JsonText | undefined): RawJson | undefined {
  return value === undefined ? undefined : rawJson(value);
}

/** The fields of a write's result, without the braces. */
export function changeFields({ before = "null", after = "null", errors }: UpdateResult): string {
  return `"old_value":${before},"new_value":${after}${errors.length > 0 ? `,"errors":${JSON.stringify(errors)}` : ""}`;
}

export function get(router: Router, payload: unknown, context: CallContext): Promise<unknown> {
  const key = parseRequest(keyRequest, payload);
  const partition = locate(router, key);
  return partition.read(context, (origin) => partition.store.get(key, origin)).then(bare);
}

export async function getEntry(router: Router, payload: unknown, context: CallContext): Promise<unknown> {
  const key = parseRequest(keyRequest, payload);
  const partition = locate(router, key);
  const store = partition.transactional("versions");
  const { value: entry } = await partition.read(context, (origin) =>
    store.submit({ keys: [key], origin, apply: (draft) => draft.get(key) }),
  );
  if (!entry) return { version: null };
  const expiry = entry.expiresAt === undefined ? "" : `,"expires_at":${entry.expiresAt}`;
  return rawJson(`{"value":${entry.value},"version":${JSON.stringify(entry.version)}${expiry}}`);
}

export async function write(router: Router, type: WriteType, payload: unknown, context: CallContext): Promise<unknown> {
  const { partition, write, ifVersion } = checkWrite(router, type, payload);
  const ttlMs = ttlOf(write);
  let start = (origin: Origin): Promise<Applied<UpdateResult>> => partition.store.write(write, origin);
  if (ifVersion !== undefined || ttlMs !== undefined) {
    const store = partition.transactional(ttlMs === undefined ? "if_version" : "ttl_ms");
    const apply = (draft: Draft): UpdateResult => {
      requireVersion(draft, write, ifVersion);
      return applyWrite(draft, write);
    };
    start = (origin) =>
      store.submit({ keys: [write], origin, apply }).finally(() => store.expiry.expectIn(ttlMs ?? Infinity));
  }
  const result = await partition.write(context, start);
  return type === "delete" ? bare(result.before) : rawJson(`{${changeFields(result)}}`);
}

export function compareAndSet(router: Router, payload: unknown, context: CallContext): Promise<unknown> {
  const { expected = null, value, ...key } = parseRequest(swapRequest, payload);
  const partition = locate(router, key);
  const store = partition.transactional("compare-and-set");
  const text = encodeValue(value, partition.config.max_value_bytes);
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
  return partition.write(context, (origin) => store.submit({ keys: [key], origin, apply }));
}
