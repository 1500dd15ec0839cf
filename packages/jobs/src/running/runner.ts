import { type Consumer, type Demand, EngineError, type Job, type Lease, type Outcome, type TakeUp } from "@iii-ts/core";
import { ChurnMap, keepTrying, LIMITS } from "@iii-ts/core/protocol";
import { endsWithEngine, type Histogram, honours, logFailure, Outstanding, type Peer } from "@iii-ts/core/worker";
import { HeldPayload } from "../flow/held-payload.ts";
import { Inflow } from "../flow/inflow.ts";
import { paceOf, type WorkerPace } from "../flow/worker-pace.ts";
import { isEphemeral } from "../subscription-names.ts";
import { Delivery } from "./delivery.ts";
import { type Offer, offersOf } from "./offers.ts";
import { RELEASED } from "./outcomes.ts";
import { canReach, type RunPlan, type RunSite } from "./plan.ts";
import { lineUpBacklog } from "./serial-backlog.ts";
import { talliesOf } from "./tallies.ts";
import { Tickets } from "./tickets.ts";

/** One consumer of the inbox, from its opening to its closing. */
interface Feed {
  plan: RunPlan;
  isSerial: boolean;
  /** While it is set, older jobs are joining the serial group, and none is asked for. */
  isLiningUp?: boolean;
  inflow: Inflow;
  opened?: Promise<Consumer>;
  consumer?: Consumer;
  tickets?: Tickets;
  demand?: Demand;
  /** Each ends the listening to something that changes the demand. */
  stops: (() => void)[];
}

/** Runs one inbox's jobs on this engine's workers. Queues, topics and state triggers all run through it. */
export class JobRunner {
  readonly #site: RunSite;
  readonly #deliveries = new ChurnMap<Delivery, true>();
  /** Still running from a closed feed. They count against the concurrency of the next. */
  readonly #carriedOver = new Set<Delivery>();
  readonly #offers = new WeakMap<TakeUp, Offer>();
  readonly #closings = new Outstanding();
  readonly #record: (outcome: Outcome) => void;
  readonly #lag: Histogram | undefined;
  readonly #pace: WorkerPace;
  #feed: Feed | undefined;

  constructor(site: RunSite) {
    this.#site = site;
    this.#pace = paceOf(site.engine);
    this.#record = talliesOf(site.engine).recorderOf(site.inbox);
    this.#lag = talliesOf(site.engine).lag.get(talliesOf(site.engine).kindOf(site.inbox));
  }

  get isIdle(): boolean {
    return this.#deliveries.size === 0;
  }

