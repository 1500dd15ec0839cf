import { type CallContext, type Engine, EngineError, type JsonObject, type TraceContext } from "@iii-ts/core";
import {
  type CallAction,
  checkName,
  checkValue,
  type Deferred,
  deferred,
  ENVELOPE_NESTING,
  encodeFailure,
  encodeResult,
  ignore,
  MIB,
  toErrorBody,
  turnedAway,
} from "@iii-ts/core/protocol";
import { type CallKind, type CallOrder, dispatch, logVoidFailure, NO_TRACE, type Peer } from "@iii-ts/core/worker";
import type { Intake } from "./intake.ts";
import { currentCall } from "./old-names.ts";
import type { RemotePeer } from "./remote-peer.ts";

/** A read's reply can dwarf its request, so few run at once. */
const LEAST_WEIGHT: Partial<Record<CallKind, number>> = {
  "key-read": MIB / 4,
  "scope-read": 8 * MIB,
  "queue-read": MIB,
};
const SMALL_REPLY_BYTES = 4096;
const LONGEST_TRACE_FIELD = 8192;
const SHUTTING_DOWN = "The engine is shutting down, and the call was not applied. Send it again after reconnecting.";
const OVERLOADED =
  "This connection's backlog of calls is full and not moving, so the call was not applied. Send fewer at once.";

function traceField(value: unknown): string | undefined {
  return typeof value === "string" && value.length <= LONGEST_TRACE_FIELD ? value : undefined;
}

function traceOf({ traceparent, tracestate, baggage }: JsonObject): TraceContext {
  return traceparent || baggage
    ? { traceparent: traceField(traceparent), tracestate: traceField(tracestate), baggage: traceField(baggage) }
    : NO_TRACE;
}

/** How many plain calls each worker is running for others. Only those that start during a shutdown are counted. */
const callsServedBy = new WeakMap<Peer, number>();

function countServed(executor: Peer, result: Promise<unknown>): void {
  const add = (step: number): void => void callsServedBy.set(executor, (callsServedBy.get(executor) ?? 0) + step);
  add(1);
  void result.catch(ignore).then(() => add(-1));
}

/** The calls that one worker makes, from frame to reply. */
export class IncomingCalls {
  readonly #engine: Engine;
  readonly #peer: RemotePeer;
  readonly #intake: Intake;
  readonly #order: CallOrder;
  /** The size of the largest recent reply, which limits how many calls run at once. It starts high, and decays. */
  #expectedReplyBytes = MIB;
  #isWindingDown = false;
  #unanswered = 0;
  #answered: Deferred<void> | undefined;

  constructor(engine: Engine, peer: RemotePeer, intake: Intake, order: CallOrder) {
    this.#engine = engine;
    this.#peer = peer;
    this.#intake = intake;
    this.#order = order;
  }

  get isAnswering(): boolean {
    return this.#unanswered > 0;
  }

  /** Resolves once every call has its answer. */
  answered(): Promise<void> | undefined {
    if (!this.isAnswering) return undefined;
    this.#answered ??= deferred();
    return this.#answered.promise;
  }

  /** From now on, starts no plain call on a worker unless one that is running may be waiting for it. */
  windDown(): void {
    this.#isWindingDown = true;
  }

  receive(call: JsonObject, frameBytes: number): void {
    if (this.#isTooLate(call)) this.fail(call, turnedAway("SHUTTING_DOWN", SHUTTING_DOWN));
    else if (this.#intake.isOverflowing) this.fail(call, turnedAway("OVERLOADED", OVERLOADED));
    else this.#intake.offer(frameBytes, () => this.#start(call, frameBytes));
  }

  fail(call: JsonObject, error: unknown): void {
    const functionId = typeof call.function_id === "string" ? call.function_id.slice(0, 1024) : undefined;
    const id = invocationIdOf(call);
    if (id === undefined) logVoidFailure(this.#engine, functionId, error);
    else this.#peer.sendFrame(encodeFailure(id, functionId, toErrorBody(error)));
  }

  #isTooLate({ action, function_id }: JsonObject): boolean {
    const { lifecycle, local } = this.#engine;
    if (lifecycle.phase !== "draining") return lifecycle.phase === "stopped";
    // A running handler may still have to write its results, and a client that is handed over stops by itself.
    if (!this.#peer.transport.wantsHandover) return this.#peer.load === 0;
    return this.#isWindingDown && !action && !local.handlers.has(String(function_id)) && !callsServedBy.get(this.#peer);
  }

  #start(call: JsonObject, frameBytes: number): void {
    try {
      const { function_id: functionId } = call;
      if (typeof functionId !== "string")
        throw new EngineError("deserialization_error", "function_id: expected a string.");
      checkName("function id", functionId);
      const action = (call.action ?? undefined) as CallAction | undefined;
      const [target, payload] = currentCall(this.#engine, functionId, call.data);
      // Built-in functions check the values inside their requests, which sit a few levels down.
      if (!this.#engine.local.handlers.has(target)) checkValue(payload);
      const { result, executor, waiting } = dispatch(
        this.#engine,
        { functionId: target, payload, context: this.#contextOf(call, frameBytes) },
        action,
      );
      if (this.#engine.lifecycle.isShuttingDown && executor && executor !== this.#peer) countServed(executor, result);
      const congestion = waiting ?? executor?.congestion();
      if (congestion) this.#intake.hold(frameBytes, congestion);
      // The reply is built later, and must not keep the payload alive meanwhile.
      call.data = undefined;
      this.#unanswered++;
      result.then(
        (value) => {
          this.#reply(call, functionId, value, executor);
          this.#countAnswer();
        },
        (error: unknown) => {
          this.fail(call, error);
          this.#countAnswer();
        },
      );
    } catch (error) {
      this.fail(call, error);
    }
  }

  #countAnswer(): void {
    if (--this.#unanswered > 0) return;
    this.#answered?.resolve();
    this.#answered = undefined;
  }

  #contextOf(call: JsonObject, frameBytes: number): CallContext {
    return {
      caller: this.#peer,
      trace: traceOf(call),
      metadata: call.metadata,
      inOrder: (kind, start, jobs) => {
        const work = this.#order.run(kind, start, jobs);
        this.#intake.hold(Math.max(frameBytes, this.#expectedReplyBytes, LEAST_WEIGHT[kind] ?? 0), work, frameBytes);
        return work;
      },
    };
  }

  #reply(call: JsonObject, functionId: string, result: unknown, executor: Peer | undefined): void {
    const id = invocationIdOf(call);
    try {
      // A worker's result has been through JSON already.
      if (executor === this.#engine.local) checkValue(result, ENVELOPE_NESTING, "result");
      const frame = id === undefined ? "" : encodeResult(id, functionId, result);
      this.#expectedReplyBytes = Math.max(frame.length, Math.floor(this.#expectedReplyBytes * 0.8));
      if (frame.length > SMALL_REPLY_BYTES && this.#peer.isFarBehind) {
        throw new EngineError(
          "REPLY_DROPPED",
          `The call succeeded, but this connection has ${this.#peer.transport.unsentBytes} bytes of unread replies. Send fewer large calls at once.`,
        );
      }
      if (frame) this.#peer.sendFrame(frame);
    } catch (error) {
      this.fail(call, error);
    }
  }
}

export function invocationIdOf({ invocation_id: id }: JsonObject): string | undefined {
  return typeof id === "string" && id.length <= 1024 ? id : undefined;
}
