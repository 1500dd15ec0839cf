import { type Release, type StepWait, stepKeyOf } from "@iii-ts/protocol";
import { InvocationError } from "../../errors.ts";
import { recordError } from "../../typed/recorded-errors.ts";
import type { Execution } from "../replay/execution.ts";
import { faultOf } from "../replay/replay.ts";
import type { Task } from "./attempt.ts";
import type { Performer } from "./performer.ts";
import type { Recorder } from "./recorder.ts";

/** The waits that have been asked to end. They live as long as their journal. */
const withdrawnWaits = new WeakSet<StepWait>();

export function notWanted(why: string): InvocationError {
  return new InvocationError({ code: "STEP_WITHDRAWN", message: `The step's result is no longer wanted: ${why}.` });
}

export interface PlannerParts {
  execution: Execution;
  performer: Performer;
  recorder: Recorder;
  isAfterCrash: boolean;
  /** Whether the worker or its engine is shutting down, so that no step may start. */
  isLeaving(): boolean;
  /** Whether the next step belongs in a new activation, once one has run in this. */
  wantsFreshStart: boolean;
  /** A digest of the workflow's function. */
  code: string;
}

/** Decides, each time the function has come to rest, what to start and whether to let go of the run. */
export class Planner {
  readonly #parts: PlannerParts;
  #hasHalted = false;
  /** Those still to run, last first. */
  #undos: Task[] | undefined;

  constructor(parts: PlannerParts) {
    this.#parts = parts;
  }

  next(): Release | undefined {
    const { execution, performer, recorder } = this.#parts;
    for (const record of execution.records.splice(0)) recorder.add({ record });
    for (const step of execution.withdrawn.splice(0)) this.#withdraw(step);
    const { outcome, journal } = execution;
    const isStopping = journal.stopsAt < Infinity || outcome?.type === "failed";
    if (isStopping && !this.#hasHalted) this.#halt();
    const fault = faultOf(execution) ?? (recorder.refusal && recordError(recorder.refusal.error));
    if (fault && performer.busy.size > 0) return undefined;
    if (fault) return { type: "pause", error: fault, code: this.#parts.code, in_doubt: recorder.hasLostResult };
    if (isStopping) return journal.unwind ? this.#undo() : this.#prepareUndo();
    if (outcome?.type === "returned" || outcome?.type === "continued") return this.#finish(outcome.type, outcome.value);
    // With no step open, the function awaits something of its own, which only this activation can see the end of.
    return execution.openSteps > 0 ? this.#startAll(execution.wanted) : undefined;
  }

  /** Lets go if all of them turn out only to wait. */
  #startAll(tasks: Set<Task>): Release | undefined {
    const { performer, recorder, isLeaving, wantsFreshStart } = this.#parts;
    const isIdle = performer.busy.size === 0;
    if (tasks.size > 0 && (isLeaving() || (wantsFreshStart && performer.hasWorked && isIdle)))
      return isIdle ? { type: "yield" } : undefined;
    for (const task of tasks) {
      if (!performer.mayStart(task)) return undefined;
      tasks.delete(task);
      performer.start(task);
    }
    return performer.busy.size === 0 && !recorder.refusal ? { type: "suspend" } : undefined;
  }

  #withdraw({ id, key }: Task): void {
    const { performer, recorder, execution } = this.#parts;
    const attempt = performer.busy.get(key);
    if (attempt) performer.interrupt(attempt, notWanted("it lost a race"));
    if (attempt || recorder.hasRecords || execution.journal.waiting.has(key))
      recorder.add({ record: { type: "withdraw", ...id } });
  }

  /** Tells whether nothing is open or on its way to the journal. With `awaitsChildren`, those stay open to their end. */
  #withdrawWaits(awaitsChildren: boolean): boolean {
    const { recorder, execution } = this.#parts;
    const { waiting } = execution.journal;
    for (const wait of waiting.values()) {
      const { kind, name, occurrence } = wait;
      if (withdrawnWaits.has(wait)) continue;
      withdrawnWaits.add(wait);
      recorder.add({
        record: { type: "withdraw", kind, name, occurrence, awaited: awaitsChildren && kind === "child" },
      });
    }
    return waiting.size === 0 && !recorder.hasRecords;
  }

  #finish(how: "returned" | "continued", value: unknown): Release | undefined {
    if (!this.#withdrawWaits(false)) return undefined;
    if (how === "returned") return { type: "end", status: "done", value };
    const unread = [...this.#parts.execution.journal.unread.values()].flatMap((signals) => [...signals.keys()]);
    return { type: "continue", input: value, unread: unread.sort((a, b) => a - b) };
  }

  #halt(): void {
    const { execution, performer, recorder, isAfterCrash } = this.#parts;
    this.#hasHalted = true;
    if (!recorder.hasLostResult) recorder.refusal = undefined;
    execution.halt();
    for (const attempt of performer.busy.values()) performer.interrupt(attempt, notWanted("its run is being undone"));
    if (!isAfterCrash || execution.journal.unwind) return;
    // A step that the crash cut short may have had its effect. It runs once more, so that it can be undone.
    for (const step of execution.wanted) if (step.undo && step.id.kind === "step") performer.start(step);
  }

  #prepareUndo(): Release | undefined {
    const { execution, performer, recorder } = this.#parts;
    const { outcome, journal } = execution;
    const isClear = this.#withdrawWaits(true);
    if (performer.busy.size > 0 || recorder.hasRecords) return undefined;
    if (!isClear) return { type: "suspend" };
    const error = journal.stopsAt === Infinity && outcome?.type === "failed" ? recordError(outcome.error) : undefined;
    recorder.add({ record: { type: "unwind", error } });
    return undefined;
  }

  #undo(): Release | undefined {
    const { journal } = this.#parts.execution;
    this.#undos ??= this.#listUndos();
    for (let task = this.#undos.at(-1); task; task = this.#undos.at(-1)) {
      const { result } = journal.steps.get(task.key) ?? {};
      if (!result) return this.#startAll(new Set([task]));
      if (result.error) {
        const message = `The undo of the step ${JSON.stringify(task.id.name)} keeps failing: ${result.error.message}`;
        const error = { name: "Error", code: "UNDO_FAILED", message, cause: result.error };
        return { type: "pause", error, code: this.#parts.code };
      }
      this.#undos.pop();
    }
    const error = journal.unwind?.error;
    return { type: "end", status: error ? "failed" : "cancelled", error };
  }

  #listUndos(): Task[] {
    const { steps, journal } = this.#parts.execution;
    const undos = [...steps.values()].flatMap(({ id, key, undo }) => {
      const { result } = journal.steps.get(key) ?? {};
      if (!undo || !result || result.error) return [];
      const undoId = { ...id, kind: "undo" as const };
      return { seq: result.seq, id: undoId, key: stepKeyOf(undoId), work: undo(result.value) };
    });
    return undos.sort((a, b) => a.seq - b.seq);
  }
}
