import type { Duration, JobView } from "@iii-ts/protocol";
import type { ClientCore } from "../client-core.ts";
import type { IIIClient } from "../iii-client.ts";
import type { FunctionRef } from "../registrations/types.ts";
import type { Unchecked } from "../unchecked.ts";
import type { Base } from "./base.ts";
import {
  type Callable,
  call,
  checkPayload,
  type EnqueueOptions,
  type FunctionDefinition,
  type Handler,
  handle,
  jobRequest,
} from "./functions.ts";
import { finishedJobs, type HistoryOptions, type Job, jobHandle, type KeptJob } from "./jobs.ts";
import { checkOptions } from "./option-checks.ts";
import { routing } from "./routes/route.ts";
import type { Routing } from "./routes/types.ts";
import { openScope } from "./scope.ts";
import type { CheckedEvent, Scope } from "./scope-types.ts";
import { openPubSub, openStream, type PubSub, type Stream } from "./stream.ts";
import { checkMessage, definitionOf, type Topic } from "./topics.ts";
import { runTransaction, type TransactionOptions, type TransactionResult } from "./transaction.ts";
import type { Transaction } from "./transaction-draft.ts";
import { type TypedTriggers, typedTriggers } from "./triggers.ts";
import { andThen, type Schema } from "./validation.ts";

/** A function with no payload is called without one. */
// biome-ignore lint/suspicious/noConfusingVoidType: `void` is what a definition says for no payload.
export type Arguments<Payload, Options> = [Payload] extends [void]
  ? [payload?: Payload, options?: Options]
  : [payload: Payload, options?: Options];

/** Typed state, functions, jobs and transactions. All of it is made of `trigger` calls. */
export interface TypedClient extends TypedTriggers, Routing {
  scope<Value = Unchecked, Input = Value>(
    name: string,
    schema: Schema<Input, Value>,
  ): Scope<Value, Input, CheckedEvent<Value>>;
  scope<Value = Unchecked, Input = Value>(name: string, schema?: Schema<Input, Value>): Scope<Value, Input>;
  stream<Value = Unchecked, Input = Value>(name: string, schema?: Schema<Input, Value>): Stream<Value, Input>;
  /** A topic of `iii-pubsub`. Unlike those of `publish`, its messages are not stored. */
  pubsub<Value = Unchecked, Input = Value>(topic: string, schema?: Schema<Input, Value>): PubSub<Value, Input>;
  /** Runs a defined function in this worker. */
  handle<Received, Returned>(
    definition: FunctionDefinition<unknown, unknown, Received, Returned>,
    handler: Handler<NoInfer<Received>, NoInfer<Returned>>,
  ): FunctionRef;
  call<Payload, Result>(
    definition: Callable<Payload, Result>,
    ...rest: Arguments<NoInfer<Payload>, { timeoutMs?: Duration }>
  ): Promise<Result>;
  /** Resolves once the job is stored. With `keep_result`, its handle has `result()`. */
  enqueue<Payload, Result>(
    definition: Callable<Payload, Result>,
    payload: NoInfer<Payload>,
    options: EnqueueOptions & { keep_result: true | Duration },
  ): Promise<KeptJob<Payload, Result>>;
  enqueue<Payload>(
    definition: Callable<Payload, unknown>,
    ...rest: Arguments<NoInfer<Payload>, EnqueueOptions>
  ): Promise<Job<Payload>>;
  /** The handle of a job that was enqueued elsewhere. */
  job<Payload, Result>(
    definition: Callable<Payload, Result>,
    id: string,
    options?: { queue?: string },
  ): KeptJob<Payload, Result>;
  /** The function's finished jobs, latest first, on a queue with `history`. They are as stored, and not validated. */
  history<Payload, Result>(
    definition: Callable<Payload, Result>,
    options?: HistoryOptions,
  ): AsyncIterable<JobView<Payload, Result>>;
  publish<Payload = unknown>(topic: Topic<Payload>, data: NoInfer<Payload>): Promise<void>;
  /** Commits all that `body` does, or none of it. `body` runs again after a conflict, so it must have no other effects. */
  transaction<Value>(
    body: (transaction: Transaction) => Value | Promise<Value>,
    options?: TransactionOptions,
  ): Promise<TransactionResult<Value>>;
}

export function baseOf(client: IIIClient, core: ClientCore): Base {
  const baseOn = (send: ClientCore["call"]): Base => ({
    client,
    call: (function_id, payload) => send({ function_id, payload }) as Promise<Unchecked>,
    asOneCall: (work) => core.asOneCall((own) => work(baseOn(own))),
    guard: (callback) => core.reporter.guard(callback),
  });
  return baseOn(client.trigger);
}

export function typedClient(client: IIIClient, core: ClientCore): TypedClient {
  const base = baseOf(client, core);
  const enqueue = async <Payload, Result>(
    definition: Callable<Payload, Result>,
    payload?: Payload,
    options?: EnqueueOptions,
  ): Promise<KeptJob<Payload, Result>> => {
    const request = jobRequest(definition, payload, options);
    const receipt = await andThen(checkPayload(definition, payload), () =>
      base.call("engine::queue::enqueue", request),
    );
    return jobHandle(base, definition, request.queue, receipt);
  };
  return {
    ...routing(base),
    scope: ((name: string, schema?: Schema) => openScope(base, { name, schema })) as TypedClient["scope"],
    stream: (name, schema) => openStream(base, name, schema),
    pubsub: (topic, schema) => openPubSub(base, topic, schema),
    handle: (definition, handler) => handle(base, definition, handler),
    async call(definition, ...[payload, options]) {
      checkOptions.call(options);
      return call(base, definition, payload, options?.timeoutMs);
    },
    enqueue: enqueue as TypedClient["enqueue"],
    job(definition, id, options) {
      checkOptions.job(options);
      return jobHandle(base, definition, jobRequest(definition, undefined, options).queue, { messageReceiptId: id });
    },
    history(definition, options) {
      checkOptions.history(options);
      const { queue, function_id, tags } = jobRequest(definition, undefined, options);
      return finishedJobs(base, { queue, function_id, tags });
    },
    async publish(given, data) {
      const topic = definitionOf(given);
      await andThen(checkMessage(topic, data), () => base.call("iii::durable::publish", { topic: topic.name, data }));
    },
    ...typedTriggers(base),
    transaction: (body, options) => runTransaction(base, body, options),
  };
}
