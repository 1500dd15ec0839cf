import { type Commit, type Committed, MIB, type Release, type StepRecord, stringifyJson } from "@iii-ts/protocol";
import type { Execution } from "../replay/execution.ts";
import type { Line } from "./line.ts";

const MOST_RECORDS = 500;
const MOST_DISCARDS = 500;
const BATCH_LENGTH = 4 * MIB;

export interface Pending {
  record: StepRecord;
  transaction?: unknown;
  /** Runs once the record is in the journal. */
  onRecorded?(): void;
  /** For a transaction. Any other refusal pauses the run, and counts as recorded. */
  onRefused?(error: unknown): void;
}

/** Gathers a run's records, and sends them in commits, one at a time and in order. */
export class Recorder {
  /** What the engine refused, which pauses the run. */
  refusal: { error: unknown } | undefined;
  /** Whether a step that can be undone has had its effect, and its result was refused. */
  hasLostResult = false;
  readonly #line: Line;
  readonly #execution: Execution;
  readonly #queue: Pending[] = [];
  /** After a batch is refused, its records go singly, so that only the one at fault is lost. */
  #singles = 0;

  constructor(line: Line, execution: Execution) {
    this.#line = line;
    this.#execution = execution;
  }

  get hasRecords(): boolean {
    return this.#queue.length > 0;
  }

  get hasWork(): boolean {
    const { journal, progress } = this.#execution;
    return this.hasRecords || journal.judged.length > 0 || progress !== undefined;
  }

  refuse(error: unknown, losesResult = false): void {
    this.refusal ??= { error };
    this.hasLostResult ||= losesResult;
  }

  add(pending: Pending): void {
    this.#queue.push(pending);
  }

  /** `release` goes along if nothing is left over. Gives nothing after a refusal. */
  async commit(release: Release | undefined, running: Commit["running"]): Promise<Committed | undefined> {
    const execution = this.#execution;
    const isSingle = this.#singles > 0;
    const batch = this.#queue.splice(0, this.#batchSize());
    const commit: Commit = { records: batch.map(({ record }) => record), running, transaction: batch[0]?.transaction };
    if (!isSingle && !commit.transaction) {
      const { judged } = execution.journal;
      commit.progress = execution.progress;
      execution.progress = undefined;
      if (judged.length > 0) commit.discard = judged.splice(0, MOST_DISCARDS);
      if (!this.hasWork) commit.release = release;
    }
    try {
      const reply = await this.#line.commit(execution, commit);
      for (const { onRecorded } of batch) onRecorded?.();
      return reply;
    } catch (error) {
      this.#blame(error, batch, commit);
      return undefined;
    }
  }

  #batchSize(): number {
    const queue = this.#queue;
    if (this.#singles > 0) return Math.sign(this.#singles--);
    if (queue.length <= 1 || queue[0]?.transaction) return 1;
    let [size, length] = [0, 0];
    for (const { record, transaction } of queue) {
      if (transaction || size === MOST_RECORDS || length > BATCH_LENGTH) break;
      length += stringifyJson(record).length;
      size++;
    }
    return size;
  }

  #blame(error: unknown, batch: Pending[], { release, progress }: Commit): void {
    if (this.#line.isOver(error)) throw error;
    const [only] = batch;
    if (batch.length > 1 || (only && (release || progress !== undefined))) {
      this.#queue.unshift(...batch);
      this.#singles = batch.length;
      this.#execution.progress ??= progress;
      return;
    }
    if (release?.type === "pause" && progress === undefined) throw error;
    if (only?.transaction) only.onRefused?.(error);
    else {
      this.refuse(error, only?.record.type === "result" && only.record.undoable);
      only?.onRecorded?.();
    }
  }
}
