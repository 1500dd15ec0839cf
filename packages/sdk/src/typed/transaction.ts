import { codeOf } from "@iii-ts/protocol";
import { numberOption } from "../options.ts";
import { type Base, pause } from "./base.ts";
import { jobHandle, type KeptJob } from "./jobs.ts";
import { checkOptions } from "./option-checks.ts";
import { type Check, type Transaction, TransactionDraft } from "./transaction-draft.ts";

export interface TransactionOptions {
  /** With a key that has already committed, nothing is applied again. A job's id makes its effects happen once. */
  idempotency_key?: string;
  /** How often the body may run before `VERSION_CONFLICT` is thrown. Default: 100. */
  maxAttempts?: number;
}

/** After a replay the body has seen the first commit's effects, so what it returned or threw is dropped. */
export type TransactionResult<Value> =
  { replayed: false; value: Value; jobs: KeptJob[] } | { replayed: true; value: undefined; jobs: [] };

const replay = (): TransactionResult<never> => ({ replayed: true, value: undefined, jobs: [] });
const LONGEST_PAUSE_MS = 100;

function isConflict(error: unknown): boolean {
  return codeOf(error) === "VERSION_CONFLICT";
}

/** Commits nothing. The engine tests for a replay first, and then fails the check, since no version is empty. */
async function isReplay({ call }: Base, { scope, key }: Check, idempotency_key: string): Promise<boolean> {
  try {
    return (await call("state::transaction", { idempotency_key, checks: [{ scope, key, version: "" }] })).replayed;
  } catch (error) {
    if (isConflict(error)) return false;
    throw error;
  }
}

/** `overtaken` is a conflict that running the body again may resolve. */
type Attempt<Value> = TransactionResult<Value> | { overtaken: unknown };

async function attempt<Value>(
  base: Base,
  body: (transaction: Transaction) => Value | Promise<Value>,
  idempotency_key?: string,
): Promise<Attempt<Value>> {
  const draft = new TransactionDraft(base);
  const { checks, writes, jobs, messages } = draft;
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
    if (read && idempotency_key && (await isReplay(base, read, idempotency_key))) return replay();
    throw error;
  }
  try {
    const request = { idempotency_key, checks, writes, enqueue: jobs.map((job) => job.request), publish: messages };
    const { replayed, receipts } = await base.call("state::transaction", request);
    if (replayed) return replay();
    const handles = jobs.map(({ definition, request }, index) =>
      jobHandle(base, definition, request.queue, receipts[index]),
    );
    return { replayed: false, value, jobs: handles };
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
  body: (transaction: Transaction) => Value | Promise<Value>,
  options: TransactionOptions = {},
): Promise<TransactionResult<Value>> {
  return base.asOneCall(async (own) => {
    checkOptions.transaction(options);
    const maxAttempts = numberOption("maxAttempts", options.maxAttempts, 100);
    for (let attempts = 1; ; attempts++) {
      const outcome = await attempt(own, body, options.idempotency_key);
      if (!("overtaken" in outcome)) return outcome;
      if (attempts >= maxAttempts) throw outcome.overtaken;
      await pause(attempts, LONGEST_PAUSE_MS);
    }
  });
}
