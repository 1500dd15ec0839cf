import type { EngineError } from "@iii-ts/core";
import { deferred, ignore } from "@iii-ts/core/protocol";
import type { Invocation, Peer, RunningCall } from "@iii-ts/core/worker";
import { encodeRecord } from "./records.ts";

/** Where a call is: in the line, on another engine, or with a worker that came to this engine meanwhile. */
export interface Place {
  congestion(): Promise<void> | undefined;
  cancel(call: OutgoingCall, reason: EngineError): void;
}

export interface CallSink {
  /** The calls that have not ended. */
  load: number;
  nextId(): number;
  route(call: OutgoingCall): void;
}

/** The peer of one call to another engine. Its `status` becomes that of the worker if the call fails. */
export class OutgoingCall implements Peer {
  readonly id = "another engine";
  status: Peer["status"] = "live";
  readonly isInDoubt = false;
  readonly isBlocked = false;
  readonly probe: () => void = ignore;
  readonly disconnect: () => void = ignore;
  /** Rises in the order in which calls are made. */
  number = 0;
  /** Without its payload, which is in `record`. */
  invocation!: Invocation;
  /** Kept until an engine has taken the call, in case it has to go to another. */
  record = "";
  place: Place | undefined;
  hasEnded = false;
  readonly #sink: CallSink;
  readonly #result = deferred<unknown>();

  constructor(sink: CallSink) {
    this.#sink = sink;
  }

  get load(): number {
    return this.#sink.load;
  }

  invoke(invocation: Invocation): RunningCall {
    const { functionId, payload, context, isVoid = false, onLostResult } = invocation;
    this.number = this.#sink.nextId();
    this.invocation = { functionId, payload: undefined, context, isVoid, onLostResult };
    this.#sink.load++;
    try {
      this.record = encodeRecord(["call", this.number, functionId, isVoid, context.trace], payload, context.metadata);
      this.#sink.route(this);
    } catch (error) {
      this.reject(error);
    }
    return { result: this.#result.promise, cancel: (reason) => this.#cancel(reason) };
  }

  congestion(): Promise<void> | undefined {
    return this.place?.congestion();
  }

  onGone(): () => void {
    return ignore;
  }

  resolve(value: unknown): void {
    if (this.#end()) this.#result.resolve(value);
  }

  reject(error: unknown, status: Peer["status"] = "live"): void {
    if (!this.#end()) return;
    this.status = status;
    this.#result.reject(error);
  }

  #cancel(reason: EngineError): void {
    this.place?.cancel(this, reason);
    this.reject(reason);
  }

  /** Tells whether it had not ended before. */
  #end(): boolean {
    if (this.hasEnded) return false;
    this.hasEnded = true;
    this.place = undefined;
    this.record = "";
    this.#sink.load--;
    return true;
  }
}
