import { randomUUID } from "node:crypto";
import type { Engine, JsonObject } from "@iii-ts/core";
import { abridge, decodeWorkerFrame, fromErrorBody, messageOf, toErrorBody } from "@iii-ts/core/protocol";
import { CallOrder, warningsOf } from "@iii-ts/core/worker";
import { Handover } from "./handover.ts";
import { IncomingCalls, invocationIdOf } from "./incoming-calls.ts";
import { Intake } from "./intake.ts";
import { confirmResults, leaveJob, takeUpJob } from "./job-offers.ts";
import { Registrations } from "./registrations.ts";
import { RemotePeer } from "./remote-peer.ts";
import { trafficOf } from "./traffic.ts";
import type { Transport } from "./transport.ts";

/** One worker's connection, speaking iii's protocol. No frame makes a method throw, or closes the connection. */
export class Session {
  readonly peer: RemotePeer;
  /** For a client that asked for one. */
  readonly handover: Handover | undefined;
  readonly #engine: Engine;
  readonly #intake: Intake;
  readonly #calls: IncomingCalls;
  readonly #registrations: Registrations;
  readonly #reattachToken = randomUUID();

  constructor(engine: Engine, transport: Transport) {
    this.#engine = engine;
    const traffic = trafficOf(engine);
    this.peer = new RemotePeer(transport, traffic.unsent);
    this.#intake = new Intake(this.peer, traffic);
    const order = new CallOrder();
    this.#calls = new IncomingCalls(engine, this.peer, this.#intake, order);
    this.#registrations = new Registrations(engine, this.peer, order);
    this.handover = transport.wantsHandover ? new Handover(this.peer, this.#intake, this.#calls) : undefined;
    engine.sessions.set(this.peer.id, this);
    this.peer.send({
      type: "workerregistered",
      worker_id: this.peer.id,
      reattach_token: this.#reattachToken,
      takes_up_jobs: true,
    });
    engine.workerEvents.emit("worker_connected", this.peer.id);
  }

  get isBusy(): boolean {
    return (
      this.peer.load > 0 || this.#intake.hasBacklog || this.#calls.isAnswering || this.handover?.isAwaited === true
    );
  }

  /** For a transport that has a message as bytes: calls `decode`, in order, once the engine has room for it. */
  admit(bytes: number, decode: () => void): void {
    // The calls of an overflowing connection are refused, and so take no room.
    this.#intake.largeMessages.pass(this.#intake.isOverflowing ? 0 : bytes, decode);
  }

  receive(frame: string): void {
    if (this.peer.isClosed) return;
    this.heard();
    const { fields, problem } = decodeWorkerFrame(frame);
    if (fields.type === "invocationresult") this.#acceptResult(fields, problem);
    else if (fields.type === "invokefunction") {
      if (problem) this.#calls.fail(fields, problem);
      else this.#calls.receive(fields, frame.length);
    } else if (problem) this.#refuse(problem);
    else if (fields.type === "ping") this.peer.send({ type: "pong" });
    // The result that may follow a take-up does not wait its turn either.
    else if (fields.type === "takeup") this.#control(fields);
    else this.#intake.offer(frame.length, () => this.#control(fields));
  }

  /** The transport saw a sign of life, such as a pong. */
  heard(): void {
    this.peer.isInDoubt = false;
  }

  /** The transport has learnt that the worker's event loop is blocked, or that it turns again. */
  blocked(isBlocked: boolean): void {
    const { peer } = this;
    peer.isBlocked = isBlocked;
    peer.isStuck = false;
    this.#engine.functions.changed();
    if (!isBlocked) return;
    const fields = { worker: peer.profile?.name, worker_id: peer.id, running_calls: peer.load };
    warningsOf(this.#engine.log)(fields, "A worker's event loop is blocked, and it gets no jobs meanwhile");
  }

  /** The block has lasted longer than the worker itself allows. */
  stuck(): void {
    if (this.peer.isStuck) return;
    this.peer.isStuck = true;
    this.#engine.functions.changed();
  }

  /** The transport has no unsent bytes left. */
  flushed(): void {
    this.peer.flushed();
  }

  /**
   * `isClean` means that the worker chose to go, which is not held against the jobs that it leaves.
   * `reason` is given when the engine dropped it.
   */
  closed(isClean: boolean, reason: string | undefined = this.peer.dropReason): void {
    const { peer } = this;
    const { functions, triggers, sessions, workerEvents, lifecycle } = this.#engine;
    if (peer.isClosed) return;
    this.#intake.largeMessages.flush();
    const isLost = !isClean && lifecycle.phase !== "stopped";
    if (isLost) this.#logLoss(reason);
    peer.close(isLost ? "lost" : "left");
    functions.removeAll(peer);
    // Void calls that arrived before the close still apply, under the triggers they were sent under.
    this.#intake.offer(0, () => {
      triggers.removeAll(peer);
      sessions.delete(peer.id);
      workerEvents.emit("worker_disconnected", peer.id);
    });
  }

  #logLoss(reason: string | undefined): void {
    const { peer } = this;
    const { functions, log } = this.#engine;
    // A script that only makes calls often exits without closing, and leaves nothing undone.
    if (!reason && peer.load === 0 && !functions.all().some(({ replicas }) => replicas.includes(peer))) return;
    const fields = { worker: peer.profile?.name, worker_id: peer.id, running_calls: peer.load };
    warningsOf(log)(
      { ...fields, reason: reason ?? "Its connection ended without a goodbye, as when a process is killed." },
      "A worker was lost",
    );
  }

  #acceptResult(fields: JsonObject, problem: unknown): void {
    const call = this.peer.takeCall(invocationIdOf(fields) ?? "");
    const error = problem ?? (fields.error ? fromErrorBody(fields.error) : undefined);
    const hasReturned = !fields.error || fields.returned === true;
    if (!error) call?.resolve(fields.result);
    else if (hasReturned && call?.onLostResult) call.resolve(call.onLostResult(error));
    else call?.reject(error);
  }

  #control(frame: JsonObject): void {
    try {
      if (frame.type === "reattach") this.#replace(frame);
      else if (frame.type === "drain") this.#drain();
      else if (frame.type === "moving") this.handover?.acceptMoving();
      else if (frame.type === "fence") void this.handover?.acceptFence();
      else if (frame.type === "takeup") takeUpJob(this.#engine, this.peer, frame);
      else if (frame.type === "leavejob") leaveJob(this.peer, frame);
      else if (frame.type === "confirm") void confirmResults(this.#engine, this.peer);
      else if (frame.type !== "registerservice" && frame.type !== "pong") this.#registrations.apply(frame);
    } catch (error) {
      this.#refuse(error);
    }
  }

  #replace({ previous_worker_id: previousId, reattach_token: token }: JsonObject): void {
    this.#engine.expectedWorkers.callerReturned(this.peer);
    const previous =
      typeof previousId === "string" ? (this.#engine.sessions.get(previousId) as Session | undefined) : undefined;
    if (!previous || previous === this || previous.#reattachToken !== token) return;
    previous.closed(false, "It reconnected, and left this connection behind.");
    previous.peer.disconnect();
  }

  #drain(): void {
    if (this.peer.status === "live") this.peer.status = "draining";
    this.#engine.functions.changed();
    this.peer.send({ type: "drained" });
  }

  #refuse(problem: unknown): void {
    const { id, profile } = this.peer;
    this.#engine.log.warn({ worker: profile?.name ?? id, error: messageOf(problem) }, "A message was refused");
    this.peer.send({ type: "error", error: abridge(toErrorBody(problem)) });
  }
}
