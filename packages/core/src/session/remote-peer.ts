import { randomUUID } from "node:crypto";
import { ChurnMap } from "../churn-map.ts";
import { Listeners } from "../engine/listeners.ts";
import type { Invocation, Peer, RunningCall, WorkerProfile } from "../engine/peer.ts";
import { EngineError, toErrorBody } from "../errors.ts";
import { MIB } from "../limits.ts";
import { abridge, encodeFrame, encodeInvocation } from "../protocol/frames.ts";
import type { EngineMessage } from "../protocol/messages.ts";
import { type Deferred, deferred, ignore } from "../timing/promises.ts";
import type { Transport } from "./transport.ts";

const CONGESTED_BYTES = 4 * MIB;
/** Reached only by a client that keeps sending and never reads. */
const ABANDONED_BYTES = 512 * MIB;

type PendingCall = Deferred<unknown> & Pick<Invocation, "onLostResult">;

/** The sending half of a connection, and the calls that its worker is running. */
export class RemotePeer implements Peer {
  readonly id: string = randomUUID();
  readonly connectedAt: number = Date.now();
  readonly transport: Transport;
  status: Peer["status"] = "live";
  isInDoubt = false;
  isBlocked = false;
  latestTurn: Peer["latestTurn"];
  profile: WorkerProfile | undefined;
  /** Why the engine ended the connection, if it did. */
  dropReason: string | undefined;
  readonly introduced: Deferred<void> = deferred();
  readonly #running = new ChurnMap<string, PendingCall>();
  readonly #invocationIdPrefix = this.id.slice(0, 24);
  readonly #gone = new Listeners();
  #invocationsMade = 0;
  #flushed: Deferred<void> | undefined;

  constructor(transport: Transport) {
    this.transport = transport;
  }

  get load(): number {
    return this.#running.size;
  }

  /** The calls behind `load`. No id is used twice, by any peer. */
  invocationIds(): string[] {
    return this.#running.keys();
  }

  get isClosed(): boolean {
    return this.status === "left" || this.status === "lost";
  }

  congestion(): Promise<void> | undefined {
    if (this.isClosed || this.transport.unsentBytes < CONGESTED_BYTES) return undefined;
    this.#flushed ??= deferred();
    return this.#flushed.promise;
  }

  flushed(): void {
    this.#flushed?.resolve();
    this.#flushed = undefined;
  }

  sendFrame(frame: string): void {
    if (this.isClosed) return;
    if (this.transport.unsentBytes > ABANDONED_BYTES) this.disconnect(`It left over ${ABANDONED_BYTES} bytes unread.`);
    else this.transport.send(frame);
  }

  send(message: EngineMessage): void {
    this.sendFrame(encodeFrame(message));
  }

  invoke({ functionId, payload, context: { trace, metadata }, onLostResult }: Invocation): RunningCall {
    // Shaped like a UUID, because iii's clients in other languages parse it as one.
    const id = this.#invocationIdPrefix + (this.#invocationsMade++).toString(16).padStart(12, "0");
    let frame: string;
    try {
      const { traceparent, baggage } = trace;
      frame = encodeInvocation({
        invocation_id: id,
        function_id: functionId,
        data: payload,
        metadata,
        traceparent,
        baggage,
      });
    } catch (error) {
      return { result: Promise.reject(error), cancel: ignore };
    }
    const call: PendingCall = deferred();
    call.onLostResult = onLostResult;
    this.#running.set(id, call);
    this.sendFrame(frame);
    return { result: call.promise, cancel: (reason) => this.#cancel(id, reason) };
  }

  /** An unknown id is a late answer, or one meant for an earlier connection. */
  takeCall(invocationId: string): PendingCall | undefined {
    return this.#running.take(invocationId);
  }

  onGone(listener: () => void): () => void {
    if (!this.isClosed) return this.#gone.add(listener);
    listener();
    return ignore;
  }

  probe(): void {
    if (this.isInDoubt) return;
    this.isInDoubt = true;
    this.transport.ping();
  }

  disconnect(reason?: string): void {
    this.dropReason ??= reason;
    this.transport.terminate();
  }

  close(status: "left" | "lost"): void {
    this.status = status;
    const stopped = new EngineError(
      "invocation_stopped",
      "The worker disconnected during the call, which may have had effects.",
      { reason: "OUTCOME_UNKNOWN" },
    );
    for (const id of this.#running.keys()) this.takeCall(id)?.reject(stopped);
    this.flushed();
    this.#gone.emit();
  }

  #cancel(invocationId: string, reason: EngineError): void {
    const call = this.takeCall(invocationId);
    if (!call) return;
    call.reject(reason);
    this.send({ type: "cancelinvocation", invocation_id: invocationId, error: abridge(toErrorBody(reason)) });
  }
}
