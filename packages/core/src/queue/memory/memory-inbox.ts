import type { Inbox, InboxStats } from "../adapter.ts";
import type { Claim, Exchange, Exchanged } from "../pump/job-store.ts";
import { JobTable } from "./job-table.ts";
import { RateWindow } from "./rate-window.ts";

/** One queue or subscription: its jobs, its consumers and its switches. */
export class MemoryInbox {
  readonly name: Inbox;
  readonly consumers = new Set<string>();
  readonly #rateWindow = new RateWindow();
  jobs = new JobTable();
  collecting: boolean;
  serial = false;
  paused = false;
  lastDetachedAt: number | undefined;

  constructor(name: Inbox) {
    this.name = "queue" in name ? { queue: name.queue } : { topic: name.topic, subscription: name.subscription };
    this.collecting = "queue" in name;
  }

  exchange(request: Exchange, now: number): Exchanged {
    for (const { lease, outcome } of request.settle) this.jobs.settle(lease, outcome, now);
    const lost = request.renew.filter((lease) => !this.jobs.holds(lease));
    this.jobs.advance(now);
    const claims = this.#claim(request, now);
    const opensAt = request.rateLimit && this.#rateWindow.opensAt(request.rateLimit);
    const dueAt = Math.min(this.jobs.nextDueAt ?? Infinity, opensAt ?? Infinity);
    return { claims, lost, dueInMs: dueAt === Infinity ? undefined : dueAt - now };
  }

  clear(): void {
    this.jobs = new JobTable();
    this.paused = false;
  }

  stats(now: number): InboxStats {
    const { collecting, paused, consumers, lastDetachedAt } = this;
    const { lists } = this.jobs;
    return {
      collecting,
      paused,
      consumers: consumers.size,
      idleMs: consumers.size === 0 && lastDetachedAt !== undefined ? now - lastDetachedAt : undefined,
      waiting: lists.count("waiting"),
      delayed: lists.count("delayed"),
      running: lists.count("running"),
      dead: lists.count("dead"),
      oldestAt: lists.page("waiting", { limit: 1, maxBytes: 1 }).items[0]?.job.enqueuedAt,
    };
  }

  #claim({ demand, rateLimit }: Exchange, now: number): Claim[] {
    const room = Math.min(demand.jobs, rateLimit ? this.#rateWindow.room(rateLimit, now) : Infinity);
    const claims: Claim[] = [];
    let bytes = 0;
    while (!this.paused && claims.length < room && bytes < demand.bytes) {
      const claim = this.jobs.claim(demand.functions);
      if (!claim) break;
      claims.push(claim);
      bytes += claim.job.body.length;
      if (rateLimit) this.#rateWindow.record(now);
    }
    return claims;
  }
}
