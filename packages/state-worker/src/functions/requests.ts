import { duration, EngineError, type Key, type Version, z } from "@iii-ts/core";
import { encodeValue, LONGEST_DURATION_MS } from "@iii-ts/core/protocol";
import { optional, parseRequest, type Write } from "@iii-ts/core/worker";
import { checkOpValues, type Draft, updateOps } from "@iii-ts/store";
import { checkKey } from "../scopes.ts";
import type { Shard } from "../shards/shard.ts";
import type { ShardTable } from "../shards/shard-table.ts";

const lifetime = optional(duration(1, LONGEST_DURATION_MS));

export const keyRequest = z.object({ scope: z.string(), key: z.string() });
export const version = z.string().nullable();
const guarded = keyRequest.extend({ if_version: version.optional() });

export const writeRequests = {
  set: guarded.extend({ value: z.unknown().optional(), data: z.unknown().optional(), ttl_ms: lifetime }),
  update: guarded.extend({ ops: updateOps, skip_failed: optional(z.boolean()), ttl_ms: lifetime }),
  delete: guarded,
};

export type WriteType = keyof typeof writeRequests;

export interface CheckedWrite {
  shard: Shard;
  write: Write;
  /** `null` means that the key must be missing. */
  ifVersion: Version | null | undefined;
}

export function locate(shards: ShardTable, { scope, key }: Key): Shard {
  checkKey(key);
  return shards.forScope(scope);
}

export function checkWrite(shards: ShardTable, type: WriteType, payload: unknown): CheckedWrite {
  const request = parseRequest<z.output<(typeof writeRequests)[WriteType]>>(writeRequests[type], payload);
  const shard = locate(shards, request);
  return { shard, write: writeOf(type, request, shard.config.max_value_bytes), ifVersion: request.if_version };
}

type AnyRequest = Key & Partial<z.output<typeof writeRequests.set> & z.output<typeof writeRequests.update>>;

function writeOf(type: WriteType, request: AnyRequest, maxValueBytes: number): Write {
  const { scope, key, value, data, ops = [], skip_failed = false, ttl_ms: ttlMs } = request;
  if (type === "delete") return { type, scope, key };
  if (type === "update") {
    checkOpValues(ops);
    return { type, scope, key, ops, options: { skipFailed: skip_failed, maxValueBytes }, ttlMs };
  }
  if ((value === undefined) === (data === undefined)) {
    throw new EngineError(
      "deserialization_error",
      'Give exactly one of "value" and its alias "data". To store nothing, send null.',
    );
  }
  return { type, scope, key, value: encodeValue(value === undefined ? data : value, maxValueBytes), ttlMs };
}

export function requireVersion(draft: Draft, key: Key, expected: Version | null | undefined): void {
  const actual = draft.get(key)?.version ?? null;
  if (expected === undefined || expected === actual) return;
  const fault = expected === null ? "already exists" : actual === null ? "does not exist" : "has changed";
  throw new EngineError(
    "VERSION_CONFLICT",
    `The key ${JSON.stringify(key.key)} in ${JSON.stringify(key.scope)} ${fault}, so nothing was written. Read it again with state::get_entry.`,
  );
}
