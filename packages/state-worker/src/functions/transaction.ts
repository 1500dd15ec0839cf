import { type CallContext, type Engine, EngineError, type JsonText } from "@iii-ts/core";
import { ignore, LIMITS, rawJson } from "@iii-ts/core/protocol";
import { applyWrite, isUpdateStored } from "@iii-ts/core/worker";
import { publicReceipt } from "@iii-ts/jobs";
import { type Applied, type AppliedWith, changeFields, type Draft, type MutationWith } from "@iii-ts/store";
import type { Origin } from "../pipeline/submission.ts";
import { destinationOf, parcelGroupOf } from "../relay/parcel.ts";
import type { Relay } from "../relay/relay.ts";
import type { ShardTable } from "../shards/shard-table.ts";
import { recordInOtherEntries, recordPlaceOf } from "./idempotency.ts";
import { type CheckedWrite, requireVersion } from "./requests.ts";
import { checkTransaction, type Transaction } from "./transaction-request.ts";

/** What a transaction did. An idempotency record is this as JSON, so its shape is part of the data format. */
interface Effects {
  /** A JSON array. */
  writes: JsonText;
  /** `parcel` is set for a job that may be a duplicate, whose real receipt is known only after the hand-over. */
  jobs: { id: string; parcel?: string }[];
  /** In a record: where each of those went. */
  enqueued?: { queue: string; function_id?: string }[];
}

/** Leaves room for the receipts. */
const RESULT_BYTES = LIMITS.messageBytes / 2;
/** The longest old and new value, together, that an idempotency record keeps of one write. */
const REPLAYED_VALUES_LENGTH = 1024;

/** One write's result: as it is answered, and as it is replayed. */
type Results = [first: JsonText, replayed: JsonText];

function applyOne(draft: Draft, { write, ifVersion }: CheckedWrite, index: number): Results {
  requireVersion(draft, write, ifVersion);
  const result = applyWrite(draft, write);
  if (write.type === "update" && !isUpdateStored(result, write.options)) {
    const faults = result.errors.map(
      ({ op_index, code, message }) => `writes.${index}.ops.${op_index}: ${code}: ${message}`,
    );
    throw new EngineError("UPDATE_FAILED", `Nothing was written. ${faults.join(" ")}`);
  }
  const version = draft.get(write)?.version ?? null;
  const whole = `{${changeFields(result)},"version":${JSON.stringify(version)}}`;
  const { before = "", after = "", errors } = result;
  if (before.length + after.length <= REPLAYED_VALUES_LENGTH) return [whole, whole];
  return [whole, JSON.stringify({ values_omitted: true, errors: errors.length > 0 ? errors : undefined, version })];
}

function applyAll(
  draft: Draft,
  { checks, writes, outgoing }: Transaction,
  relay: Relay,
): [first: Effects, replayed: Effects] {
  if ("refusal" in outgoing) throw outgoing.refusal;
  for (const check of checks) requireVersion(draft, check, check.version);
  let bytes = 0;
  const results = writes.map((write, index) => {
    const result = applyOne(draft, write, index);
    bytes += Buffer.byteLength(result[0]);
    // One write cannot be split, so it may be as large as it could be outside a transaction.
    if (bytes <= RESULT_BYTES || (writes.length === 1 && outgoing.jobs.length === 0)) return result;
    throw new EngineError(
      "TRANSACTION_TOO_LARGE",
      `The old and new values of this transaction are over the limit of ${RESULT_BYTES} bytes. Split it.`,
    );
  });
  const jobs = outgoing.jobs.map((job) => {
    // A debounced job travels alone too, or a repeated hand-over would put it behind the job that replaced it.
    const mayBeDuplicate = (job.dedupKey ?? job.debounceKey) !== undefined || outgoing.givenIds?.has(job.id);
    const parcel = relay.parcel(job, mayBeDuplicate);
    draft.enqueue(parcel);
    return { id: job.id, parcel: mayBeDuplicate ? parcel.id : undefined };
  });
  for (const message of outgoing.messages) draft.enqueue(relay.parcel(message));
  const effects = (form: 0 | 1): Effects => ({ writes: `[${results.map((result) => result[form]).join(",")}]`, jobs });
  return [effects(0), effects(1)];
}

