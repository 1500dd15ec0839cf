import {
  type JournalEntry,
  type JournalEvent,
  type StepId,
  type StepResult,
  type StepWait,
  stepKeyOf,
} from "@iii-ts/protocol";

export type Entry<Type extends JournalEvent["type"]> = JournalEntry<Extract<JournalEvent, { type: Type }>>;

/** What the journal says of one step. */
export interface Recorded {
  id: StepId;
  result?: JournalEntry<StepResult>;
  /** Its latest wait, which for a step that has failed also counts the attempts. */
  wait?: JournalEntry<StepWait>;
  /** The changes and the timeout that its wait has been told of, and has yet to judge. */
  notices?: Entry<"change" | "due">[];
  /** How often its present attempt has been begun after a crash. */
  began?: number;
}

/** A run's entries, folded into what a replay needs. */
export class Journal {
  readonly uid: string;
  readonly steps = new Map<string, Recorded>();
  /** The open waits, by step. */
  readonly waiting = new Map<string, JournalEntry<StepWait>>();
  /** By name, then by position, oldest first. */
  readonly unread = new Map<string, Map<number, Entry<"signal">>>();
  /** The changes that no wait needs any more. The activation takes them, to have them erased. */
  readonly judged: number[] = [];
  start!: Entry<"start">;
  /** Where the next entry will be. */
  seen = 0;
  bytes = 0;
  restarts = 0;
  /** Nothing from this position on reaches the workflow's function: the run was cancelled there, or began to unwind. */
  stopsAt = Infinity;
  unwind: Entry<"unwind"> | undefined;

  constructor(uid: string) {
    this.uid = uid;
  }

  /** Gives the key of the step that the entry is about. */
  add(entry: JournalEntry): string | undefined {
    switch (entry.type) {
      case "start":
        this.start = entry;
        break;
      case "signal":
        this.unread.set(entry.name, (this.unread.get(entry.name) ?? new Map()).set(entry.seq, entry));
        break;
      case "refused":
        this.unread.get(entry.name)?.delete(entry.order);
        break;
      case "unwind":
      case "cancel":
        if (entry.type === "unwind") this.unwind = entry;
        this.stopsAt = Math.min(this.stopsAt, entry.seq);
        break;
      case "pause":
        // An undo that ran out of attempts gets new ones.
        this.#forget(({ id, result }) => id.kind === "undo" && result?.error !== undefined);
        break;
      case "restart":
        this.#forget(({ id, result }) => id.kind === "undo" || !result || result.seq >= entry.cut);
        this.unread.clear();
        this.restarts++;
        this.stopsAt = Infinity;
        this.unwind = undefined;
        break;
      case "resume":
      case "end":
        break;
      default:
        return this.#addToStep(entry);
    }
    return undefined;
  }

  #addToStep(entry: Entry<"result" | "wait" | "due" | "change" | "began">): string {
    const key = stepKeyOf(entry);
    const step = this.steps.get(key) ?? { id: entry };
    this.steps.set(key, step);
    if (entry.type === "wait") {
      Object.assign(step, { wait: entry, began: 0 });
      this.waiting.set(key, entry);
    } else if (entry.type === "began") step.began = (step.began ?? 0) + 1;
    else if (entry.type === "result") {
      this.waiting.delete(key);
      for (const { type, seq } of step.notices ?? []) if (type === "change") this.judged.push(seq);
      if (entry.kind === "signal" && entry.order !== undefined) this.unread.get(entry.name)?.delete(entry.order);
      // Code that no longer withdraws the step finds nothing, and starts it again.
      if (entry.withdrawn) this.steps.delete(key);
      else this.steps.set(key, { id: entry, result: entry });
    } else if (entry.kind === "signal" || entry.kind === "state") {
      step.notices ??= [];
      step.notices.push(entry);
    } else this.waiting.delete(key);
    return key;
  }

  #forget(isForgotten: (step: Recorded) => boolean): void {
    for (const [key, step] of this.steps) if (isForgotten(step)) this.steps.delete(key);
  }
}
