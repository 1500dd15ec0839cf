import { duration, EngineError, type Key, type Version, z } from "@iii-ts/core";
import { checkValue, encodeValue, isInt64, LONGEST_DURATION_MS } from "@iii-ts/core/protocol";
import { optional, parseRequest, type Write } from "@iii-ts/core/worker";
import type { Draft } from "@iii-ts/store";
import { checkKey } from "../scopes.ts";
import type { Shard } from "../shards/shard.ts";
import type { ShardTable } from "../shards/shard-table.ts";

// One check for the whole path, so that a request makes no more refusals than it has ops.
const nestedPath = z
  .custom<string | string[]>(
    (path) => typeof path === "string" || (Array.isArray(path) && path.every((name) => typeof name === "string")),
    "Expected a field's name, or a list of names.",
  )
  .nullish();
const step = z.custom<number | bigint>(isInt64, "Expected a whole number that fits in 64 bits.");
const updateOp = z.discriminatedUnion("type", [
  z.object({ type: z.literal("set"), path: z.string(), value: z.unknown().optional() }),
  z.object({ type: z.literal("remove"), path: z.string() }),
  z.object({ type: z.literal("increment"), path: z.string(), by: step }),
  z.object({ type: z.literal("decrement"), path: z.string(), by: step }),
  z.object({ type: z.literal("merge"), path: nestedPath, value: z.unknown() }),
  z.object({ type: z.literal("append"), path: nestedPath, value: z.unknown() }),
]);
const lifetime = optional(duration(1, LONGEST_DURATION_MS));

export const keyRequest = z.object({ scope: z.string(), key: z.string() });
export const version = z.string().nullable();
const guarded = keyRequest.extend({ if_version: version.optional() });

export const writeRequests = {
  set: guarded.extend({ value: z.unknown().optional(), data: z.unknown().optional(), ttl_ms: lifetime }),
  update: guarded.extend({ ops: z.array(updateOp), skip_failed: optional(z.boolean()), ttl_ms: lifetime }),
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
    for (const [index, op] of ops.entries()) if ("value" in op) checkValue(op.value, 0, `ops.${index}.value`);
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
