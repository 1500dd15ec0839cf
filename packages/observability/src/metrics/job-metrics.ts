import type { Engine } from "@iii-ts/core";
import { settlesWithin } from "@iii-ts/core/protocol";
import { logFailure } from "@iii-ts/core/worker";
import { type Backlog, backlogOf, describeInbox, type JobSource, jobsOf, talliesOf } from "@iii-ts/jobs";
import { Family } from "./families.ts";
import { InboxLabels } from "./inbox-labels.ts";

/** Well inside the 10 s that Prometheus gives a scrape. */
const READ_MS = 3000;

/** The metrics of queues and bindings. Each backend answers or fails on its own. */
export class JobMetrics {
  readonly #engine: Engine;
  readonly #labels = new InboxLabels();
  /** Unanswered reads, which later scrapes join, so that none pile up on a slow backend. */
  readonly #reads = new Map<JobSource, Promise<Backlog | undefined>>();
  /** By outcome, the attempts of forgotten queues that were counted under `overflow="true"`. That counter must not fall. */
  readonly #releasedAttempts = new Map<string, number>();

  constructor(engine: Engine) {
    this.#engine = engine;
    talliesOf(engine).forgotten.add((inbox, totals) => {
      if (!this.#labels.release(describeInbox("queue", inbox))) return;
      for (const [outcome, count] of Object.entries(totals)) {
        this.#releasedAttempts.set(outcome, (this.#releasedAttempts.get(outcome) ?? 0) + count);
      }
    });
  }

  async collect(): Promise<Family[]> {
    const backlogs = await Promise.all(jobsOf(this.#engine).sources.map((source) => this.#read(source)));
    const known = backlogs.filter((backlog) => backlog !== undefined);
    const complete = new Family("iii_counts_complete", "gauge", "Whether every backend gave its counts to this scrape");
    complete.add({}, Number(known.length === backlogs.length));
    return [complete, ...this.#counts(known), this.#attempts(), ...this.#lag()];
  }

  async #read(source: JobSource): Promise<Backlog | undefined> {
    const read =
      this.#reads.get(source) ??
      backlogOf(source)
        .catch((error: unknown) => void logFailure(this.#engine.log, "Reading the counts for a scrape failed")(error))
        .finally(() => this.#reads.delete(source));
    this.#reads.set(source, read);
    return (await settlesWithin(read, READ_MS)) ? read : undefined;
  }

  #counts(backlogs: readonly Backlog[]): Family[] {
    const depth = new Family("iii_queue_depth", "gauge", "Unfinished jobs, by status");
    const age = new Family("iii_oldest_job_age_seconds", "gauge", "Time since the oldest waiting job was enqueued");
    const deadLetters = new Family("iii_dead_letters", "gauge", "Jobs that wait to be redriven or discarded");
    const relay = new Family("iii_relay_depth", "gauge", "Batches of jobs committed with state and not yet in a queue");
    const now = this.#engine.clock.now();
    // If names run out, the longest backlogs get the last ones.
    const inboxes = backlogs.flatMap(({ inboxes }) => inboxes).sort((a, b) => b.stats.waiting - a.stats.waiting);
    for (const { stats, ...inbox } of inboxes) {
      const labels = this.#labels.of(inbox);
      const isRelay = inbox.name === "state::transaction";
      // The relay's depth has a metric of its own.
      for (const status of isRelay ? [] : (["waiting", "delayed", "running"] as const))
        depth.add({ ...labels, status }, stats[status]);
      const since = stats.waiting === 0 ? now : stats.oldestAt;
      if (since !== undefined) age.add(labels, Math.max(now - since, 0) / 1000, Math.max);
      deadLetters.add(labels, stats.dead);
    }
    for (const { relay: stats } of backlogs) {
      if (stats) relay.add({}, stats.waiting + (stats.delayed ?? 0) + (stats.running ?? 0));
    }
    return [depth, age, deadLetters, relay];
  }

  #attempts(): Family {
    const tallies = talliesOf(this.#engine);
    const attempts = new Family("iii_attempts_total", "counter", "Attempts that ended on this engine, by outcome");
    for (const { inbox, totals } of tallies.allTotals()) {
      const labels = this.#labels.of(describeInbox(tallies.kindOf(inbox), inbox));
      for (const [outcome, count] of Object.entries(totals)) attempts.add({ ...labels, outcome }, count);
    }
    for (const [outcome, count] of this.#releasedAttempts)
      attempts.add({ kind: "queue", overflow: "true", outcome }, count);
    return attempts;
  }

  #lag(): Family[] {
    const lag = new Family("iii_trigger_lag_seconds", "histogram", "Time from an event to its first delivery");
    const wait = new Family("iii_queue_wait_seconds", "histogram", "Time from a job being due to its first delivery");
    for (const [kind, histogram] of talliesOf(this.#engine).lag) {
      if (kind === "queue") wait.addHistogram({}, histogram);
      else lag.addHistogram({ kind }, histogram);
    }
    return [lag, wait];
  }
}
