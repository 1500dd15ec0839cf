import { Abortable } from "../../handlers/abortable.ts";
import type { Journal } from "../replay/journal.ts";
import type { StepContext } from "../replay/run.ts";
import { uuidOf } from "../replay/run-object.ts";
import type { Step } from "../replay/step.ts";

/** What is started: a step of the function's, or an undo. */
export type Task = Omit<Step, "resolve" | "reject" | "phase">;

/** One attempt at a task. */
export class Attempt extends Abortable implements StepContext {
  readonly task: Task;
  readonly attempt: number;
  readonly startedAt: number;
  /** `recording` once its outcome is on the way to the journal, and nothing can change it. */
  phase: "preparing" | "running" | "recording" | "over" = "preparing";
  cancelTimeout: (() => void) | undefined;
  readonly #journal: Journal;

  constructor(task: Task, journal: Journal, now: number) {
    super();
    this.task = task;
    this.#journal = journal;
    this.attempt = (journal.steps.get(task.key)?.wait?.attempts ?? 0) + 1;
    this.startedAt = now;
  }

  get key(): string {
    return uuidOf(`${this.#journal.uid}/${this.#journal.restarts}/${this.task.key}`);
  }
}
