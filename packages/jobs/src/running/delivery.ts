import { EngineError, type Job, type Lease, type Outcome } from "@iii-ts/core";
import { codeOf, ignore, JOB_LEFT, rawJson } from "@iii-ts/core/protocol";
import { honours, LEFT_BY_WORKER, type Peer, peerElsewhere } from "@iii-ts/core/worker";
import { headersOf, type JobHeaders } from "../envelope.ts";
import type { HeldPayload } from "../flow/held-payload.ts";
import { withHistory } from "../history.ts";
import { encodeKept, onLostResult } from "../kept-result.ts";
import { withOwnSettings } from "../policy.ts";
import { checkPayload, unreadable } from "../unreadable.ts";
import { bury, earlierDeathOf } from "./burial.ts";
import { callMetadata } from "./call-metadata.ts";
import { isLeftTooOften } from "./departures.ts";
import { explainOutcome, warnOfJob } from "./job-log.ts";
import { attemptFor } from "./listeners.ts";
import type { Offer } from "./offers.ts";
import {
  afterFailure,
  afterInterruption,
  DONE,
  dead,
  INTERRUPTIONS_BEFORE_QUARANTINE,
  MOST_INTERRUPTIONS,
  RELEASED,
  tooOftenInterrupted,
} from "./outcomes.ts";
import type { Choice, RunPlan, RunSite } from "./plan.ts";
import { Quarantine } from "./quarantine.ts";
import { inSharedSlot } from "./shared-slots.ts";
import type { Tickets } from "./tickets.ts";
import { limitTime } from "./time-limit.ts";

/** Thrown to hand a job back without using an attempt. */
const HANDED_BACK = new Error("The job was handed back.");
const WORKER_STUCK = new EngineError("JOB_TIMEOUT", "The worker's event loop was blocked for too long.");
/** Dropping such a body would free little more than the copy of its job costs. */
const SMALL_BODY = 1024;

/** One job in this engine's hands, from its arrival to its outcome. */
export class Delivery {
  /** Its body is dropped once nothing can need it again. */
  job: Job;
  /** The worker that is running its handler or its condition. */
  executor: Peer | undefined;
  /** Whether it may start nothing more. */
  isWithdrawn = false;
  readonly #site: RunSite;
  readonly #choice: Choice | undefined;
  /** The inbox's, and then that of the trigger which the choice is trying or has made. */
  #plan: RunPlan;
  /** The function that was called last. */
  #called = "";
  readonly #payload: HeldPayload;
  readonly #lease: Lease;
  /** Absent where jobs cannot be taken up. */
  readonly #tickets: Tickets | undefined;
  /** Whether the running handler has a ticket, and so would go on without this engine. */
  #hasTicket = false;
  #headers: JobHeaders = {};
  #isAborted = false;
  #cancelCall: (reason: EngineError) => void = ignore;
  #endWait: () => void = ignore;

  constructor(
    site: RunSite,
    plan: RunPlan,
    job: Job,
    payload: HeldPayload,
    lease: Lease,
    tickets: Tickets | undefined,
  ) {
    this.#lease = lease;
    this.#tickets = tickets;
    this.job = job;
    this.#payload = payload;
    this.#site = site;
    this.#choice = plan.choice;
    this.#plan = plan;
  }

  /** Lets a running call finish, and otherwise hands the job back. */
  withdraw(): void {
    this.isWithdrawn = true;
    this.#endWait();
  }

  /** Hands the job back now, and tells its handler why. */
  abort(reason: EngineError): void {
    this.#isAborted = true;
    this.withdraw();
    this.#cancelCall(reason);
  }

