import { type Engine, type Inbox, inboxKey } from "@iii-ts/core";
import type { Reported } from "@iii-ts/deployment";
import type { JobSource } from "../directory.ts";
import type { Activity, AttemptTotals } from "../running/tallies.ts";
import { functionIdOf } from "../subscription-names.ts";
import { type JobReport, storeKeyOf } from "./job-report.ts";

/** The parcels of transactions and of SQL, and the notices of deaths, which engines hand over with no trigger. */
const ENGINES_OWN = ["state::transaction", "iii.enqueue", "iii.dead-letter:pending"];

interface Member {
  id: string;
  report: JobReport;
  clockAheadMs: number;
}

/** The engines that run the jobs of one backend, this one among them, as they last reported. */
export class Crew {
  readonly #members: Member[];
  readonly #functions: ReadonlySet<string>;
  readonly #isShared: boolean;
  /** Whether some engine is listed, but what it has is not known. */
  readonly #hasSilent: boolean;

  constructor(engine: Engine, source: JobSource, own: JobReport, others: readonly Reported<JobReport>[]) {
    const key = storeKeyOf(engine, source);
    this.#members = [{ id: engine.local.id, report: own, clockAheadMs: 0 }];
    for (const { engine: other, report, clockAheadMs } of others) {
      if (report?.stores.some((store) => store.key === key)) this.#members.push({ id: other.id, report, clockAheadMs });
    }
    this.#functions = new Set(this.#members.flatMap(({ report }) => report.functions));
    this.#isShared = source.backend.adapter.guarantees?.shared ?? false;
    this.#hasSilent = this.#isShared && others.some(({ isCurrent }) => !isCurrent);
  }

  /** When the oldest of them started. Nothing is known of the outcomes before that. */
  get startedAt(): number {
    return Math.min(...this.#members.map(({ report, clockAheadMs }) => report.startedAt - clockAheadMs));
  }

  has(functionId: string): boolean {
    return this.#functions.has(functionId);
  }

  /** For each engine where a trigger holds the inbox, the functions that it lacks. */
  holdersOf(inbox: Inbox): string[][] {
    const key = inboxKey(inbox);
    return this.#members.map(({ report }) => report.bindings[key]?.missing).filter((missing) => missing !== undefined);
  }

  /** Whether every engine consumes the inbox, whatever its workers have. */
  isRunByAll(inbox: Inbox): boolean {
    return "queue" in inbox || (ENGINES_OWN.includes(inbox.topic) && functionIdOf(inbox) === inbox.topic);
  }

  /** Whether the backend counts more consumers than these engines can have. An engine has at most one for an inbox. */
  hasUnlisted(inbox: Inbox, consumers = 0): boolean {
    const key = inboxKey(inbox);
    if (!this.#isShared || this.#hasSilent) return false;
    if (!("topic" in inbox) || this.isRunByAll(inbox)) return consumers > this.#members.length;
    if (consumers <= this.#members.filter(({ report }) => key in report.bindings).length) return false;
    // A trigger takes effect a moment after its worker's functions, and may not be reported yet.
    const mayHold = ({ report }: Member): boolean =>
      key in report.bindings || report.functions.includes(functionIdOf(inbox));
    return consumers > this.#members.filter(mayHold).length;
  }

  /** Whether an engine about which nothing is known may be consuming the inbox. */
  hasUnseen(inbox: Inbox, consumers = 0): boolean {
    return (this.#hasSilent && consumers > 0) || this.hasUnlisted(inbox, consumers);
  }

  /** The latest of each kind on any of them, by this engine's clock. */
  activityOf(inbox: Inbox): Required<Activity> {
    const key = inboxKey(inbox);
    const latest = (kind: keyof Activity): number =>
      Math.max(
        ...this.#members.map(
          ({ report, clockAheadMs }) => (report.outcomes[key]?.activity[kind] ?? -Infinity) - clockAheadMs,
        ),
      );
    return {
      done: latest("done"),
      retry: latest("retry"),
      dead: latest("dead"),
      release: latest("release"),
      retryDue: latest("retryDue"),
      redrive: latest("redrive"),
    };
  }

  /** By the id of each engine that has made any. */
  attemptsAt(inbox: Inbox): Record<string, AttemptTotals> {
    const key = inboxKey(inbox);
    return Object.fromEntries(
      this.#members.flatMap(({ id, report }) => (report.outcomes[key] ? [[id, report.outcomes[key].totals]] : [])),
    );
  }
}
