import { encodeFrame, type TakenUp, termsOf } from "@iii-ts/protocol";
import type { Connection } from "../connection/connection.ts";
import { InvocationError } from "../errors.ts";
import { CONNECTION_LOST, fromEngine } from "../failures.ts";
import type { Run } from "./context.ts";

/** A job on its way from one engine to the next. It has its `run` until the handler ends, and then its `reply`. */
export interface MovingJob {
  readonly id: string;
  readonly jobId: string;
  ticket: string;
  run?: Run;
  reply?: string;
  /** The connection whose engine has its lease. With none, its grace is running or over. */
  holder: Connection | undefined;
  /** The connection that has yet to answer whether it takes the job up. */
  offeredTo?: Connection;
  /** What the holder said meanwhile. It counts only if the offer fails, because a take-up also ends its lease. */
  cancellation?: Error;
  grace?: NodeJS.Timeout;
}

export function leaveFrame(invocation_id: string): string {
  return encodeFrame({ type: "leavejob", invocation_id });
}

/** Offers jobs to the newest connection, until an engine takes them up or their grace ends. */
export class Moves {
  /** By invocation id, which a job keeps on every engine. */
  readonly jobs = new Map<unknown, MovingJob>();
  /** The newest connection, while it is open and may take jobs up. */
  target: Connection | undefined;
  readonly #onArrival: (job: MovingJob, holder: Connection) => void;
  readonly #onGraceEnd: () => void;

  constructor(onArrival: (job: MovingJob, holder: Connection) => void, onGraceEnd: () => void) {
    this.#onArrival = onArrival;
    this.#onGraceEnd = onGraceEnd;
  }

  offer(job: MovingJob): void {
    const { target } = this;
    if (!target || job.holder === target || job.offeredTo) return;
    const { id: invocation_id, jobId: job_id, ticket, run, reply } = job;
    // A result that is ready counts, however long it has waited.
    const elapsed_ms = run ? Math.round(performance.now() - run.startedAt) : 0;
    job.offeredTo = target;
    target.send(encodeFrame({ type: "takeup", invocation_id, ticket, job_id, elapsed_ms }));
    if (reply) target.send(reply);
  }

  /** The result goes to both engines. Only the one that has the lease can store it. */
  finish(job: MovingJob, reply: string): void {
    job.run = undefined;
    job.reply = reply;
    job.offeredTo?.send(reply);
    job.holder?.send(reply);
  }

  acceptAnswer(connection: Connection, { invocation_id, ticket, error }: TakenUp): void {
    const job = this.jobs.get(invocation_id);
    if (job?.offeredTo !== connection) return;
    if (ticket === undefined) {
      this.offerFailed(job, error?.code === "SHUTTING_DOWN" ? undefined : fromEngine(error));
      return;
    }
    job.holder?.send(leaveFrame(job.id));
    this.end(job);
    const { id, jobId, run, reply } = job;
    this.#onArrival({ id, jobId, ticket, run, reply, holder: connection }, connection);
  }

  /** Without a `refusal`, another engine may still take the job up. With a holder, it can stay where it is. */
  offerFailed(job: MovingJob, refusal?: Error): void {
    const { offeredTo, holder, cancellation } = job;
    job.offeredTo = undefined;
    if (cancellation || refusal) this.end(job, cancellation ?? (holder ? undefined : refusal));
    else if (this.target !== offeredTo) this.offer(job);
  }

  /** A result stays after the grace, because it still counts unless its job has started again. */
  startGrace(job: MovingJob, silentMs = 0): void {
    const { graceMs, isShared } = termsOf(job.ticket);
    const onEnd = (): void => {
      job.grace = undefined;
      if (job.run) {
        job.offeredTo?.send(leaveFrame(job.id));
        this.end(job, new InvocationError(CONNECTION_LOST));
      }
      this.#onGraceEnd();
    };
    job.holder = undefined;
    job.run?.moveTo(undefined);
    job.grace = setTimeout(onEnd, Math.max(graceMs - (isShared ? silentMs : 0), 0)).unref();
  }

  /** With a `reason`, its handler's signal fires. */
  end(job: MovingJob, reason?: Error): void {
    clearTimeout(job.grace);
    this.jobs.delete(job.id);
    if (reason) job.run?.abort(reason);
  }
}
