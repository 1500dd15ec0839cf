import { notApplied, outcomeUnknown } from "@iii-ts/core";
import { type Deferred, deferred } from "@iii-ts/core/protocol";
import { isRefusedWith, isScriptFault, mayHaveRun } from "../server/failures.ts";
import { BATCH_BYTES, BATCH_WEIGHT, bytesOf, type Operation } from "./operation.ts";
import { BatchRequest, type Route, type SenderHost } from "./request.ts";

export interface Shard extends Route {
  beforeCreatingInbox?: () => Promise<void>;
  /** Never rejects. */
  beforeSharing(): Promise<void>;
  /** Never rejects. */
  onInboxesChanged?(): Promise<void>;
}

interface Pending {
  operation: Operation;
  queuedAt: number;
  result: Deferred<unknown>;
}

const REFUSED_AS_FULL = "full";
const PUT_OFF = "later";
const FULL_MESSAGE = "Redis has reached its maxmemory. Raise it, let queues drain, or delete state.";

/**
 * The operations on one shard, in call order. One batch is in flight at a time, and is resent until Redis answers
 * or its deadline passes. The server enforces that deadline too, so what was given up on cannot apply later.
 */
export class Sender {
  readonly #host: SenderHost;
  readonly #shard: Shard;
  #queue: Pending[] = [];
  /** Waiting behind batches that Redis is answering does not count against a deadline. */
  #lastAnswerAt = 0;
  #failures = 0;

  constructor(host: SenderHost, shard: Shard) {
    this.#host = host;
    this.#shard = shard;
  }

  get isEmpty(): boolean {
    return this.#queue.length === 0;
  }

  /** The newest operation, while it is unsent and may still be added to. */
  get last(): Operation | undefined {
    return this.#failures === 0 ? this.#queue.at(-1)?.operation : undefined;
  }

  push(operation: Operation): Promise<unknown> {
    const result = deferred<unknown>();
    this.#queue.push({ operation, queuedAt: performance.now(), result });
    return result.promise;
  }

  /** Never rejects. The caller lets it finish before it calls again. */
  async sendBatch(): Promise<void> {
    const batch = this.#takeBatch();
    const { beforeCreatingInbox } = this.#shard;
    try {
      if (beforeCreatingInbox && batch.some(({ operation }) => operation.mayCreateInbox)) await beforeCreatingInbox();
    } catch (error) {
      for (const { result } of batch) result.reject(error);
      return this.#expire(undefined);
    }
    if (batch.some(({ operation }) => operation.wantsSharing)) await this.#shard.beforeSharing();
    await this.#deliver(batch);
  }

  async #deliver(batch: Pending[]): Promise<void> {
    const { connection } = this.#host;
    // Even an operation that has waited long gets a fair try, since the younger ones share its deadline.
    const deadline = Math.max(this.#deadlineOf(batch[0] as Pending), performance.now() + connection.timeoutMs / 3);
    const operations = batch.map(({ operation }) => operation);
    const request = new BatchRequest(this.#host, this.#shard, operations, deadline);
    let isInDoubt = false;
    let isFull = false;
    let failure: unknown;
    while (!connection.isClosed && performance.now() < request.deadline) {
      try {
        const [, results, haveInboxesChanged] = await request.send(isFull);
        if (haveInboxesChanged) await this.#shard.onInboxesChanged?.();
        if (results) return this.#answer(batch, results as unknown[]);
      } catch (error) {
        if (!isFull && isRefusedWith("OOM", error)) {
          isFull = true;
          continue;
        }
        failure = error;
        isInDoubt ||= request.wasSent && mayHaveRun(error);
        if (isScriptFault(error)) break;
        await connection.recover(++this.#failures, request.deadline);
      }
      // A batch whose upload has extended its deadline stays here: back in the queue, it would expire.
      if (!isInDoubt && request.deadline === deadline) break;
    }
    if (isInDoubt) for (const { result } of batch) result.reject(outcomeUnknown(connection.explain(failure)));
    else this.#queue = batch.concat(this.#queue);
    this.#expire(failure);
  }

  #deadlineOf({ queuedAt }: Pending): number {
    return Math.max(queuedAt, this.#lastAnswerAt) + this.#host.connection.timeoutMs;
  }

  #takeBatch(): Pending[] {
    const mostBytes = Math.min(this.#host.connection.pace.bytes, BATCH_BYTES);
    let [count, weight, bytes] = [0, 0, 0];
    for (const { operation } of this.#queue) {
      count++;
      weight += operation.weight ?? 1;
      bytes += bytesOf(operation);
      if (weight >= BATCH_WEIGHT || bytes >= mostBytes) break;
    }
    return this.#queue.splice(0, count);
  }

  #answer(batch: readonly Pending[], results: readonly unknown[]): void {
    this.#lastAnswerAt = performance.now();
    this.#failures = 0;
    batch.forEach(({ result }, index) => {
      if (results[index] === REFUSED_AS_FULL) result.reject(notApplied(FULL_MESSAGE));
      else if (results[index] !== PUT_OFF) result.resolve(results[index]);
    });
    if (results.includes(PUT_OFF)) this.#queue.unshift(...batch.filter((_, index) => results[index] === PUT_OFF));
  }

  /** Fails the operations whose time ran out before Redis could have seen them. */
  #expire(failure: unknown): void {
    const { connection } = this.#host;
    const now = connection.isClosed ? Infinity : performance.now();
    const firstAlive = this.#queue.findIndex((pending) => this.#deadlineOf(pending) > now);
    const expired = this.#queue.splice(0, firstAlive < 0 ? Infinity : firstAlive);
    for (const { result } of expired) result.reject(notApplied(connection.explain(failure)));
  }
}
