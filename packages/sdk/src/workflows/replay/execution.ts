import {
  codeOf,
  deferred,
  forbidsRetry,
  ignore,
  type JournalEntry,
  messageOf,
  type StepKind,
  type StepRecord,
  type StepResult,
  stepKeyOf,
} from "@iii-ts/protocol";
import { InvocationError } from "../../errors.ts";
import { recordError, reviveError } from "../../typed/recorded-errors.ts";
import { type Due, DueOrder } from "./due-order.ts";
import type { Journal } from "./journal.ts";
import { type Request, type Step, targetOf } from "./step.ts";

/** How the workflow's function has ended. A `bug` pauses the run. */
export type Outcome = { type: "returned" | "continued"; value: unknown } | { type: "failed" | "bug"; error: unknown };

/** The errors that steps have thrown into workflows. */
const stepErrors = new WeakSet<object>();

function failsTheRun(error: unknown): boolean {
  if (error instanceof AggregateError && error.errors.length > 0) return error.errors.every(failsTheRun);
  return error instanceof Error && (stepErrors.has(error) || forbidsRetry(error.message));
}

/** Resolves once no promise callback is left to run, provided that one calls it. */
function quiet(): Promise<void> {
  return new Promise((resolve) => process.nextTick(resolve));
}

function mismatch(message: string): InvocationError {
  return new InvocationError({ code: "STEP_MISMATCH", message: `${message} Give the new step a name of its own.` });
}

/**
 * One pass through a workflow's function. It gives the function one recorded outcome at a time, and lets it come to
 * rest before the next. It runs no step and calls no engine: it only lists what it wants done.
 */
export class Execution {
  readonly journal: Journal;
  /** A settled step stays only if it has to do with an undo, since it holds on to all that its code could see. */
  readonly steps = new Map<string, Step>();
  /** The open steps that may have to be started, in the order asked for. */
  readonly wanted = new Set<Step>();
  /** The activation takes these, and the next two. */
  readonly withdrawn: Step[] = [];
  readonly records: StepRecord[] = [];
  progress: unknown;
  outcome: Outcome | undefined;
  /** The time of the latest outcome that the function was given. */
  now: number;
  askedSteps = 0;
  openSteps = 0;
  /** Set by the activation, as is `onChange`. */
  runningSteps = 0;
  /** Hears of what the function does between its turns. */
  onChange: () => void = ignore;
  readonly #order: DueOrder;
  readonly #occurrences = new Map<string, number>();
  #begin: ((execution: Execution) => Promise<unknown>) | undefined;
  #isInTurn = false;
  #controller: AbortController | undefined;
  #isHalted = false;

