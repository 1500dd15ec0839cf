import type { JobMetadata, TraceContext } from "@iii-ts/protocol";
import type { Connection } from "../connection/connection.ts";
import type { Unchecked } from "../unchecked.ts";
import { Abortable } from "./abortable.ts";

/** What the caller or the trigger attached, beside `JobMetadata` when the call runs a job or an event. */
export type CallMetadata = (Partial<JobMetadata> & Record<string, Unchecked>) | undefined;

export interface HandlerContext {
  /** Fires when nobody can use the result any more: the attempt timed out or was cancelled, or the engine is gone. */
  readonly signal: AbortSignal;
  readonly trace: TraceContext | undefined;
}

export type FunctionHandler<TInput = Unchecked, TOutput = Unchecked, TMetadata = CallMetadata> = (
  payload: TInput,
  metadata: TMetadata,
  context: HandlerContext,
) => TOutput | Promise<TOutput>;

let uncaught: number | undefined;

/** How many exceptions this process has left uncaught since the first call. Watching changes nothing about them. */
function countUncaught(): number {
  if (uncaught === undefined) process.on("uncaughtExceptionMonitor", () => (uncaught = countUncaught() + 1));
  uncaught ??= 0;
  return uncaught;
}

/** One run of a handler. */
export class Run extends Abortable implements HandlerContext {
  readonly trace: TraceContext | undefined;
  /** Where its result goes. */
  connection: Connection | undefined;
  /** For a job that can be taken up on a later connection, as are the next two. */
  ticket: string | undefined;
  jobId = "";
  startedAt = 0;
  readonly #uncaughtBefore = countUncaught();

  constructor(trace: TraceContext | undefined, connection: Connection) {
    super();
    this.trace = trace;
    this.moveTo(connection);
  }

  /** Whether an exception has gone uncaught since it began. */
  get hasSeenCrash(): boolean {
    return countUncaught() > this.#uncaughtBefore;
  }

  moveTo(connection: Connection | undefined): void {
    if (this.connection) this.connection.runs--;
    if (connection) connection.runs++;
    this.connection = connection;
  }

  override abort(reason: Error): void {
    this.moveTo(undefined);
    super.abort(reason);
  }
}