  /** As `abort`, but a handler with a ticket goes on, and its job waits in the store to be taken up. */
  stop(reason: EngineError): void {
    if (this.#hasTicket) this.#lease.leave?.();
    this.abort(
      this.#hasTicket ? new EngineError(JOB_LEFT, "The engine has stopped, and another may take the job up.") : reason,
    );
  }

  interruptIfStuck(): void {
    if (!this.executor?.isStuck) return;
    this.#warn("A job was taken from a worker that is stuck. Restart that worker", { worker_id: this.executor.id });
    this.#cancelCall(WORKER_STUCK);
  }

  /** The adapter has taken the job back. */
  lose(): void {
    const message = "The job was cancelled, or taken over by another engine.";
    this.#warn("A running job was cancelled, or taken over by another engine");
    this.abort(new EngineError("JOB_CANCELLED", message));
  }

  /** Never rejects. Stands in for the retries and dead letters of an adapter that has none. An `offer` is already running. */
  async run(record: (outcome: Outcome) => void, offer?: Offer): Promise<Outcome> {
    const { backend, engine } = this.#site;
    const { interruptions } = this.job;
    if (interruptions > 0 && !offer) this.#warn("A job was taken over from a lost worker or engine", { interruptions });
    for (let attempt = this.job.attempts + 1; ; attempt++) {
      const started_at = this.#historyMs > 0 ? (offer?.startedAt ?? engine.clock.now()) : undefined;
      let outcome = this.#read() ?? (await this.#attemptHeard(attempt, offer));
      if (started_at !== undefined) {
        outcome = withHistory(outcome, this.job, { attempt, started_at, ended_at: engine.clock.now() });
      }
      record(outcome);
      if (outcome.type === "dead")
        return bury(this.#site, this.#plan, this.job, outcome, offer !== undefined, () => !this.#isAborted);
      if (outcome.type === "release" && outcome.until !== undefined && !honours(backend, "snooze")) {
        await this.#waitUntil(outcome.until);
        return RELEASED;
      }
      if (outcome.type !== "retry") return outcome;
      this.#warn("An attempt failed, and the job will be tried again", { attempt, error: explainOutcome(outcome) });
      if (honours(backend, "retry")) return outcome;
      await this.#waitUntil(outcome.at);
      if (this.isWithdrawn) return RELEASED;
    }
  }

  /** Stored settings may have come from another backend. */
  get #historyMs(): number {
    const { history } = this.#plan.policy;
    return history && honours(this.#site.backend, "history") ? history : 0;
  }

  /** Gives the outcome of a job that cannot be read, which goes to no worker. */
  #read(): Outcome | undefined {
    const { job } = this;
    try {
      this.#headers = headersOf(job);
      const { settings } = this.#headers;
      if (settings) this.#plan = { ...this.#plan, policy: withOwnSettings(this.#plan.policy, settings) };
      checkPayload(job.body);
      if (!this.#plan.target && !job.functionId) throw unreadable("function id", "it is missing");
      return undefined;
    } catch (error) {
      return dead(this.#plan.policy, error, job.attempts);
    }
  }

  #attemptHeard(attempt: number, offer: Offer | undefined): Promise<Outcome> {
    const { listener } = this.#headers;
    if (!listener) return this.#attempt(attempt, offer);
    const run = (): Promise<Outcome> => this.#attempt(attempt, offer);
    return attemptFor(this.#site.engine, listener, attempt, run, () => !this.#isAborted, offer);
  }

  async #attempt(attempt: number, offer: Offer | undefined): Promise<Outcome> {
    const { clock, functions } = this.#site.engine;
    const earlier =
      this.job.interruptions > 0 && !offer && (await earlierDeathOf(this.#site, this.job, () => !this.isWithdrawn));
    if (earlier) return earlier;
    if (this.job.interruptions >= MOST_INTERRUPTIONS) return tooOftenInterrupted(this.#plan.policy, this.job);
    try {
      const mustAsk = this.#plan.target?.conditionId || this.#choice?.isObvious(this.job) === false;
      if (!offer && mustAsk && !(await this.#admit(attempt))) return DONE;
      const { target } = this.#plan;
      const functionId = target?.functionId ?? this.job.functionId ?? "";
      const call = (): Promise<unknown> =>
        offer
          ? this.#invoke(offer.peer, functionId, attempt, offer)
          : this.#call(functionId, target?.onlyOn?.(), attempt);
      const result = await inSharedSlot(this.#site, this.#plan, call, offer !== undefined);
      const keepMs = Math.max(this.#headers.keep_ms ?? 0, this.#historyMs);
      return keepMs || this.#headers.listener
        ? { type: "done", keep: { result: encodeKept(result, this.job), until: clock.now() + keepMs } }
        : DONE;
    } catch (error) {
      const { executor } = this;
      const { policy } = this.#plan;
      if (error === HANDED_BACK || this.#isAborted) return RELEASED;
      if (error === LEFT_BY_WORKER || error === WORKER_STUCK) return afterInterruption(policy, this.job);
      if (executor?.status === "left" && !isLeftTooOften(this.#site, this.job)) return RELEASED;
      if (executor?.status === "left" || executor?.status === "lost") {
        this.#warn("A job's worker was lost while running it", { worker_id: executor.id });
        return afterInterruption(policy, this.job);
      }
      // The worker unregistered the function while the call was on its way.
      if (executor && codeOf(error) === "function_not_found" && !functions.canRun(this.#called, executor))
        return RELEASED;
      return afterFailure(policy, error, attempt, clock.now());
    } finally {
      this.executor = undefined;
    }
  }

  /** Tells whether a trigger takes the job, and leaves that trigger's plan in force. */
  async #admit(attempt: number): Promise<boolean> {
    const passes = async (plan: RunPlan): Promise<boolean> => {
      this.#plan = plan;
      const conditionId = plan.target?.conditionId;
      const verdict = conditionId && (await this.#ask(conditionId, attempt));
      this.executor = undefined;
      return verdict !== false;
    };
    const waitFor = async (event: Promise<void>): Promise<void> => {
      await this.#waitFor(event);
      if (this.isWithdrawn) throw HANDED_BACK;
    };
    if (!this.#choice) return passes(this.#plan);
    const chosen = await this.#choice.make({ job: this.job, passes, waitFor });
    this.#plan = chosen ?? this.#plan;
    return chosen !== undefined;
  }

  /** Unlike a handler, a condition may run on another engine. */
  #ask(conditionId: string, attempt: number): Promise<unknown> {
    const { engine } = this.#site;
    const isLocal = this.isWithdrawn || engine.functions.ready.has(conditionId);
    const peer = isLocal ? undefined : peerElsewhere(engine, conditionId);
    this.#called = conditionId;
    return peer ? this.#invoke(peer, conditionId, attempt) : this.#call(conditionId, undefined, attempt);
  }

  /** With a worker free, invokes before returning, so that the next job sees that worker as busier. */
  async #call(functionId: string, onlyOn: Peer | undefined, attempt: number): Promise<unknown> {
    const { functions, clock } = this.#site.engine;
    const { pace } = this.#payload;
    this.executor = undefined;
    this.#called = functionId;
    while (!this.isWithdrawn) {
      const peer = onlyOn ?? pace.choose(functionId);
      if (!peer || !functions.canRun(functionId, peer)) {
        if (this.#plan.target || honours(this.#site.backend, "routing")) break;
        await this.#wait((resume) => functions.changes.add(resume));
        continue;
      }
      if (peer.congestion()) {
        const caughtUp = this.#waitFor(onlyOn?.congestion() ?? pace.anyCaughtUp(functionId));
        if (await this.#payload.waitForReader(peer, caughtUp)) continue;
        break;
      }
      const quarantine = Quarantine.of(peer, clock);
      const alone = this.job.interruptions >= INTERRUPTIONS_BEFORE_QUARANTINE ? quarantine.enterAlone() : undefined;
      const closed = alone ? undefined : quarantine.enter();
      if (closed) {
        await this.#waitFor(closed);
        continue;
      }
      try {
        if (alone) await this.#waitFor(alone.turn);
        if (!this.isWithdrawn && functions.canRun(functionId, peer))
          return await this.#invoke(peer, functionId, attempt);
      } finally {
        (alone ?? quarantine).leave();
      }
    }
    throw HANDED_BACK;
  }

  async #invoke(peer: Peer, functionId: string, attempt: number, offer?: Offer): Promise<unknown> {
    const { engine } = this.#site;
    const { timeout_ms } = this.#plan.policy;
    const { traceparent, tracestate, baggage } = this.#headers;
    const trace = { traceparent, tracestate, baggage };
    const metadata = callMetadata(this.#site, this.#plan, this.job.id, this.#headers, attempt);
    const span = engine.tracer?.startAttempt(trace, functionId, metadata);
    const context = engine.local.context(span?.trace ?? trace, metadata);
    this.executor = peer;
    const isHandler = offer !== undefined || functionId !== this.#plan.target?.conditionId;
    const tickets = isHandler && (offer || peer.keepsJobs) ? this.#tickets : undefined;
    const { token } = this.#lease;
    const ticket = token === undefined ? undefined : tickets?.write(this.#plan, this.job, token);
    const call =
      offer?.call ?? peer.invoke({ functionId, payload: rawJson(this.job.body), context, onLostResult, ticket });
    if (ticket) offer?.accept(ticket);
    this.#hasTicket = ticket !== undefined;
    if (peer !== engine.local && isHandler) this.#dropBody();
    span?.endWith(call.result);
    this.#cancelCall = call.cancel;
    const cancelTimeout = limitTime(engine.clock, peer, timeout_ms, call.cancel, offer?.startedAt);
    try {
      return await call.result;
    } finally {
      cancelTimeout();
      this.#hasTicket = false;
      tickets?.onResult(peer);
    }
  }

  /** A job that runs long, or waits for other jobs, then costs the budget nothing. */
  #dropBody(): void {
    const { backend } = this.#site;
    if (!this.#payload.inflow.holdsNothing || !honours(backend, "retry") || !backend.adapter.deadLetters) return;
    if (this.job.body.length > SMALL_BODY) this.job = { ...this.job, body: "" };
    this.#payload.release();
  }

  #warn(message: string, details?: object): void {
    warnOfJob(this.#site, this.#plan, this.job, message, details);
  }

  /** Ends early when the delivery is withdrawn. `listen` returns the function that stops listening. */
  async #wait(listen: (resume: () => void) => () => void): Promise<void> {
    if (this.isWithdrawn) return;
    let stopListening: () => void = ignore;
    await new Promise<void>((resume) => {
      this.#endWait = resume;
      stopListening = listen(resume);
    });
    stopListening();
  }

  #waitUntil(time: number): Promise<void> {
    const { clock } = this.#site.engine;
    return this.#wait((resume) => clock.after(time - clock.now(), resume));
  }

  #waitFor(event: Promise<void>): Promise<void> {
    return this.#wait((resume) => {
      void event.then(resume);
      return ignore;
    });
  }
}
