import { type Engine, EngineError, type TraceContext } from "@iii-ts/core";
import { ignore, toValue } from "@iii-ts/core/protocol";
import { functionNotFound, invokeOn, type Peer, peerElsewhere, type RunningCall } from "@iii-ts/core/worker";
import type { Slots } from "./slots.ts";

/** One step of a request, such as the call of a middleware. It waits for its slots, and has the timeout for both. */
export class Step {
  readonly trace: TraceContext;
  functionId: string | undefined;
  executor: Peer | undefined;
  isOver = false;
  hasTimedOut = false;
  /** These end the step, which frees its slots. Its call may go on, as that of a handler which streams does. */
  resolve: (outcome: unknown) => void = ignore;
  reject: (error: unknown) => void = ignore;
  readonly #engine: Engine;
  #running: RunningCall | undefined;
  #cancelWait: () => void = ignore;

  constructor(engine: Engine, trace: TraceContext) {
    this.#engine = engine;
    this.trace = trace;
  }

  run(slots: Slots, weight: number, timeoutMs: number, work: (step: Step) => Promise<void>): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const ending = (settle: (outcome: unknown) => void) => (outcome: unknown) => {
        if (this.isOver) return;
        this.isOver = true;
        settle(outcome);
        cancelTimeout();
        this.#cancelWait();
        giveBack();
      };
      this.resolve = ending(resolve);
      this.reject = ending(reject);
      const cancelTimeout = this.#engine.clock.after(timeoutMs, () => this.#timeOut(timeoutMs));
      const giveBack = slots.take(weight, () => void work(this).catch(this.reject));
    });
  }

  /** Runs `callback` later, unless the step is over by then. */
  after(ms: number, callback: () => void): void {
    this.#cancelWait = this.#engine.clock.after(ms, callback);
  }

  /** Waits while the function's worker is behind with reading. */
  async call(functionId: string, payload: unknown, metadata?: unknown): Promise<unknown> {
    const { local, tracer } = this.#engine;
    this.functionId = functionId;
    let executor = this.#executorOf(functionId);
    for (let behind = executor.congestion(); behind && !this.isOver; behind = executor.congestion()) {
      await behind;
      executor = this.#executorOf(functionId);
    }
    if (this.isOver) return undefined;
    this.executor = executor;
    const span = tracer?.startCall(this.trace, functionId);
    const context = local.context(span?.trace ?? this.trace, metadata);
    this.#running = invokeOn(executor, { functionId, payload, context });
    span?.endWith(this.#running.result);
    return toValue(await this.#running.result);
  }

  /** Fires the signal of a handler that is still running. */
  cancel(reason: EngineError): void {
    this.#running?.cancel(reason);
  }

  #executorOf(functionId: string): Peer {
    const engine = this.#engine;
    const executor = engine.functions.choose(functionId) ?? peerElsewhere(engine, functionId, engine.local);
    if (executor) return executor;
    throw functionNotFound(engine, functionId);
  }

  #timeOut(timeoutMs: number): void {
    const error = new EngineError("TIMEOUT", `There was no answer within default_timeout, which is ${timeoutMs} ms.`);
    this.hasTimedOut = true;
    this.reject(error);
    this.cancel(error);
  }
}
