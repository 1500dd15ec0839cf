import { EventEmitter } from "node:events";
import { decodeFrame, type EngineMessage, encodeFrame, settlesWithin } from "@iii-ts/protocol";
import { OutgoingCalls } from "./calls/outgoing-calls.ts";
import type { TriggerRequest } from "./calls/request.ts";
import { Connection } from "./connection/connection.ts";
import type { Dial } from "./connection/link.ts";
import { Outbox } from "./connection/outbox.ts";
import { Drain } from "./drain.ts";
import { InvocationError } from "./errors.ts";
import { CONNECTION_LOST, fromEngine, SHUT_DOWN, triggerRefusal } from "./failures.ts";
import { Handlers } from "./handlers/handlers.ts";
import type { Settings } from "./options.ts";
import { Announcements } from "./registrations/announcements.ts";
import { ProvidedTriggers } from "./registrations/provided-triggers.ts";
import { Reporter } from "./reporter.ts";

export interface ConnectionEvents {
  /** Registrations and waiting calls have been sent, so a call made now comes after them. */
  connected: { isReconnect: boolean };
  /** The connection was lost, and the client is trying again. `shutdown()` does not fire it. */
  disconnected: { cause: string };
}

/** The client's side of the protocol, across all of its connections. */
export class ClientCore {
  readonly events = new EventEmitter().setMaxListeners(0);
  readonly reporter: Reporter;
  readonly connection: Connection;
  readonly outbox: Outbox;
  readonly calls: OutgoingCalls;
  readonly handlers: Handlers;
  readonly announcements: Announcements;
  readonly providedTriggers: ProvidedTriggers;
  /** The work that `asOneCall` is running. */
  readonly sequences = new Set<unknown>();
  readonly #introduction: string;
  readonly #shutdownTimeoutMs: number;
  /** Makes the engine drop the previous connection, which it may still believe in. */
  #reattach: string | undefined;
  #hasConnected = false;
  #drain: Drain | undefined;
  #stopped: Promise<void> | undefined;

  constructor(dial: Dial, introduction: string, settings: Settings) {
    const checkDrain = (): void => this.#drain?.check();
    this.#introduction = introduction;
    this.#shutdownTimeoutMs = settings.shutdownTimeoutMs;
    this.reporter = new Reporter(settings.onError);
    this.connection = new Connection(dial, settings.backoff, {
      opened: () => this.#opened(),
      received: (frame) => this.#received(frame),
      lost: (cause) => this.#lost(cause),
      missed: () => this.#drain?.attemptMissed(),
      report: this.reporter.report,
      isIdle: () => this.handlers.running === 0 && !this.calls.isAwaitingReply,
    });
    this.outbox = new Outbox(this.connection, settings.offlineBufferBytes);
    this.calls = new OutgoingCalls(this.connection, this.outbox, settings.invocationTimeoutMs, checkDrain);
    this.handlers = new Handlers(this.connection, checkDrain);
    this.announcements = new Announcements(this.connection, this.outbox);
    this.providedTriggers = new ProvidedTriggers(this.connection, this.reporter);
    this.connection.connect();
  }

  call(request: TriggerRequest): Promise<unknown> {
    return this.calls.make(request, this.#takesCalls() ? undefined : SHUT_DOWN);
  }

  /** Runs work of several calls that a drain treats as one: if it could start, its own calls go on until it ends. */
  async asOneCall<T>(work: (call: ClientCore["call"]) => Promise<T>): Promise<T> {
    if (!this.#takesCalls()) return work((request) => this.call(request));
    const own = (request: TriggerRequest): Promise<unknown> =>
      this.sequences.has(own) && this.connection.state !== "disconnected"
        ? this.calls.make(request, undefined)
        : this.call(request);
    this.sequences.add(own);
    try {
      return await work(own);
    } finally {
      this.sequences.delete(own);
      this.#drain?.check();
    }
  }

  shutdown(): Promise<void> {
    this.#drain ??= new Drain(this);
    this.#stopped ??= this.#drainThenClose(this.#drain);
    if (!this.handlers.isCallerAHandler()) return this.#stopped;
    return Promise.race([this.#drain.doneButForCaller(), this.#stopped]);
  }

  /** During a drain, calls are taken only while a handler, which may need them, is running. */
  #takesCalls(): boolean {
    return !this.#drain || (this.handlers.running > 0 && this.connection.state !== "disconnected");
  }

  #opened(): void {
    const isReconnect = this.#hasConnected;
    this.#hasConnected = true;
    if (this.#reattach) this.connection.send(this.#reattach);
    this.connection.send(this.#introduction);
    // Before the registrations, so that they attract no work, and again after the calls, to see them arrive.
    this.#drain?.request();
    this.announcements.replay();
    this.outbox.flush();
    this.#drain?.request();
    this.events.emit("connected", { isReconnect });
  }

  #received(text: string): void {
    const frame = decodeFrame(text);
    const message = frame.fields as unknown as EngineMessage;
    switch (message.type) {
      case "invocationresult":
        this.calls.acceptReply(frame);
        break;
      case "invokefunction":
        this.handlers.invoke(frame);
        break;
      case "cancelinvocation":
        this.handlers.abort(message.invocation_id, fromEngine(message.error));
        break;
      case "workerregistered": {
        const { worker_id: previous_worker_id, reattach_token } = message;
        this.#reattach = encodeFrame({ type: "reattach", previous_worker_id, reattach_token });
        break;
      }
      case "registertrigger":
        this.providedTriggers.bind(message);
        break;
      case "unregistertrigger":
        this.providedTriggers.unbind(message.id);
        break;
      case "triggerregistrationresult":
        if (message.error) this.reporter.reportOnce(triggerRefusal(message), message.id);
        break;
      case "error":
        this.reporter.reportOnce(fromEngine(message.error));
        break;
      case "pong":
        this.announcements.acceptPong();
        break;
      case "drained":
        this.#drain?.acceptAnswer();
        break;
    }
  }

  #lost(cause: string): void {
    this.calls.failSent(CONNECTION_LOST);
    this.handlers.abortAll(new InvocationError(CONNECTION_LOST));
    void this.providedTriggers.unbindAll();
    this.#drain?.connectionLost();
    this.events.emit("disconnected", { cause });
  }

  async #drainThenClose(drain: Drain): Promise<void> {
    const deadline = performance.now() + this.#shutdownTimeoutMs;
    if (this.connection.isOpen) drain.request();
    else if (this.outbox.isWorthWaitingFor) this.connection.connect();
    drain.check();
    await settlesWithin(drain.done, this.#shutdownTimeoutMs);

    const closed = this.connection.close(this.handlers.mayHaveCrashed);
    this.calls.failAll(SHUT_DOWN);
    this.handlers.abortAll(new InvocationError(SHUT_DOWN));
    const unsent = this.outbox.takeAll().filter((item) => item.isWorthWaitingFor).length;
    if (unsent > 0) {
      const message = `The engine was unreachable at shutdown. Void calls and trigger removals never sent: ${unsent}.`;
      this.reporter.report(new InvocationError({ code: SHUT_DOWN.code, reason: "NOT_APPLIED", message }));
    }
    await Promise.all([closed, settlesWithin(this.providedTriggers.unbindAll(), deadline - performance.now())]);
  }
}