const NO_EFFECTS: Effects = { writes: "[]", jobs: [] };
const ALONE: MutationWith<unknown> = { keys: [], apply: (_, transact) => transact() };

export async function transaction(
  engine: Engine,
  shards: ShardTable,
  payload: unknown,
  context: CallContext,
): Promise<unknown> {
  const checked = checkTransaction(engine, shards, payload, context.trace);
  return rawJson((await commitTransaction(shards, checked, context, ALONE)).reply);
}

export async function commitTransaction<T>(
  shards: ShardTable,
  checked: Transaction,
  context: CallContext,
  host: MutationWith<T>,
): Promise<AppliedWith<T>> {
  const { shard, keys, outgoing, idempotencyKey } = checked;
  const store = shard.transactional("transactions");
  const windowMs = shard.config.idempotency_window;
  const record = idempotencyKey ? recordPlaceOf(shard, idempotencyKey, keys[0]?.scope) : undefined;

  let recordElsewhere: JsonText | undefined;
  const lookedUp =
    idempotencyKey && keys.length === 0 && shards.entries.length > 1
      ? recordInOtherEntries(shards, shard, idempotencyKey).then((found) => (recordElsewhere = found))
      : undefined;
  lookedUp?.catch(ignore);

  const transact = (draft: Draft): { effects: Effects; replayed: boolean } => {
    const earlier = record?.all.map((key) => draft.get(key)?.value).find(Boolean) ?? recordElsewhere;
    if (earlier) return { effects: JSON.parse(earlier), replayed: true };
    const [effects, toReplay] = applyAll(draft, checked, store.relay);
    if (record) {
      const jobs = "jobs" in outgoing ? outgoing.jobs : [];
      const enqueued = jobs.map((job) => ({ queue: destinationOf(job), function_id: job.functionId }));
      const value = JSON.stringify({
        ...toReplay,
        enqueued: jobs.length > 0 ? enqueued : undefined,
        scope: record.scope,
      });
      draft.put(record.own, value, Math.ceil(draft.now + windowMs));
    }
    return { effects, replayed: false };
  };
  const apply = (draft: Draft): ReturnType<typeof transact> & { value: T } => {
    let done = { effects: NO_EFFECTS, replayed: false };
    const value = host.apply(draft, () => (done = transact(draft)));
    return { effects: done.effects, replayed: done.replayed, value };
  };
  const touched = [...keys, ...(record?.all ?? []), ...host.keys];
  const sent = "refusal" in outgoing ? [] : [...outgoing.jobs, ...outgoing.messages];

  const start = async (origin: Origin): Promise<Applied<ReturnType<typeof apply>>> => {
    const applied = await store.submit({ keys: touched, groups: sent.map(parcelGroupOf), origin, apply });
    // Part of the write, so that an enqueue sent right behind it cannot overtake its jobs.
    await store.relay.arrival(applied.jobs);
    return applied;
  };
  const { effects, replayed, value } = await shard.write(context, start, sent, lookedUp);
  const receipts = effects.jobs.map(async ({ id, parcel }) => {
    const holder = parcel && (await store.relay.holderOf(parcel));
    return publicReceipt({ id: holder ?? id, isDuplicate: holder !== undefined });
  });
  const enqueued = effects.enqueued ? `,"enqueued":${JSON.stringify(effects.enqueued)}` : "";
  const reply = `{"writes":${effects.writes},"receipts":${JSON.stringify(await Promise.all(receipts))},"replayed":${replayed}${enqueued}}`;
  return { value, reply };
}
