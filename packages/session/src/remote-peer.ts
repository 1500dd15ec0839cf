import { randomUUID } from "node:crypto";
import { EngineError } from "@iii-ts/core";
import {
  abridge,
  ChurnMap,
  type Deferred,
  deferred,
  type EngineMessage,
  encodeFrame,
  encodeInvocation,
  ignore,
  MIB,
  toErrorBody,
} from "@iii-ts/core/protocol";
import { type Invocation, Listeners, type Peer, type RunningCall, type WorkerProfile } from "@iii-ts/core/worker";
import type { SharedTotal } from "./traffic.ts";
import type { Transport } from "./transport.ts";

const CONGESTED_BYTES = 4 * MIB;
/** Below this, a socket may never report that it has drained. */
const NOTABLE_BYTES = 128 * 1024;
const FAR_BEHIND_BYTES = 128 * MIB;
/** How many times its limit the engine's total of unsent bytes has to be before replies are dropped. */
const FAR_BEHIND_MULTIPLE = 4;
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
  isStuck = false;
  keepsJobs = false;
  latestTurn: Peer["latestTurn"];
  profile: WorkerProfile | undefined;
  /** Why the engine ended the connection, if it did. */
  dropReason: string | undefined;
  readonly introduced: Deferred<void> = deferred();
  readonly #running = new ChurnMap<string, PendingCall>();
  readonly #invocationIdPrefix = this.id.slice(0, 24);
  readonly #gone = new Listeners();
  readonly #allUnsent: SharedTotal;
  #countedBytes = 0;
  #invocationsMade = 0;
  #flushed: Deferred<void> | undefined;

  constructor(transport: Transport, allUnsent: SharedTotal) {
    this.#allUnsent = allUnsent;
    this.transport = transport;
  }

  get load(): number {
    return this.#running.size;
  }

  /** The calls behind `load`. No id is used for two calls, by any peer. */
  invocationIds(): string[] {
    return this.#running.keys();
  }

  get isClosed(): boolean {
    return this.status === "left" || this.status === "lost";
  }

  /** Whether it has left so much unread that large replies are not worth keeping for it. */
  get isFarBehind(): boolean {
    const bytes = this.#countUnsent();
    return bytes > FAR_BEHIND_BYTES || this.#allUnsent.isOverPart(bytes, FAR_BEHIND_MULTIPLE);
  }

  congestion(): Promise<void> | undefined {
    const bytes = this.#countUnsent();
    if (bytes < CONGESTED_BYTES && !this.#allUnsent.isOverPart(bytes)) return undefined;
    this.#flushed ??= deferred();
    return this.#flushed.promise;
  }

  flushed(): void {
    this.#countUnsent();
    this.#flushed?.resolve();
    this.#flushed = undefined;
  }

  sendFrame(frame: string): void {
    if (this.isClosed) return;
    if (this.#countedBytes > ABANDONED_BYTES) this.disconnect(`It left over ${ABANDONED_BYTES} bytes unread.`);
    else this.transport.send(frame);
    this.#countUnsent();
  }

  send(message: EngineMessage): void {
    this.sendFrame(encodeFrame(message));
  }

  invoke({ functionId, payload, context: { trace, metadata }, onLostResult, ticket }: Invocation): RunningCall {
    // Shaped like a UUID, because iii's clients in other languages parse it as one.
    const id = this.#invocationIdPrefix + (this.#invocationsMade++).toString(16).padStart(12, "0");
    let frame: string;
    try {
      frame = encodeInvocation({ invocation_id: id, function_id: functionId, data: payload, metadata, ticket }, trace);
    } catch (error) {
      return { result: Promise.reject(error), cancel: ignore };
    }
    const call = this.#await(id, onLostResult);
    this.sendFrame(frame);
    return call;
  }

  /** For a job that its worker brings from an earlier connection, under the id that it had there. */
  expect(id: string, onLostResult: Invocation["onLostResult"]): RunningCall {
    if (id.startsWith(this.#invocationIdPrefix) || this.#running.get(id))
      throw new EngineError("deserialization_error", "invocation_id: This connection has a call with that id already.");
    return this.#await(id, onLostResult);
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

  /** Brings the engine's total up to date, and gives this connection's part of it. */
  #countUnsent(): number {
    const { unsentBytes } = this.transport;
    const bytes = unsentBytes < NOTABLE_BYTES || this.isClosed ? 0 : unsentBytes;
    this.#allUnsent.move(this.#countedBytes, bytes);
    this.#countedBytes = bytes;
    return bytes;
  }

  #await(id: string, onLostResult: Invocation["onLostResult"]): RunningCall {
    const call: PendingCall = deferred();
    call.onLostResult = onLostResult;
    this.#running.set(id, call);
    return { result: call.promise, cancel: (reason) => this.#cancel(id, reason) };
  }

  #cancel(invocationId: string, reason: EngineError): void {
    const call = this.takeCall(invocationId);
    if (!call) return;
    call.reject(reason);
    this.send({ type: "cancelinvocation", invocation_id: invocationId, error: abridge(toErrorBody(reason)) });
  }
}
