import { randomUUID } from "node:crypto";
import { ChurnMap, checkAction, type DecodedFrame, encodeInvocation } from "@iii-ts/protocol";
import type { Connection } from "../connection/connection.ts";
import type { Outbox, Outgoing } from "../connection/outbox.ts";
import { type Failure, fromEngine, invalidArgument, neverSent, unanswered, unsendable } from "../failures.ts";
import { checkOptions } from "../option-checks.ts";
import { durationOption, timerDelay } from "../options.ts";
import { checkSendable } from "../sendable.ts";
import { currentTrace } from "../trace.ts";
import type { TriggerRequest } from "./request.ts";

interface PendingCall {
  functionId: string;
  resolve(result: unknown): void;
  reject(error: unknown): void;
  timer: NodeJS.Timeout;
  item: Outgoing;
}

/** A timer that is later than this was held up by this process. */
const LATE_TIMER_MS = 20;

function encode(request: TriggerRequest, id: string | undefined): string {
  const { function_id, payload: data, action, metadata } = request;
  const trace = request.traceparent === undefined ? currentTrace() : undefined;
  checkSendable(data, "payload");
  checkSendable(metadata, "metadata");
  checkSendable(action, "action");
  // The engine has no way to refuse a void call.
  if (action?.type === "void") checkAction(action);
  return encodeInvocation({
    invocation_id: id,
    function_id,
    data,
    action,
    metadata,
    traceparent: request.traceparent ?? trace?.traceparent,
    tracestate: (request.traceparent ? request : trace)?.tracestate,
    baggage: request.baggage ?? trace?.baggage,
  });
}

/** The calls that this program makes, from request to reply. */
export class OutgoingCalls {
  /** Void calls included. */
  made = 0;
  readonly #outbox: Outbox;
  readonly #defaultTimeoutMs: number;
  readonly #onSettled: () => void;
  readonly #pending = new ChurnMap<unknown, PendingCall>();
  /** A counter completes it to the shape of a UUID, which iii's own engine insists on. */
  readonly #idPrefix = randomUUID().slice(0, 24);

  constructor(outbox: Outbox, defaultTimeoutMs: number, onSettled: () => void) {
    this.#outbox = outbox;
    this.#defaultTimeoutMs = defaultTimeoutMs;
    this.#onSettled = onSettled;
  }

  get pending(): number {
    return this.#pending.size;
  }

  get isAwaitingReply(): boolean {
    return this.#pending.some(({ item }) => item.sentOn !== undefined);
  }

  isAwaitingReplyOn(connection: Connection): boolean {
    return this.#pending.some(({ item }) => item.sentOn === connection);
  }

  /** Never throws. A `refusal` fails the call unsent. */
  make(request: TriggerRequest, refusal: Failure | undefined): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const functionId = request?.function_id;
      if (typeof functionId !== "string") throw invalidArgument("Call it as trigger({ function_id, payload }).");
      checkOptions.trigger(request);
      if (refusal) throw neverSent(refusal, functionId);
      const timeoutMs = durationOption("timeoutMs", request.timeoutMs, this.#defaultTimeoutMs);
      const number = this.made++;
      const id = request.action?.type === "void" ? undefined : this.#idPrefix + number.toString(16).padStart(12, "0");
      const item = this.#post(request, id);
      if (id === undefined) return resolve(this.#outbox.congestion());
      const timer = setTimeout(this.#expire, timerDelay(timeoutMs), id, timeoutMs, performance.now() + timeoutMs);
      this.#pending.set(id, { functionId, resolve, reject, timer, item });
    });
  }

  /** An unknown id is the late reply to a call that timed out. */
  acceptReply({ fields, problem }: DecodedFrame): void {
    const call = this.#take(fields.invocation_id);
    const error = problem ?? fields.error;
    if (error) call?.reject(fromEngine(error, call.functionId));
    else call?.resolve(fields.result);
  }

  /** For a call that an engine turned away because it is shutting down. Its timeout goes on. */
  sendAgain(id: unknown): void {
    const call = this.#pending.get(id);
    if (call) this.#outbox.postAgain(call.item);
  }

  failAll(failure: Failure): void {
    for (const id of this.#pending.keys()) this.#fail(id, failure);
  }

  /** The calls that were not sent go on waiting for a connection. */
  failSentOn(connection: Connection, failure: Failure): void {
    for (const id of this.#pending.keys())
      if (this.#pending.get(id)?.item.sentOn === connection) this.#fail(id, failure);
  }

  #post(request: TriggerRequest, id: string | undefined): Outgoing {
    let frame: string;
    try {
      frame = encode(request, id);
    } catch (error) {
      throw neverSent(unsendable(error), request.function_id);
    }
    const overflow = this.#outbox.overflow(frame);
    if (overflow) throw neverSent(overflow, request.function_id);
    const item = { frame, isWorthWaitingFor: true, sentOn: undefined };
    this.#outbox.post(item);
    return item;
  }

  /** While this process was blocked or frozen, the call may have lain unsent or its reply unread. It gets that time back, once. */
  readonly #expire = (id: string, timeoutMs: number, dueAt = Infinity): void => {
    const call = this.#pending.get(id);
    const lateMs = performance.now() - dueAt;
    if (call && lateMs > LATE_TIMER_MS) {
      call.timer = setTimeout(this.#expire, timerDelay(Math.min(lateMs, timeoutMs)), id, timeoutMs);
      return;
    }
    const awaited = call?.item.sentOn ? "reply" : "connection to the engine";
    this.#fail(id, { code: "TIMEOUT", message: `There was no ${awaited} within ${timeoutMs} ms.` });
  };

  #fail(id: unknown, failure: Failure): void {
    const call = this.#take(id);
    if (!call) return;
    const explain = this.#outbox.withdraw(call.item) ? neverSent : unanswered;
    call.reject(explain(failure, call.functionId));
  }

  #take(id: unknown): PendingCall | undefined {
    const call = this.#pending.take(id);
    if (!call) return undefined;
    clearTimeout(call.timer);
    this.#onSettled();
    return call;
  }
}
