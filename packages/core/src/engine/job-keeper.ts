import { EngineError, JOB_LEFT } from "@iii-ts/protocol";
import type { Invocation, Peer, RunningCall } from "../calls/peer.ts";
import type { ServiceName } from "./services.ts";

/** A job that a worker was given on an earlier connection, to this engine or another. */
export interface JobOffer {
  peer: Peer;
  ticket: string;
  jobId: string;
  /** How long its handler has run. */
  elapsedMs: number;
  /** Gives the call that its result will answer. Call it before the first `await`, since the result may come next. */
  expect(onLostResult: Invocation["onLostResult"]): RunningCall;
  /** Tells the worker that the job is its own again, under a new ticket. */
  accept(ticket: string): void;
}

/** What a session needs from whoever runs jobs, for the handlers that outlive a connection. */
export interface JobKeeper {
  /** Rejects with the reason if the job cannot be had. */
  takeUp(offer: JobOffer): Promise<void>;
  /** Resolves once the results that have come from a worker so far are stored. */
  whenStored(peer: Peer): Promise<void>;
}

/** Ends the call of a job that its worker has given up, or has taken elsewhere, where its outcome here changes nothing. */
export const LEFT_BY_WORKER: EngineError = new EngineError(JOB_LEFT, "The worker left the job to another engine.");

export const JOB_KEEPER: ServiceName<JobKeeper> = { name: "job keeper" };
