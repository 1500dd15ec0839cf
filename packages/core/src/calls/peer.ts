import type { EngineError, TraceContext } from "@iii-ts/protocol";
import type { NewJob } from "../queue/adapter.ts";
import type { CallKind } from "./call-order.ts";

/** What a worker said about itself in `engine::workers::register`. */
export interface WorkerProfile {
  name?: string;
  description?: string;
  runtime?: string;
  version?: string;
  os?: string;
  pid?: number;
  isolation?: string;
  /** Set by clients other than iii's, whose `version` is their own. */
  sdk?: string;
}

/** Where a call comes from. */
export interface CallOrigin {
  readonly caller: Peer;
  /**
   * Runs `start` in its turn among the caller's calls. Until it settles, the call counts against the caller's
   * share of the engine, so `start` must not wait for a worker. Call this before the handler's first `await`.
   * `jobs` are those that the call enqueues or publishes.
   */
  inOrder<T>(kind: CallKind, start: () => Promise<T>, jobs?: readonly NewJob[]): Promise<T>;
}

export interface CallContext extends CallOrigin {
  readonly trace: TraceContext;
  readonly metadata: unknown;
}

export interface Invocation {
  functionId: string;
  /** Like a result, it may be `RawJson`. */
  payload: unknown;
  context: CallContext;
  /** Nobody waits for its result. */
  isVoid?: boolean;
  /** Gives the call's result, in place of a failure, when the handler returned a value that could not travel. */
  onLostResult?(error: unknown): unknown;
  /** For a peer that `keepsJobs`: what it shows to another engine, to go on with this job there. */
  ticket?: string;
}

export interface RunningCall {
  readonly result: Promise<unknown>;
  /** Rejects `result` now. The handler may go on running. */
  cancel(reason: EngineError): void;
}

/** A party that makes and runs calls: a connected worker, or the engine's own process. */
export interface Peer {
  readonly id: string;
  /** `draining` takes calls only from itself. `left` closed its socket properly, and `lost` did not. */
  readonly status: "live" | "draining" | "left" | "lost";
  /** Calls that it is running. */
  readonly load: number;
  /** Whether it owes an answer to a ping, and so may be a dead socket. */
  readonly isInDoubt: boolean;
  /** Whether its process is alive but its event loop is not turning. It gets no jobs, and calls only as a last resort. */
  readonly isBlocked: boolean;
  /** Whether it has been blocked for longer than any work that it times by itself may take. */
  readonly isStuck?: boolean;
  /** When it last went on to other work while it was blocked, and its `load` then. */
  readonly latestTurn?: { at: number; load: number };
  /** Whether its handlers go on with their jobs while it has no engine. */
  readonly keepsJobs?: boolean;
  invoke(invocation: Invocation): RunningCall;
  /** While it is behind with reading: resolves once it has caught up or gone. */
  congestion(): Promise<void> | undefined;
  /** Calls `listener` when its connection ends, or at once if it has. Returns the function that stops listening. */
  onGone(listener: () => void): () => void;
  /** Asks for a sign of life. */
  probe(): void;
  /** Drops its connection, so that it reconnects and registers afresh. `reason` is for the log. */
  disconnect(reason?: string): void;
}

export const NO_TRACE: TraceContext = {};
