import { type Clock, deferred, RUN_LIMITS, type RunningStep, type StepRecord, type Tries } from "@iii-ts/protocol";
import { allowTurnsOf, countTurn } from "../../connection/lifeline.ts";
import { InvocationError } from "../../errors.ts";
import type { Base } from "../../typed/base.ts";
import { recordError } from "../../typed/recorded-errors.ts";
import { runTransaction } from "../../typed/transaction.ts";
import type { Transaction } from "../../typed/transaction-draft.ts";
import type { Execution } from "../replay/execution.ts";
import { targetOf, type Work } from "../replay/step.ts";
import { storable } from "../replay/storable.ts";
import { Attempt, type Task } from "./attempt.ts";
import type { Line } from "./line.ts";
import type { Recorder } from "./recorder.ts";

/** A step that was under way in this many crashes runs without the run's other steps, so that they are not blamed. */
const CRASHES_BEFORE_ALONE = 2;
/** Beside the first, which nothing records. It is below the count at which the engine gives the whole run up. */
const MOST_CRASHES = 7;
const MOST_SHOWN = 20;

function isFull({ askedSteps, journal }: Execution): boolean {
  return askedSteps > RUN_LIMITS.steps || journal.bytes > RUN_LIMITS.journalBytes;
}

export interface PerformerParts {
  base: Base;
  clock: Clock;
  line: Line;
  recorder: Recorder;
  execution: Execution;
  /** Whether the run's last worker vanished. Each attempt is then recorded before it begins. */
  isAfterCrash: boolean;
}

/** Starts tasks, and turns what they do into records. A task is busy until its record is in the journal. */
export class Performer {
  readonly busy = new Map<string, Attempt>();
  /** Whether code has run to an outcome. */
  hasWorked = false;
  readonly #parts: PerformerParts;
  /** The waits on state that do not hear of changes yet. */
  #unfollowed = 0;
  #alone: Attempt | undefined;

  constructor(parts: PerformerParts) {
    this.#parts = parts;
  }

  /** A later step may cause the very change that an earlier one waits for, so it must not overtake that wait. */
  mayStart({ id, key }: Task): boolean {
    if (this.#alone || (this.#unfollowed > 0 && id.kind !== "state")) return false;
    return this.busy.size === 0 || this.#crashesOf(key) < CRASHES_BEFORE_ALONE;
  }

  start(task: Task): void {
    const { execution, clock, recorder } = this.#parts;
    const { result } = execution.journal.steps.get(task.key) ?? {};
    const isWaiting = execution.journal.waiting.has(task.key);
    if (result || this.busy.has(task.key) || (isWaiting && !task.accepts)) return;
    // Refused before it has any effect, and an undo never, so that a full run can still be cancelled.
    if (task.id.kind !== "undo" && isFull(execution)) {
      const message = `A run may have ${RUN_LIMITS.steps} steps, and ${RUN_LIMITS.journalBytes} bytes in its journal. Start afresh with run.continueWith before that, or give parts to run.child.`;
      recorder.refuse(new InvocationError({ code: "RUN_TOO_LARGE", message }));
      execution.onChange();
      return;
    }
    if (task.wait && !task.accepts && !task.check) {
      recorder.add({ record: { type: "wait", ...task.id, ...task.wait } });
      return;
    }
    const attempt = new Attempt(task, execution.journal, clock.now());
    this.busy.set(task.key, attempt);
    const work = task.work ? this.#work(attempt, task.work) : this.#open(attempt, isWaiting);
    work.catch((error: unknown) => {
      if (attempt.phase !== "over") recorder.refuse(error, task.undo !== undefined);
      this.#end(attempt);
    });
  }

  /** Fires a task's signal. One that can be undone is still awaited, since it may succeed all the same. */
  interrupt(attempt: Attempt, reason: Error): void {
    attempt.abort(reason);
    if (attempt.phase === "preparing" || (attempt.phase === "running" && !attempt.task.undo)) this.#end(attempt);
  }

  abandonAll(reason: Error): void {
    for (const attempt of this.busy.values()) {
      attempt.abort(reason);
      this.#end(attempt);
    }
  }

  /** The steps that have been running since `time` or longer. */
  runningSince(time: number): RunningStep[] | undefined {
    const found: RunningStep[] = [];
    for (const { task, phase, startedAt: since } of this.busy.values()) {
      if (since > time || found.length === MOST_SHOWN) break;
      if (phase === "running") found.push({ kind: task.id.kind, name: task.id.name, since });
    }
    return found.length > 0 ? found : undefined;
  }

  #crashesOf(key: string): number {
    return this.#parts.execution.journal.steps.get(key)?.began ?? 0;
  }

