import type { Consumer, Engine, Job, JsonText, NewJob } from "@iii-ts/core";
import { exceedsBytes, ignore, settlesWithin, stringifyJson } from "@iii-ts/core/protocol";
import { honours, logFailure, newJobId, receiptOf, requirePart } from "@iii-ts/core/worker";
import {
  type Death,
  type DeathHerald,
  encodeHeaders,
  isEphemeral,
  nameOf,
  type RunSite,
  readableHeadersOf,
  serveParcels,
  viewOf,
} from "@iii-ts/jobs";
import type { QueueEntry } from "../entry.ts";
import { SubscriberListing } from "../subscriber-listing.ts";
import { eventsOf, NOTICES, type Notice, noticeBody, noticeIdOf, publishNotice, readNotice } from "./notices.ts";
import { isDeathsTopic, topicsMatching } from "./topics.ts";

/** How long a job in another backend waits to learn of new triggers. */
const LISTING_WAIT_MS = 2000;

/** Announces deaths in `home`, the entry that has the `dead-letter` triggers. */
export class Herald implements DeathHerald {
  readonly #engine: Engine;
  readonly #home: QueueEntry;
  readonly #listing: SubscriberListing;
  /** An event that is sent again, because its first outcome is unknown, keeps its id. */
  readonly #eventIds = new WeakMap<Death, string>();
  #consumer: Promise<Consumer | undefined> | undefined;

  constructor(engine: Engine, home: QueueEntry) {
    this.#engine = engine;
    this.#home = home;
    this.#listing = new SubscriberListing(requirePart(home.backend, "inspect"));
  }

  async announce(site: RunSite, job: Job, death: Death, mayBeKnown: boolean): Promise<void> {
    const { inbox, backend } = site;
    if (!(await this.#mayBeWatched(site))) return;
    const { function_id, queue } = viewOf(inbox, { ...job, body: "null", status: "dead" });
    const topics = topicsMatching({ queue, function_id }).filter((topic) => this.#listing.hasTopic(topic));
    if (topics.length === 0) return;
    const { control } = backend.adapter;
    const stored = control ? await control.get(inbox, job.id) : job;
    // The job was cancelled or taken over, so this death does not count.
    if (stored?.attempts !== job.attempts || stored.interruptions !== job.interruptions) return;
    const enqueuedAt = this.#engine.clock.now();
    const { traceparent, tracestate, baggage } = readableHeadersOf(job) ?? {};
    const headers = encodeHeaders({ traceparent, tracestate, baggage });
    const event = { body: this.#eventOf(site, stored, death, enqueuedAt), headers, enqueuedAt };
    const eventId = this.#eventIds.get(death) ?? newJobId();
    this.#eventIds.set(death, eventId);
    const notice: Notice = {
      inbox,
      id: job.id,
      enqueuedAt: job.enqueuedAt,
      attempts: job.attempts,
      death,
      topics,
      eventId,
    };
    if (!control || !this.#takesNotices) return void (await this.#home.submit(eventsOf(notice, event)));
    this.serveNotices();
    const first: NewJob = { ...event, to: NOTICES, id: noticeIdOf(inbox, job), body: noticeBody(notice, event.body) };
    const { adapter } = this.#home.backend;
    const { isDuplicate } = receiptOf(first, await adapter.enqueue([first]), 0);
    // The job was redriven, and has died again before the notice of its last death was gone.
    if (isDuplicate && !mayBeKnown) await adapter.enqueue([{ ...first, id: notice.eventId }]);
  }

  async findAnnounced(site: RunSite, job: Job): Promise<Death | undefined> {
    if (!(await this.#mayBeWatched(site)) || !this.#listing.hasTopic(NOTICES.topic)) return undefined;
    const stored = await this.#home.backend.adapter.control?.get(NOTICES, noticeIdOf(site.inbox, job));
    return stored && stored.status !== "dead" ? readNotice(stored)[0].death : undefined;
  }

  /** Takes up the notices that an earlier engine left. */
  async serve(): Promise<void> {
    await this.#listing.refresh().catch(ignore);
    if (this.#listing.hasTopic(NOTICES.topic)) this.serveNotices();
  }

  /** A consumer creates the inbox, which most deployments never need, so there is none until this is called. */
  serveNotices(): void {
    const [engine, home] = [this.#engine, this.#home];
    // A migration may bring notices to any backend.
    const isNeeded = this.#takesNotices || this.#listing.hasTopic(NOTICES.topic);
    if (this.#consumer || !isNeeded || engine.lifecycle.isShuttingDown) return;
    const site = { engine, outbox: home.backend.adapter };
    this.#consumer = serveParcels(site, NOTICES, (notice) => publishNotice(engine, home, notice)).catch((error) => {
      logFailure(engine.log, "Dead-letter events wait for the backend")(error);
      this.#consumer = undefined;
      engine.clock.after(1000, () => this.serveNotices());
      return undefined;
    });
  }

  async close(): Promise<void> {
    await (await this.#consumer)?.close();
  }

  get #takesNotices(): boolean {
    const { backend } = this.#home;
    return backend.adapter.control !== undefined && honours(backend, "snooze");
  }

  /** Brings the listing up to date. A job in another backend goes by the last one while this backend is away. */
  async #mayBeWatched({ inbox, backend }: RunSite): Promise<boolean> {
    if ("topic" in inbox && (isEphemeral(inbox) || isDeathsTopic(nameOf(inbox)))) return false;
    const { bindings, backend: own } = this.#home;
    const refreshed = Promise.resolve(bindings.whenCurrent())
      .catch(ignore)
      .then(() => this.#listing.refresh());
    await (backend.adapter.inspect === own.adapter.inspect ? refreshed : settlesWithin(refreshed, LISTING_WAIT_MS));
    return true;
  }

  /** The dead letter as `get_job` gives it. */
  #eventOf({ inbox }: RunSite, job: Job, { error, headers = job.headers }: Death, failedAt: number): JsonText {
    const view = viewOf(inbox, { ...job, status: "dead", error, headers, failedAt });
    const whole = stringifyJson(view);
    const { bodyBytes = Infinity } = this.#home.backend.adapter.limits ?? {};
    return job.body === "" || exceedsBytes(whole, bodyBytes) ? stringifyJson({ ...view, data: undefined }) : whole;
  }
}
