import { type ChurnMap, codeOf, forbidsRetry, JOB_LEFT, requestedDelayMs, type TakenUp } from "@iii-ts/protocol";
import type { Connection } from "../connection/connection.ts";
import { InvocationError } from "../errors.ts";
import { CONNECTION_LOST } from "../failures.ts";
import { Confirmations } from "./confirmations.ts";
import type { Run } from "./context.ts";
import { leaveFrame, Moves, type MovingJob } from "./moves.ts";
import { Silence } from "./silence.ts";

/**
 * Keeps the jobs that came with a ticket going, and their results safe, from one connection to the next.
 * While its connection serves, a job costs only its run's ticket, and then a place among the unconfirmed results.
 */
export class KeptJobs {
  readonly #runs: ChurnMap<unknown, Run>;
  readonly #moves: Moves;
  /** The open connections that have held a job. */
  readonly #holders = new Map<Connection, { confirmations: Confirmations; silence: Silence }>();
  /** The runs during which a connection ended with calls in flight, any of which may have been theirs. */
  readonly #mayHaveLostCall = new WeakSet<Run>();
  readonly #onChange: () => void;
  /** The clock is read once for all the jobs of a message. */
  #now: number | undefined;

  /** `onChange` hears when `isAwaitingEngine` may have turned false. */
  constructor(runs: ChurnMap<unknown, Run>, onChange: () => void) {
    this.#runs = runs;
    this.#onChange = onChange;
    this.#moves = new Moves((job, holder) => this.#arrive(job, holder), onChange);
  }

  /** Whether a job is still within its grace, or waits for the answer to an offer. */
  get isAwaitingEngine(): boolean {
    return [...this.#moves.jobs.values()].some(({ grace, offeredTo }) => grace ?? offeredTo);
  }

  start(id: string, run: Run, ticket: string, jobId: string): void {
    if (this.#now === undefined) queueMicrotask(() => (this.#now = undefined));
    this.#now ??= performance.now();
    run.startedAt = this.#now;
    run.jobId = jobId;
    this.#arrive({ id, jobId, ticket, run, holder: run.connection }, run.connection as Connection);
  }

  finish(id: string, run: Run, reply: string): void {
    const { connection, jobId, ticket = "" } = run;
    const moving = this.#moves.jobs.get(id);
    if (moving) this.#moves.finish(moving, reply);
    else if (connection) {
      connection.send(reply);
      this.#watch(connection).add({ id, jobId, ticket, reply });
    }
  }

  /** A failure that the loss of a connection may have caused is an interruption, and uses no attempt. */
  fail(id: string, run: Run, reply: string, message: string): void {
    const isDeliberate = forbidsRetry(message) || requestedDelayMs(message) !== undefined;
    this.finish(id, run, this.#mayHaveLostCall.has(run) && !isDeliberate ? leaveFrame(id) : reply);
  }

  /** Call it before the registrations are sent, so that no new job takes the slot of an old one. */
  opened(connection: Connection): void {
    this.#moves.target = connection;
    for (const holder of this.#holders.keys()) this.#setMoving(holder);
    for (const job of this.#moves.jobs.values()) this.#moves.offer(job);
  }

  /** Takes its jobs off the connection, so that they are not aborted with its other runs. */
  lost(connection: Connection, hadCalls: boolean): void {
    const moves = this.#moves;
    const { silence } = this.#holders.get(connection) ?? {};
    // An engine that stopped cleanly has all but surely stored what it got, so a shutdown need not wait for another.
    const isClean = connection.stage === "fenced";
    this.#setMoving(connection);
    this.#holders.delete(connection);
    silence?.stop();
    if (hadCalls) for (const run of this.#runs.values()) this.#mayHaveLostCall.add(run);
    if (moves.target === connection) moves.target = undefined;
    for (const job of moves.jobs.values()) {
      if (job.holder === connection && job.reply && isClean) job.holder = undefined;
      else if (job.holder === connection) moves.startGrace(job, silence?.ms);
      if (job.offeredTo === connection) moves.offerFailed(job);
      else if (!job.holder) moves.offer(job);
    }
  }

  /** Tells whether it has dealt with the cancellation. Otherwise that is for the run itself. */
  cancel(connection: Connection, id: unknown, reason: Error): boolean {
    const moves = this.#moves;
    const isLeft = codeOf(reason) === JOB_LEFT;
    if (isLeft && !moves.jobs.has(id)) this.#setMoving(connection);
    const job = moves.jobs.get(id);
    // An engine that a job has moved away from may take that for a cancellation.
    if (!job) return this.#runs.get(id)?.connection !== connection;
    if (job.holder !== connection) return true;
    if (isLeft) moves.startGrace(job);
    else if (job.offeredTo) job.cancellation = reason;
    else moves.end(job, reason);
    return true;
  }

  acceptAnswer(connection: Connection, answer: TakenUp): void {
    this.#moves.acceptAnswer(connection, answer);
    this.#onChange();
  }

  acceptConfirmation(connection: Connection): void {
    this.#holders.get(connection)?.confirmations.acceptAnswer();
  }

  /** For an engine of a version that takes up no jobs, and so will not answer. */
  refuseAll(connection: Connection): void {
    const moves = this.#moves;
    if (moves.target === connection) moves.target = undefined;
    for (const job of moves.jobs.values()) {
      if (job.offeredTo === connection) moves.offerFailed(job, new InvocationError(CONNECTION_LOST));
    }
    this.#onChange();
  }

  /** Leaves no timer. */
  stop(): void {
    for (const job of this.#moves.jobs.values()) this.#moves.end(job);
    for (const { confirmations, silence } of this.#holders.values()) {
      confirmations.takeAll();
      silence.stop();
    }
  }

  /** A job that reaches a connection which has been replaced moves on at once. */
  #arrive(job: MovingJob, holder: Connection): void {
    const { id, jobId, ticket, run, reply } = job;
    const confirmations = this.#watch(holder);
    if (run) {
      run.ticket = ticket;
      run.moveTo(holder);
    }
    if (holder.isReplaced) {
      this.#moves.jobs.set(id, job);
      this.#moves.offer(job);
    } else if (reply) confirmations.add({ id, jobId, ticket, reply });
  }

  #setMoving(holder: Connection): void {
    const { jobs } = this.#moves;
    const results = this.#holders.get(holder)?.confirmations.takeAll() ?? [];
    for (const job of [...this.#runningOn(holder), ...results])
      if (!jobs.has(job.id)) jobs.set(job.id, { ...job, holder });
  }

  #runningOn(holder: Connection): Omit<MovingJob, "holder">[] {
    return this.#runs.keys().flatMap((id) => {
      const run = this.#runs.get(id);
      return run?.ticket && run.connection === holder
        ? { id: id as string, jobId: run.jobId, ticket: run.ticket, run }
        : [];
    });
  }

  #watch(holder: Connection): Confirmations {
    const known = this.#holders.get(holder);
    if (known) return known.confirmations;
    const confirmations = new Confirmations(holder);
    const tickets = (): string[] => [...this.#runningOn(holder), ...confirmations.all()].map(({ ticket }) => ticket);
    this.#holders.set(holder, { confirmations, silence: new Silence(holder, tickets) });
    return confirmations;
  }
}
