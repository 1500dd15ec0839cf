import type { Duration, JobOptions, JobSettings, TraceContext } from "@iii-ts/protocol";
import { countTurn } from "../connection/lifeline.ts";
import type { CallMetadata, HandlerContext } from "../handlers/context.ts";
import type { FunctionRef } from "../registrations/types.ts";
import { type Base, orNoRetry } from "./base.ts";
import { checkOptions } from "./option-checks.ts";
import { andThen, type Eventually, type Schema, validateOutgoing, validateReceived } from "./validation.ts";

/** Its `JobSettings` go with each job that is enqueued through it. */
export interface DefinitionOptions<Payload, Result, Received, Returned> extends JobSettings {
  /** Where `enqueue` puts its jobs. Default: `default`. */
  queue?: string;
  description?: string;
  /** Checked by the caller, and again before the handler. A job that fails it is dead-lettered at once. */
  payload?: Schema<Payload, Received>;
  /** Checked by whoever reads the result. */
  result?: Schema<Returned, Result>;
}

/**
 * A function's id and types, to share between the code that runs it and the code that calls it.
 * `Received` and `Returned` are the handler's side, and differ only where a schema transforms.
 */
export interface FunctionDefinition<Payload = unknown, Result = unknown, Received = Payload, Returned = Result>
  extends DefinitionOptions<Payload, Result, Received, Returned> {
  readonly id: string;
}

/** A definition as its callers see it. */
export type Callable<Payload, Result> = FunctionDefinition<Payload, Result, unknown, unknown>;

export function defineFunction<Payload = void, Result = unknown, Received = Payload, Returned = Result>(
  id: string,
  options: DefinitionOptions<Payload, Result, Received, Returned> = {},
): FunctionDefinition<Payload, Result, Received, Returned> {
  checkOptions.defineFunction(options as object);
  return { ...options, id };
}

export interface RunContext {
  /** Absent in a plain call. `id` is the same in every attempt, so it serves as an idempotency key. */
  readonly job: { id: string; attempt: number; max_attempts: number; queue: string } | undefined;
  /** Fires when the job is cancelled or times out, or the connection is lost. */
  readonly signal: AbortSignal;
  readonly trace: TraceContext | undefined;
  readonly metadata: CallMetadata;
  /** Stores any small JSON value for `get_job` to show. Does nothing in a plain call. */
  progress(value: unknown): Promise<void>;
}

export type Handler<Received, Returned> = (payload: Received, context: RunContext) => Eventually<Returned>;

/** For a handler that starts now, which is later than its call if a schema was awaited. */
export function runContext({ call }: Base, metadata: CallMetadata, context: HandlerContext): RunContext {
  countTurn();
  const { job_id: id, attempt = 1, max_attempts = Infinity, queue = "" } = metadata ?? {};
  return {
    job: id === undefined ? undefined : { id, attempt, max_attempts, queue },
    metadata,
    trace: context.trace,
    get signal() {
      return context.signal;
    },
    async progress(progress) {
      if (id !== undefined) await call("iii::queue::report_progress", { queue, message_id: id, progress });
    },
  };
}

function payloadFor(id: string): () => string {
  return () => `The payload for ${JSON.stringify(id)}`;
}

export function checkPayload({ id, payload }: Callable<unknown, unknown>, value: unknown): Eventually<unknown> {
  return validateOutgoing(payload, value, payloadFor(id));
}

export function readResult<Result>({ id, result }: Callable<unknown, Result>, value: unknown): Eventually<Result> {
  return validateReceived(result, value, () => `The result of ${JSON.stringify(id)}`);
}

export function handle<Received, Returned>(
  base: Base,
  definition: FunctionDefinition<unknown, unknown, Received, Returned>,
  handler: Handler<Received, Returned>,
): FunctionRef {
  const { id, description, payload: schema } = definition;
  return base.client.registerFunction({ id, description }, async (payload, metadata, context) => {
    const received = schema ? await orNoRetry(() => validateReceived(schema, payload, payloadFor(id))) : payload;
    return handler(received, runContext(base, metadata, context));
  });
}

export async function call<Result>(
  { client }: Base,
  definition: Callable<unknown, Result>,
  payload: unknown,
  timeoutMs?: Duration,
): Promise<Result> {
  const send = (): Promise<unknown> => client.trigger({ function_id: definition.id, payload, timeoutMs });
  return readResult(definition, await andThen(checkPayload(definition, payload), send));
}

export interface EnqueueOptions extends JobOptions {
  /** In place of the definition's. */
  queue?: string;
}

/** The request that `engine::queue::enqueue` and a transaction's `enqueue` list take. */
export function jobRequest(
  definition: Callable<unknown, unknown>,
  data: unknown,
  options: EnqueueOptions = {},
): EnqueueOptions & { queue: string; function_id: string; data: unknown } {
  checkOptions.enqueue(options);
  // Many times quicker than a spread that is followed by more fields.
  return Object.assign({}, options, {
    queue: options.queue ?? definition.queue ?? "default",
    max_retries: options.max_retries ?? definition.max_retries,
    backoff_ms: options.backoff_ms ?? definition.backoff_ms,
    timeout_ms: options.timeout_ms ?? definition.timeout_ms,
    function_id: definition.id,
    data,
  });
}