  #setPhase(attempt: Attempt, phase: Attempt["phase"]): void {
    this.#parts.execution.runningSteps += Number(phase === "running") - Number(attempt.phase === "running");
    attempt.phase = phase;
  }

  #end(attempt: Attempt): void {
    if (attempt.phase === "over") return;
    this.#setPhase(attempt, "over");
    attempt.cancelTimeout?.();
    this.busy.delete(attempt.task.key);
    if (this.#alone === attempt) this.#alone = undefined;
    this.#parts.execution.onChange();
  }

  #record(record: StepRecord, transaction?: unknown): Promise<void> {
    const { promise, resolve, reject } = deferred();
    this.#parts.recorder.add({ record, transaction, onRecorded: resolve, onRefused: reject });
    this.#parts.execution.onChange();
    return promise;
  }

  /** Records how an attempt ended, unless it has. */
  #finish(attempt: Attempt, record: StepRecord): void {
    if (attempt.phase === "over" || attempt.phase === "recording") return;
    this.#setPhase(attempt, "recording");
    this.hasWorked ||= attempt.task.work !== undefined;
    this.#parts.recorder.add({ record, onRecorded: () => this.#end(attempt) });
    this.#parts.execution.onChange();
  }

  #triesOf({ task, attempt: attempts, startedAt }: Attempt): Tries {
    const { wait } = this.#parts.execution.journal.steps.get(task.key) ?? {};
    return { started_at: wait?.started_at ?? startedAt, attempts, errors: wait?.errors };
  }

  #resultOf(attempt: Attempt, returned: unknown): StepRecord {
    const { id, undo } = attempt.task;
    const value = id.kind === "undo" ? undefined : storable(returned);
    return Object.assign(
      { type: "result" as const, value, undoable: undo && (true as const) },
      id,
      this.#triesOf(attempt),
    );
  }

  #fail(attempt: Attempt, { max_retries, backoff_ms }: Partial<Work>, thrown: unknown): void {
    const failure = { type: "failure" as const, error: recordError(thrown), max_retries, backoff_ms };
    if (attempt.abortReason && attempt.phase !== "recording") this.#end(attempt);
    else this.#finish(attempt, { ...failure, ...attempt.task.id, ...this.#triesOf(attempt) });
  }

  /** Rejects only for what pauses the run. */
  async #work(attempt: Attempt, work: Work): Promise<void> {
    const { id, key } = attempt.task;
    if (this.#crashesOf(key) >= MOST_CRASHES) {
      const message = `Its worker vanished ${MOST_CRASHES + 1} times while the step ${JSON.stringify(id.name)} ran. The step may be crashing it.`;
      return this.#fail(attempt, { max_retries: 0 }, new InvocationError({ code: "STEP_CRASHED", message }));
    }
    if (this.#crashesOf(key) >= CRASHES_BEFORE_ALONE) this.#alone = attempt;
    if (this.#parts.isAfterCrash) await this.#record({ type: "began", ...id });
    if (attempt.phase === "over") return;
    this.#setPhase(attempt, "running");
    attempt.cancelTimeout = this.#parts.clock.after(work.timeout_ms, () => this.#timeOut(attempt, work));
    allowTurnsOf(work.timeout_ms);
    countTurn();
    let value: unknown;
    try {
      if ("transact" in work) return await this.#transact(attempt, work.transact);
      value = await work.run(attempt);
    } catch (error) {
      return this.#fail(attempt, work, error);
    }
    this.#finish(attempt, this.#resultOf(attempt, value));
  }

  #timeOut(attempt: Attempt, work: Work): void {
    if (attempt.phase === "recording" && "transact" in work) {
      // The commit may yet fail, and the body run again.
      attempt.cancelTimeout = this.#parts.clock.after(1000, () => this.#timeOut(attempt, work));
      return;
    }
    const message = `The step ${JSON.stringify(attempt.task.id.name)} ran longer than timeout_ms (${work.timeout_ms}).`;
    const error = new InvocationError({ code: "STEP_TIMEOUT", message });
    this.#fail(attempt, work, error);
    attempt.abort(error);
  }

  async #transact(attempt: Attempt, body: (transaction: Transaction) => unknown): Promise<void> {
    const { base, line, recorder } = this.#parts;
    // Its reads outlast an outage, as its commit does.
    const patient: Base = {
      ...base,
      call: (id, payload) => line.call(id, payload),
      asOneCall: (work) => work(patient),
    };
    await runTransaction(patient, body, { maxAttempts: Infinity }, async (request, value) => {
      if (attempt.abortReason) throw attempt.abortReason;
      let record: StepRecord;
      try {
        record = this.#resultOf(attempt, value);
      } catch (error) {
        // As a step's, a result that cannot be stored pauses the run.
        return recorder.refuse(error);
      }
      this.#setPhase(attempt, "recording");
      await this.#record(record, request).catch((error: unknown) => {
        if (attempt.phase === "recording") this.#setPhase(attempt, "running");
        throw error;
      });
    });
    this.hasWorked = true;
    this.#end(attempt);
  }

  async #open(attempt: Attempt, isOpen: boolean): Promise<void> {
    const { id, wait, check, accepts, key } = attempt.task;
    const { line, recorder } = this.#parts;
    const record: StepRecord = { type: "wait", ...id, ...wait };
    if (!accepts) {
      // With a schema that needs no await, the jobs keep the order in which they were asked for.
      const checked = check?.();
      if (checked instanceof Promise) await checked;
      if (attempt.phase !== "over") recorder.add({ record });
      return this.#end(attempt);
    }
    this.#unfollowed++;
    try {
      if (!isOpen) {
        const target = targetOf(attempt.task);
        const value = await line.call("state::get", target);
        if (await accepts(value)) return this.#finish(attempt, { type: "result", ...id, ...target, value });
        if (attempt.phase === "over") return;
        await this.#record(record);
      }
      await line.follow(key);
      this.#end(attempt);
    } finally {
      this.#unfollowed--;
      this.#parts.execution.onChange();
    }
  }
}
