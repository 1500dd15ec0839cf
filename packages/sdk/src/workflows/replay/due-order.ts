import type { Entry, Journal } from "./journal.ts";
import type { Step } from "./step.ts";

/** An entry that a step is to be given, or to judge. */
export interface Due {
  order: number;
  step: Step;
  entry: Entry<"result" | "signal" | "change" | "due">;
}

/**
 * Picks what the function hears of next: of all that its open steps could be given, the entry that came first.
 * That depends on the journal alone, so every replay sees the order that the first execution saw.
 */
export class DueOrder {
  readonly #journal: Journal;
  /** Last first, once sorted. */
  readonly #ready: Due[] = [];
  #isSorted = true;
  /** The open waits for each signal, oldest first. */
  readonly #listening = new Map<string, Step[]>();

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  add(step: Step, entry: Entry<"result" | "change" | "due">): void {
    const order = (entry.type === "result" ? entry.order : undefined) ?? entry.seq;
    this.#isSorted &&= order <= (this.#ready.at(-1)?.order ?? Infinity);
    this.#ready.push({ order, step, entry });
  }

  listen(step: Step): void {
    const waits = this.#listening.get(step.id.name);
    if (waits) waits.push(step);
    else this.#listening.set(step.id.name, [step]);
  }

  take(): Due | undefined {
    const ready = this.#ready;
    if (!this.#isSorted) ready.sort((a, b) => b.order - a.order);
    this.#isSorted = true;
    while (ready.length > 0 && !this.#isUsable(ready.at(-1) as Due)) ready.pop();
    const [first, signal] = [ready.at(-1), this.#firstSignal()];
    const next = signal && signal.order < (first?.order ?? Infinity) ? signal : first;
    if (!next || next.order >= this.#journal.stopsAt) return undefined;
    return next === first ? ready.pop() : next;
  }

  /** A step that has a recorded result takes nothing else. */
  #isUsable({ step, entry }: Pick<Due, "step"> & Partial<Due>): boolean {
    return step.phase === "open" && (entry?.type === "result" || !this.#journal.steps.get(step.key)?.result);
  }

  /** The newest wait gets a signal, since older ones have probably lost a native race. */
  #firstSignal(): Due | undefined {
    let first: Due | undefined;
    for (const [name, waits] of this.#listening) {
      while (waits.length > 0 && !this.#isUsable({ step: waits.at(-1) as Step })) waits.pop();
      const step = waits.at(-1);
      const [entry] = this.#journal.unread.get(name)?.values() ?? [];
      if (!step) this.#listening.delete(name);
      else if (entry && entry.seq < (first?.order ?? Infinity)) first = { order: entry.seq, step, entry };
    }
    return first;
  }
}