  constructor(journal: Journal, begin: (execution: Execution) => Promise<unknown>) {
    this.journal = journal;
    this.now = journal.start.at;
    this.#order = new DueOrder(journal);
    this.#begin = begin;
  }

  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.#isHalted) this.#controller.abort();
    return this.#controller.signal;
  }

  /** Whether the caller is a step's code, which a replay skips, or code that races with one. */
  get isCalledByStep(): boolean {
    return !this.#isInTurn && this.runningSteps > 0;
  }

  halt(): void {
    this.#isHalted = true;
    this.#controller?.abort();
  }

  end(outcome: Outcome): void {
    this.outcome ??= outcome;
    this.onChange();
  }

  /** The promise stays pending unless the step's outcome is recorded. */
  request(kind: StepKind, name: string, request: Request): { step: Step; promise: Promise<unknown> } {
    if (this.isCalledByStep) {
      const message = `The step ${JSON.stringify(name)} was asked for inside another step, or after awaiting something that is no step, so a replay would not find it. Ask for it in the workflow's own code.`;
      const error = new InvocationError({ code: "NESTED_STEP", message });
      this.end({ type: "bug", error });
      throw error;
    }
    const occurrence = (this.#occurrences.get(name) ?? 0) + 1;
    this.#occurrences.set(name, occurrence);
    const id = { kind, name, occurrence };
    const { promise, resolve, reject } = deferred<unknown>();
    // The function may await it only later, and Node would end the process before that.
    const rejectQuietly = (error: unknown): void => {
      promise.catch(ignore);
      reject(error);
    };
    const step: Step = Object.assign(request, {
      id,
      key: stepKeyOf(id),
      phase: "open" as const,
      resolve,
      reject: rejectQuietly,
    });
    this.#open(step);
    if (!this.#isInTurn) this.onChange();
    return { step, promise };
  }

  withdraw(step: Step): void {
    if (step.phase !== "open") return;
    this.#close(step, "withdrawn");
    this.withdrawn.push(step);
  }

  /** Takes in an entry that was written after the execution began. */
  add(entry: JournalEntry): void {
    const step = this.steps.get(this.journal.add(entry) ?? "");
    if (step?.phase !== "open" || !this.#fits(step)) return;
    const isNotice = entry.type === "change" || (entry.type === "due" && !step.work);
    if (isNotice || (entry.type === "result" && !entry.withdrawn)) this.#order.add(step, entry);
    else if (entry.type === "due") this.wanted.add(step);
  }

  /** Lets the function go as far as the journal takes it. */
  async advance(): Promise<void> {
    // What steps have left to run must not count as the function's turn.
    await undefined;
    await quiet();
    const begin = this.#begin;
    this.#begin = undefined;
    if (begin) {
      this.#isInTurn = true;
      begin(this).then(
        (value) => this.end({ type: "returned", value }),
        (error: unknown) => this.end({ type: failsTheRun(error) ? "failed" : "bug", error }),
      );
      await quiet();
    }
    for (let due = this.#next(); due; due = this.#next()) {
      this.#isInTurn = true;
      try {
        await this.#give(due);
      } catch (error) {
        this.end({ type: "bug", error });
      }
      await quiet();
    }
    this.#isInTurn = false;
  }

  #next(): Due | undefined {
    return this.outcome ? undefined : this.#order.take();
  }

  #open(step: Step): void {
    // The outcome of another step must never reach it, and no undo either.
    if (!this.#fits(step)) return;
    const { result, notices = [] } = this.journal.steps.get(step.key) ?? {};
    this.steps.set(step.key, step);
    this.askedSteps++;
    this.openSteps++;
    if (result) {
      this.#order.add(step, result);
      return;
    }
    this.wanted.add(step);
    if (step.id.kind === "signal") this.#order.listen(step);
    for (const notice of notices) this.#order.add(step, notice);
  }

  #fits({ id: { kind, name }, key, wait: target }: Step): boolean {
    const { id, wait } = this.journal.steps.get(key) ?? {};
    if (
      !id ||
      (id.kind === kind && (kind !== "state" || !wait || (wait.scope === target?.scope && wait.key === target?.key)))
    )
      return true;
    const fault =
      id.kind === kind
        ? `waits on the key ${JSON.stringify(wait?.key)} in ${JSON.stringify(wait?.scope)}, and the code now names another`
        : `was recorded as a ${id.kind}, and the code now makes it a ${kind}`;
    this.end({ type: "bug", error: mismatch(`The step ${JSON.stringify(name)} ${fault}.`) });
    return false;
  }

  #close(step: Step, phase: Step["phase"]): void {
    step.phase = phase;
    this.openSteps--;
    this.wanted.delete(step);
  }

  async #give({ step, entry }: Due): Promise<void> {
    const decide = (decision: Partial<StepResult>): Partial<StepResult> => {
      this.records.push({ type: "result", ...step.id, ...targetOf(step), ...decision, order: entry.seq });
      return decision;
    };
    if (entry.type === "result") return this.#settle(step, entry, entry.order === undefined ? entry.at : entry.came_at);
    if (entry.type === "due") return this.#settle(step, decide({ timed_out: true, came_at: entry.at }), entry.at);
    if (entry.type === "change") {
      if (await step.accepts?.(entry.value))
        return this.#settle(step, decide({ value: entry.value, came_at: entry.at }), entry.at);
      this.journal.steps.get(step.key)?.notices?.shift();
      return void this.journal.judged.push(entry.seq);
    }
    this.journal.unread.get(entry.name)?.delete(entry.seq);
    try {
      await step.read?.(entry.data);
    } catch (error) {
      if (codeOf(error) !== "VALIDATION_FAILED") throw error;
      const refusal = recordError({ code: codeOf(error), message: messageOf(error) });
      return void this.records.push({ type: "refused", name: entry.name, order: entry.seq, error: refusal });
    }
    return this.#settle(step, decide({ value: entry.data, came_at: entry.at }), entry.at);
  }

  async #settle(step: Step, { value, error, timed_out }: Partial<StepResult>, at = 0): Promise<void> {
    // The journal keeps its own copy of what is still to be recorded or undone, whatever the function does to it.
    const own = step.work && !step.undo ? value : structuredClone(value);
    const given = step.read && !error && !timed_out ? await step.read(own) : own;
    this.#close(step, "settled");
    if (!step.undo && !this.journal.steps.get(step.key)?.result?.undoable) this.steps.delete(step.key);
    this.now = Math.max(this.now, at);
    if (!error) return step.resolve(given);
    const revived = reviveError(error);
    stepErrors.add(revived);
    step.reject(revived);
  }
}
