import {
  type Engine,
  EngineError,
  type JsonObject,
  type Key,
  type NewJob,
  type TraceContext,
  type Version,
  z,
} from "@iii-ts/core";
import { LIMITS } from "@iii-ts/core/protocol";
import { inItem, optional, parseRequest } from "@iii-ts/core/worker";
import { producerOf } from "@iii-ts/jobs";
import { checkKey } from "../scopes.ts";
import type { Shard } from "../shards/shard.ts";
import type { ShardTable } from "../shards/shard-table.ts";
import { type CheckedWrite, checkWrite, keyRequest, locate, version } from "./requests.ts";

const items = optional(z.array(z.unknown()));
const transactionRequest = z.object({
  checks: optional(z.array(keyRequest.extend({ version })).max(LIMITS.transactionItems)),
  writes: optional(z.array(z.looseObject({ type: z.enum(["set", "update", "delete"]) }))),
  enqueue: items,
  publish: items,
  idempotency_key: optional(z.string().min(1)),
});

export interface Transaction {
  shard: Shard;
  checks: (Key & { version: Version | null })[];
  writes: CheckedWrite[];
  /** Those of the checks and the writes. */
  keys: Key[];
  /** What the queue worker made of `enqueue` and `publish`, or why it refused. A replay ignores a refusal. */
  outgoing: { jobs: NewJob[]; messages: NewJob[]; givenIds?: ReadonlySet<unknown> } | { refusal: unknown };
  idempotencyKey: string | undefined;
}

function prepareOutgoing(
  engine: Engine,
  enqueue: unknown[],
  publish: unknown[],
  trace: TraceContext,
): Transaction["outgoing"] {
  if (enqueue.length + publish.length === 0) return { jobs: [], messages: [] };
  try {
    const producer = producerOf(engine);
    return {
      jobs: enqueue.map((item, index) => inItem(`enqueue.${index}`, () => producer.prepareJob(item, trace))),
      givenIds: new Set(enqueue.map((item) => (item as JsonObject).messageReceiptId)),
      messages: publish.map((item, index) => inItem(`publish.${index}`, () => producer.prepareMessage(item, trace))),
    };
  } catch (refusal) {
    return { refusal };
  }
}

/** Counted before any item is read. */
function sizeOf(payload: unknown): number {
  const { writes, enqueue, publish } = Object(payload);
  return [writes, enqueue, publish].reduce((sum, list) => sum + (Array.isArray(list) ? list.length : 0), 0);
}

export function checkTransaction(
  engine: Engine,
  shards: ShardTable,
  payload: unknown,
  trace: TraceContext,
): Transaction {
  const size = sizeOf(payload);
  if (size > LIMITS.transactionItems) {
    throw new EngineError(
      "TRANSACTION_TOO_LARGE",
      `The transaction has ${size} writes and jobs, and the limit is ${LIMITS.transactionItems}. Split it.`,
    );
  }
  const request = parseRequest(transactionRequest, payload);
  const { checks = [], writes: writeItems = [], enqueue = [], publish = [], idempotency_key: idempotencyKey } = request;
  checkKey(idempotencyKey ?? "", "idempotency_key");
  const writes = writeItems.map(({ type, ...item }, index) =>
    inItem(`writes.${index}`, () => checkWrite(shards, type, item)),
  );
  for (const [index, check] of checks.entries()) inItem(`checks.${index}`, () => locate(shards, check));
  const keys = [...checks, ...writes.map(({ write }) => write)];
  const shard = shards.forTransaction(keys.map(({ scope }) => scope));
  return { shard, checks, writes, keys, outgoing: prepareOutgoing(engine, enqueue, publish, trace), idempotencyKey };
}
