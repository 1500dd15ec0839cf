import { randomUUID } from "node:crypto";
import type { FullQueueAdapter, Inbox, InboxStats, JobStatus, NewJob, QueueAdapter, QueueFeature } from "@iii-ts/core";
import { expect } from "vitest";
import type { Case, Need } from "../case.ts";
import type { Trial } from "../trial.ts";
import { DEAD, DONE, idsOf, job, QUEUE, WHOLE_PAGE } from "./jobs.ts";
import { Receiver, type ReceiverOptions } from "./receiver.ts";

export type QueueCase = Case<QueueAdapter>;

export function queueCase(name: string, needs: readonly Need[], run: (rig: Rig) => Promise<void>): QueueCase {
  return { name, needs, run: (adapter, trial) => run(new Rig(adapter, trial)) };
}

/** One open adapter, with the steps that cases share. */
export class Rig {
  /** Typed as complete, because a case uses only the parts that it names in its needs. */
  readonly adapter: FullQueueAdapter;
  readonly trial: Trial<QueueAdapter>;
  /** Each engine has its own, so that none takes the markers of another. */
  readonly #sideQueue: Inbox = { queue: `markers-${randomUUID()}` };
  #sideReceiver: Receiver | undefined;

  constructor(adapter: QueueAdapter, trial: Trial<QueueAdapter>) {
    this.adapter = adapter as FullQueueAdapter;
    this.trial = trial;
  }

  honours(feature: QueueFeature): boolean {
    return this.adapter.honours?.has(feature) === true;
  }

  async anotherEngine(): Promise<Rig> {
    return new Rig(await this.trial.open(), this.trial);
  }

  async restart(): Promise<Rig> {
    return new Rig(await this.trial.reopen(this.adapter), this.trial);
  }

  enqueue(...jobs: NewJob[]): Promise<string[]> {
    return this.adapter.enqueue(jobs);
  }

  receive(options: ReceiverOptions = {}): Promise<Receiver> {
    return Receiver.open(this.adapter, this.trial, options);
  }

  /** Leaves the inbox collecting, with no consumer. */
  async collect(inbox: Inbox): Promise<void> {
    await (await this.receive({ inbox, demand: null })).close();
  }

  /** Makes dead letters of these jobs, which share an empty inbox, in this order. */
  async bury(...jobs: NewJob[]): Promise<void> {
    const receiver = await this.receive({ inbox: jobs[0]?.to as Inbox, demand: { jobs: 1 } });
    await this.enqueue(...jobs);
    await receiver.finish(idsOf(jobs), DEAD);
    await receiver.close();
  }

  /** Sends a marker through another queue, which gives the adapter time to deliver whatever it was going to. */
  async passMarker(): Promise<void> {
    this.#sideReceiver ??= await this.receive({ inbox: this.#sideQueue, answer: DONE });
    const id = randomUUID();
    await this.enqueue(job(id, { to: this.#sideQueue }));
    await this.#sideReceiver.receiveAtLeast([id]);
  }

  async expectQuiet(...receivers: Receiver[]): Promise<void> {
    await this.passMarker();
    for (const receiver of receivers) receiver.expectNoneUntaken();
  }

  /** A new consumer gets these jobs in order, then a marker enqueued behind them. Leaves the inbox empty. */
  async expectBacklog(inbox: Inbox, ids: readonly string[]): Promise<void> {
    const receiver = await this.receive({ inbox, demand: { jobs: 1 } });
    await receiver.finish(ids);
    const marker = `marker-${randomUUID()}`;
    await this.enqueue(job(marker, { to: inbox }));
    await receiver.finish([marker]);
    await receiver.close();
  }

  /** Counts may lag, and those that a backend may lack are compared only where it gives them. */
  expectStats(expected: Partial<InboxStats>, inbox: Inbox = QUEUE): Promise<void> {
    return this.trial.eventually(async () => {
      const stats = await this.adapter.inspect.stats(inbox);
      const optional = { delayed: stats?.delayed ?? expected.delayed, running: stats?.running ?? expected.running };
      expect(stats && { ...stats, ...optional }, "the inbox's stats").toMatchObject(expected);
    });
  }

  /** `undefined` expects that nothing of the job remains. */
  expectStatus(id: string, status: JobStatus | undefined): Promise<void> {
    return this.trial.eventually(async () => {
      expect((await this.adapter.control.get(QUEUE, id))?.status, `the status of ${id}`).toBe(status);
    });
  }

  /** Newest first. */
  expectDead(ids: readonly string[], inbox: Inbox = QUEUE): Promise<void> {
    return this.trial.eventually(async () => {
      expect(idsOf((await this.adapter.deadLetters.list(inbox, WHOLE_PAGE)).items), "the dead letters").toEqual(ids);
    });
  }
}
