import { createHash, type Hash } from "node:crypto";
import { type Inbox, type InboxSwitches, inboxKey, type JsonText, type MovedJob } from "@iii-ts/core";
import { RESERVED_SCOPE_PREFIX } from "@iii-ts/core/worker";
import { describeHolding } from "@iii-ts/maintenance";
import type { Cargo } from "./shipments.ts";

type Status = MovedJob["status"];

export interface InboxTally extends Record<Status, number> {
  inbox: Inbox;
  switches: InboxSwitches;
  /** Pending jobs with a time to run at. */
  timed: number;
}

interface InboxDigest extends InboxTally {
  order: Record<"pending" | "dead", Hash>;
  results: bigint;
}

/** Sums of these do not depend on order. */
function term(fields: readonly unknown[], text: string): bigint {
  return BigInt(`0x${createHash("sha256").update(JSON.stringify(fields)).update(text).digest("hex")}`);
}

/** Every field but the body, in the form that all backends keep: whole times, and no difference between 0 and none. */
function fieldsOf(job: MovedJob): unknown[] {
  const { id, headers, enqueuedAt, functionId, group, dedupKey, attempts, interruptions, error, failedAt } = job;
  const times = [job.runAt, job.keptUntil].map((time) => Math.ceil(time ?? 0));
  const content = [id, job.body.length, headers, enqueuedAt, functionId, group, job.priority ?? 0, dedupKey];
  const history = [attempts, interruptions, error, failedAt, job.progress, job.result];
  return [...content, ...times, ...history, !!job.holdsKey, !!job.blocksGroup];
}

function summaryOf({ switches: { collecting, serial, paused }, order, results }: InboxDigest): string {
  return [
    collecting,
    serial,
    paused,
    order.pending.copy().digest("hex"),
    order.dead.copy().digest("hex"),
    results,
  ].join();
}

/** Counts and digests of what one backend holds, or should. Its size follows the inboxes, not the jobs or keys. */
export class Inventory {
  /** Users' keys, without the engine's own records. */
  keys = 0;
  readonly records = new Map<string, JsonText>();
  #entries = 0n;
  readonly #inboxes = new Map<string, InboxDigest>();

  get inboxes(): InboxTally[] {
    return [...this.#inboxes.values()];
  }

  count(status: Status): number {
    return this.inboxes.reduce((sum, tally) => sum + tally[status], 0);
  }

  add(cargo: Cargo): void {
    if ("record" in cargo) return void this.records.set(cargo.record, cargo.value);
    if ("scope" in cargo) {
      const { scope, entries } = cargo;
      if (!scope.startsWith(RESERVED_SCOPE_PREFIX)) this.keys += entries.length;
      for (const { key, version, expiresAt, value } of entries) {
        this.#entries += term([scope, key, version, expiresAt], value);
      }
      return;
    }
    const digest = this.#digestOf(cargo.inbox, cargo.switches);
    for (const job of cargo.jobs) {
      digest[job.status]++;
      if (job.status === "pending" && job.runAt) digest.timed++;
      if (job.status === "done") digest.results += term(fieldsOf(job), job.body);
      else digest.order[job.status].update(JSON.stringify(fieldsOf(job))).update(job.body);
    }
  }

  /** Names the first thing that is not the same in both, if there is one. */
  differenceFrom(other: Inventory): string | undefined {
    if (this.#entries !== other.#entries) return "the state";
    for (const [key, { inbox }] of [...this.#inboxes, ...other.#inboxes]) {
      const [own, theirs] = [this.#inboxes.get(key), other.#inboxes.get(key)];
      if (!own || !theirs || summaryOf(own) !== summaryOf(theirs)) return describeHolding(inbox);
    }
    return undefined;
  }

  #digestOf(inbox: Inbox, switches: InboxSwitches): InboxDigest {
    const digest = this.#inboxes.get(inboxKey(inbox)) ?? {
      ...{ inbox, switches, pending: 0, dead: 0, done: 0, timed: 0, results: 0n },
      order: { pending: createHash("sha256"), dead: createHash("sha256") },
    };
    digest.switches = switches;
    this.#inboxes.set(inboxKey(inbox), digest);
    return digest;
  }
}
