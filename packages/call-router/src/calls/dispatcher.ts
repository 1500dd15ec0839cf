import type { Engine } from "@iii-ts/core";
import { rawJson, turnedAway } from "@iii-ts/core/protocol";
import { functionNotFound, invokeOn, type Peer } from "@iii-ts/core/worker";
import type { CallSink, OutgoingCall } from "./outgoing-call.ts";
import { decodeRecord } from "./records.ts";
import type { RemoteEngine, RemoteEngineOwner } from "./remote-engine.ts";
import { type Waiting, WaitingLine } from "./waiting-line.ts";

/** How long a call waits for an engine that does not answer, or for a better one than one that is shutting down. */
const PATIENCE_MS = 1000;

function isLessBusy(candidate: RemoteEngine, best: RemoteEngine): boolean {
  return (candidate.load - best.load || candidate.lastUsed - best.lastUsed) < 0;
}

/** Decides where each outgoing call goes, or that it waits, or that its function is absent. */
export class Dispatcher implements CallSink, RemoteEngineOwner {
  load = 0;
  readonly engines: Set<RemoteEngine> = new Set();
  readonly line: WaitingLine = new WaitingLine((waiting) => this.#tryToSend(waiting));
  readonly #engine: Engine;
  #lastNumber = 0;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Whether an engine that is not shutting down has the function. */
  reaches(functionId: string): boolean {
    for (const { functions, isDraining } of this.engines) if (!isDraining && functions.has(functionId)) return true;
    return false;
  }

  nextId(): number {
    return ++this.#lastNumber;
  }

  route(call: OutgoingCall): void {
    this.line.offer({ call });
  }

  onChange(): void {
    this.line.reviewSoon();
  }

  onMoving(functionIds: Iterable<string>): void {
    // A worker that is on another engine already has finished its move.
    const hasMoved = (id: string): boolean => this.reaches(id) || this.#engine.functions.available.has(id);
    this.#engine.expectedWorkers.expect([...functionIds].filter((id) => !hasMoved(id)));
  }

  onReturned(call: OutgoingCall, wasUnreachable: boolean): void {
    this.line.putBack({ call, wasUnreachable });
  }

  #tryToSend(waiting: Waiting): boolean {
    const { call } = waiting;
    const { functionId } = call.invocation;
    if (this.#engine.lifecycle.phase === "stopped") {
      call.reject(turnedAway("SHUTTING_DOWN", "The engine shut down, and the call was not applied. Send it again."));
      return true;
    }
    const ahead = this.line.functionsAheadOf(call);
    const worker = this.#engine.functions.choose(functionId);
    const target = worker ? undefined : this.#choose(waiting);
    if (target === "wait") return false;
    if (!worker && !target) return this.#failIfAbsent(waiting);
    // Calls that could meet at one worker keep their order. Others need not wait for a function that is away.
    if (ahead && [...ahead].some((id) => id === functionId || target?.functions.has(id))) return false;
    if (worker) this.#runHere(call, worker);
    else target?.send(call);
    return true;
  }

  /**
   * Calls go only to an engine that was heard just now, so that few are in doubt when one dies. One that is shutting
   * down gets them late, so that it falls idle.
   */
  #choose(waiting: Waiting): RemoteEngine | "wait" | undefined {
    const { functionId } = waiting.call.invocation;
    let best: RemoteEngine | undefined;
    let draining: RemoteEngine | undefined;
    let isOffered = false;
    for (const remote of this.engines) {
      const { link } = remote;
      if (remote.mayReturn(functionId) && link.silentMs < PATIENCE_MS) return "wait";
      if (!remote.functions.has(functionId)) continue;
      isOffered = true;
      if (!link.isFresh) {
        link.probe();
        waiting.wasUnreachable ||= link.silentMs >= PATIENCE_MS;
      } else if (remote.congestedFunctions.has(functionId)) continue;
      else if (!remote.isDraining) best = !best || isLessBusy(remote, best) ? remote : best;
      else if (performance.now() > (waiting.since ?? Infinity) + PATIENCE_MS) draining = remote;
    }
    return best ?? draining ?? (isOffered ? "wait" : undefined);
  }

  /** A worker may have registered the function a moment ago, so the other engines are asked first. */
  #failIfAbsent(waiting: Waiting): boolean {
    const { call, wasUnreachable } = waiting;
    const { functionId, context } = call.invocation;
    if (this.#engine.expectedWorkers.waitMs(functionId, context.caller) > 0) return false;
    const answering = [...this.engines].filter(({ link }) => link.silentMs < PATIENCE_MS);
    if (!waiting.sync) {
      waiting.sync = { number: this.nextId(), at: performance.now() };
      for (const remote of answering) remote.sync(waiting.sync.number);
    }
    const { number, at } = waiting.sync;
    if (performance.now() < at + PATIENCE_MS && answering.some((remote) => remote.owesSync(number))) return false;
    const unreachable = `The engine that had the function ${JSON.stringify(functionId)} stopped answering, and the call was not sent. Start its worker on another engine.`;
    const isAnyMissing = [...this.engines].some((remote) => !remote.link.isFresh);
    const where = isAnyMissing ? "the engines that answer this one" : "any engine";
    call.reject(
      wasUnreachable
        ? turnedAway("function_not_found", unreachable)
        : functionNotFound(this.#engine, functionId, where),
    );
    return true;
  }

  #runHere(call: OutgoingCall, worker: Peer): void {
    const [, [payload]] = decodeRecord(call.record);
    const { result, cancel } = invokeOn(worker, {
      ...call.invocation,
      payload: payload ? rawJson(payload) : undefined,
    });
    call.record = "";
    call.place = { congestion: () => worker.congestion(), cancel: (_, reason) => cancel(reason) };
    result.then(
      (value) => call.resolve(value),
      (error: unknown) => call.reject(error, worker.status),
    );
  }
}