  /** Resolves once the inbox is collecting. Called again, it applies a new plan. */
  async open(plan: RunPlan): Promise<void> {
    const isSerial = plan.target !== undefined && plan.policy.type === "fifo";
    if (this.#feed?.consumer && this.#feed.isSerial === isSerial) {
      this.#feed.plan = plan;
      return this.#stateDemand();
    }
    void this.close();
    const { engine, backend, inbox } = this.#site;
    const stops = [engine.functions, this.#pace].map(({ changes }) => changes.add(() => this.#stateDemand()));
    if (plan.target?.isTimedByWorker) stops.push(engine.functions.changes.add(() => this.#interruptStuck()));
    const feed: Feed = { plan, isSerial, inflow: new Inflow(engine), stops };
    this.#feed = feed;
    const deliver = (job: Job, lease: Lease): Promise<Outcome> => this.#deliver(feed, job, lease);
    const { rate_limit, per_key } = plan.policy;
    feed.opened = feed.inflow.subscribe(backend.adapter, inbox, deliver, {
      serial: isSerial,
      rateLimit: rate_limit,
      perKey: per_key && { concurrency: per_key.concurrency, rateLimit: per_key.rate_limit },
    });
    feed.consumer = await feed.opened;
    this.#serveOffers(feed, feed.consumer);
    if (isSerial) void this.#lineUp(feed);
    this.#stateDemand();
  }

  /** Starts nothing more, and resolves once the outcomes of the running jobs are stored. */
  async close(): Promise<void> {
    const feed = this.#feed;
    this.#feed = undefined;
    for (const stop of feed?.stops ?? []) stop();
    if (feed?.opened) this.#closings.add(feed.consumer?.close() ?? feed.opened.then((consumer) => consumer.close()));
    for (const delivery of this.#deliveries.keys()) {
      this.#carriedOver.add(delivery);
      delivery.withdraw();
    }
    await this.#closings.settled();
  }

  /** Hands back the running jobs, without using an attempt or counting an interruption. */
  abort(reason: EngineError): void {
    for (const delivery of this.#deliveries.keys()) delivery.abort(reason);
  }

  /** Closes. What still runs at `deadline` is left for another engine to take up, or else aborted. */
  drain(deadline: Promise<void>): Promise<void> {
    void deadline.then(() => {
      const reason = new EngineError("SHUTTING_DOWN", "The engine is shutting down.");
      for (const delivery of this.#deliveries.keys()) delivery.stop(reason);
    });
    return this.close();
  }

  /** The id of the job of `group` that `peer` is running. */
  runningIn(group: string | undefined, peer: Peer): string | undefined {
    return this.#deliveries.keys().find(({ job, executor }) => executor === peer && job.group === group)?.job.id;
  }

  /** Not async, because a suspended function would keep the payload alive for as long as the job runs. */
  #deliver(feed: Feed, job: Job, lease: Lease): Promise<Outcome> {
    const offer = lease.takenUp && this.#offers.get(lease.takenUp);
    if (!offer && feed !== this.#feed) return Promise.resolve(RELEASED);
    if (!offer && job.attempts === 0 && job.interruptions === 0) {
      this.#lag?.record(this.#site.engine.clock.now() - Math.max(job.enqueuedAt, job.runAt ?? 0));
    }
    const plan = (offer?.trigger && feed.plan.choice?.planOf(offer.trigger)) || feed.plan;
    const payload = new HeldPayload(feed.inflow, this.#pace, job.body.length);
    const delivery = new Delivery(this.#site, plan, job, payload, lease, feed.tickets);
    this.#deliveries.set(delivery, true);
    if (feed !== this.#feed) this.#carriedOver.add(delivery);
    lease.onLost(() => delivery.lose());
    return delivery.run(this.#record, offer).then((outcome) => {
      payload.release();
      this.#deliveries.take(delivery);
      if (this.#carriedOver.delete(delivery)) this.#stateDemand();
      return outcome;
    });
  }

  #interruptStuck(): void {
    for (const delivery of this.#deliveries.keys()) delivery.interruptIfStuck();
  }

  /** Offers go to the consumer ahead of its first demand, so that no new job takes their slots. */
  #serveOffers(feed: Feed, { resumption }: Consumer): void {
    const { engine, backend, inbox } = this.#site;
    if (!resumption || backend.adapter.graceMs === undefined || feed !== this.#feed) return;
    // A subscription that ends with its connection has no job to come back to.
    if ("topic" in inbox && isEphemeral(inbox)) return;
    const offers = offersOf(engine);
    feed.tickets = new Tickets(this.#site, (peer) => offers.noteResult(peer, resumption));
    const takeUp = (offer: Offer): Promise<boolean> => {
      this.#offers.set(offer.run, offer);
      return resumption.takeUp(offer.run, offer.bytes);
    };
    feed.stops.push(offers.serve(inbox, takeUp));
  }

  async #lineUp(feed: Feed): Promise<void> {
    const { engine, backend, inbox } = this.#site;
    const { control } = backend.adapter;
    if (!control?.regroup) return;
    feed.isLiningUp = true;
    const onFailure = logFailure(engine.log, "A fifo trigger's backlog waits for the backend");
    await keepTrying(
      () => lineUpBacklog(control, inbox),
      () => feed === this.#feed,
      onFailure,
    );
    feed.isLiningUp = false;
    this.#stateDemand();
  }

  #stateDemand(): void {
    const feed = this.#feed;
    if (!feed?.consumer || feed.isLiningUp) return;
    const { engine, backend } = this.#site;
    const { plan, isSerial, inflow, demand } = feed;
    // An adapter that fetches ahead would have to give jobs back at each change of pace, so it is only paused.
    const ready = inflow.holdsNothing ? this.#pace.ready : engine.functions.ready;
    const slots = (isSerial ? 1 : plan.policy.concurrency) - this.#carriedOver.size;
    const jobs = this.#canDeliver(plan, ready) ? Math.max(slots, 0) : 0;
    const functions = !plan.target && honours(backend, "routing") ? ready : undefined;
    const mayOutlive = feed.tickets !== undefined && this.#mayOutlive(plan);
    if (demand?.jobs === jobs && demand.functions === functions && demand.mayOutlive === mayOutlive) return;
    feed.demand = { jobs, bytes: LIMITS.messageBytes, functions, mayOutlive };
    feed.consumer.want(feed.demand);
  }

  #mayOutlive({ target }: RunPlan): boolean {
    const { outliving } = this.#site.engine.functions;
    return target ? outliving.has(target.functionId) : outliving.size > 0;
  }

  #canDeliver({ target, choice }: RunPlan, ready: ReadonlySet<string>): boolean {
    const { engine } = this.#site;
    // What waits in memory has no later start to run at.
    if (engine.lifecycle.isShuttingDown && !endsWithEngine(this.#site.backend.adapter.guarantees)) return false;
    const isReady = (peer: Peer): boolean => !this.#pace.isBehind(peer);
    return !target || (choice?.targets ?? [target]).some((each) => canReach(engine, each, ready, isReady));
  }
}
