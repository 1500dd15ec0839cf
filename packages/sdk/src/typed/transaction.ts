import { codeOf, ignore } from "@iii-ts/protocol";
import type { EnqueueResult } from "../calls/request.ts";
import { numberOption } from "../options.ts";
import { type Base, pause } from "./base.ts";
import { takeReceipt } from "./drafted-job.ts";
import { type Job, jobHandle } from "./jobs.ts";
import { checkOptions } from "./option-checks.ts";
import { type Check, type Transaction, TransactionDraft } from "./transaction-draft.ts";

export interface TransactionOptions {
  /** With a key that has already committed, nothing is applied again. A job's id makes its effects happen once. */
  idempotency_key?: string;
  /** How often the body may run before `VERSION_CONFLICT` is thrown. Default: 100. */
  maxAttempts?: number;
}

/**
 * After a replay the body has seen the first commit's effects, so what it returned or threw is dropped, and `jobs` are
 * those of that commit.
 */
export type TransactionResult<Value> =
  { replayed: false; value: Value; jobs: Job[] } | { replayed: true; value: undefined; jobs: Job[] };

type Body<Value> = (transaction: Transaction) => Value | Promise<Value>;

/** Sends a transaction's request in some other call. `value` is what its body returned. */
type Committer<Value> = (request: object, value: Value) => Promise<void>;

interface Reply {
  replayed: boolean;
  receipts: EnqueueResult[];
  /** In a replay, where the job of each receipt went. */
  enqueued?: { queue: string; function_id: string }[];
  started?: { duplicate: boolean }[];
}

const LONGEST_PAUSE_MS = 100;

function isConflict(error: unknown): boolean {
  return codeOf(error) === "VERSION_CONFLICT";
}

/** Commits nothing. The engine tests for a replay first, and then fails the check, since no version is empty. */
async function findReplay({ call }: Base, { scope, key }: Check, idempotency_key: string): Promise<Reply | undefined> {
  try {
    return await call("state::transaction", { idempotency_key, checks: [{ scope, key, version: "" }] });
  } catch (error) {
    if (isConflict(error)) return undefined;
    throw error;
  }
}

/** A body that was told an id which no job got runs once more, with the real ones. That commits nothing. */
async function replay(
  base: Base,
  body: Body<unknown>,
  draft: TransactionDraft,
  reply: Reply,
): Promise<TransactionResult<never>> {
  const earlier = (reply.enqueued ?? []).map((job, index) => ({
    ...job,
    receipt: reply.receipts[index] as EnqueueResult,
  }));
  const jobs = earlier.map(({ queue, function_id, receipt }) => jobHandle(base, { id: function_id }, queue, receipt));
  if (jobs.length > 0 && draft.jobs.some(({ request }) => request.messageReceiptId))
    await (async () => body(new TransactionDraft(base, earlier)))().catch(ignore);
  for (const job of draft.jobs) job.receipt = takeReceipt(earlier, job);
  return { replayed: true, value: undefined, jobs };
}

/** `overtaken` is a conflict that running the body again may resolve. */
type Attempt<Value> = TransactionResult<Value> | { overtaken: unknown };

async function attempt<Value>(
  base: Base,
  body: Body<Value>,
  idempotency_key?: string,
  commit?: Committer<Value>,
): Promise<Attempt<Value>> {
  const draft = new TransactionDraft(base);
  const { checks, writes, jobs, messages, starts } = draft;
  const staleReads = (): Promise<Attempt<Value> | undefined> =>
    base.call("state::transaction", { checks }).then(
      () => undefined,
      (error: unknown) => (isConflict(error) ? { overtaken: error } : Promise.reject(error)),
    );
  let value: Value;
  try {
    value = await body(draft);
    await draft.validate();
  } catch (error) {
    // The body may have thrown only because its reads did not fit together, or because its work is already done.
    const [read] = checks;
    const stale = read && (await staleReads());
    if (stale) return stale;
    const earlier = read && idempotency_key ? await findReplay(base, read, idempotency_key) : undefined;
    if (earlier) return replay(base, body, draft, earlier);
    throw error;
  }
  try {
    const request = { idempotency_key, checks, writes, enqueue: jobs.map((job) => job.request), publish: messages };
    if (starts.length > 0) Object.assign(request, { start: starts.map((start) => start.request) });
    if (commit) return await commit(request, value).then(() => ({ replayed: false, value, jobs: [] }));
    const reply = await base.call<Reply>(starts.length > 0 ? "workflow::transaction" : "state::transaction", request);
    if (reply.replayed) return await replay(base, body, draft, reply);
    for (const [index, job] of jobs.entries()) job.receipt = reply.receipts[index];
    for (const [index, { handle }] of starts.entries()) Object.assign(handle, reply.started?.[index]);
    return { replayed: false, value, jobs: jobs.map(({ handle }) => handle) };
  } catch (error) {
    if (!isConflict(error)) throw error;
    // A write's own if_version would fail the same way every time.
    const isFinal =
      writes.some(({ if_version }) => if_version !== undefined) && !(checks.length > 0 && (await staleReads()));
    if (isFinal) throw error;
    return { overtaken: error };
  }
}

export function runTransaction<Value>(
  base: Base,
  body: Body<Value>,
  options: TransactionOptions = {},
  commit?: Committer<Value>,
): Promise<TransactionResult<Value>> {
  return base.asOneCall(async (own) => {
    checkOptions.transaction(options);
    const maxAttempts = numberOption("maxAttempts", options.maxAttempts, 100);
    for (let attempts = 1; ; attempts++) {
      const outcome = await attempt(own, body, options.idempotency_key, commit);
      if (!("overtaken" in outcome)) return outcome;
      if (attempts >= maxAttempts) throw outcome.overtaken;
      await pause(attempts, LONGEST_PAUSE_MS);
    }
  });
}
