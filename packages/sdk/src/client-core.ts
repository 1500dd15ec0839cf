import { EventEmitter } from "node:events";
import {
  type DecodedFrame,
  decodeFrame,
  type EngineMessage,
  type ErrorBody,
  encodeFrame,
  settlesWithin,
} from "@iii-ts/protocol";
import { OutgoingCalls } from "./calls/outgoing-calls.ts";
import type { TriggerRequest } from "./calls/request.ts";
import { channelHost, withEnds } from "./channels/channels.ts";
import type { ChannelHost } from "./channels/socket.ts";
import type { Connection } from "./connection/connection.ts";
import { Connections } from "./connection/connections.ts";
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
  /** Registrations have been sent. A call made now comes after them, and after the calls that waited. */
  connected: { isReconnect: boolean };
  /** The connection was lost, or the client has left an engine that is shutting down. `shutdown()` does not fire it. */
  disconnected: { cause: string };
}

/** The client's side of the protocol, across all of its connections. */
export class ClientCore {
  readonly events = new EventEmitter().setMaxListeners(0);
  readonly reporter: Reporter;
  readonly connections: Connections;
  readonly outbox: Outbox;
  readonly calls: OutgoingCalls;
  readonly handlers: Handlers;
  readonly announcements: Announcements;
  readonly providedTriggers: ProvidedTriggers;
  /** The work that `asOneCall` is running. */
  readonly sequences = new Set<unknown>();
  readonly #introduction: string;
  readonly #shutdownTimeoutMs: number;
  /** Tells the engine that this client is returning, and to drop the previous connection if it still believes in that. */
  #reattach: string | undefined;
  #hasConnected = false;
  #drain: Drain | undefined;
  #stopped: Promise<void> | undefined;

  constructor(dials: readonly Dial[], introduction: string, settings: Settings) {
    const checkDrain = (): void => this.#drain?.check();
    this.#introduction = introduction;
    this.#shutdownTimeoutMs = settings.shutdownTimeoutMs;
    this.reporter = new Reporter(settings.onError);
    this.connections = new Connections(dials, settings.backoff, {
      opened: (connection, replaced) => this.#opened(connection, replaced),
      received: (connection, frame) => this.#received(connection, frame),
      lost: (connection, cause) => this.#lost(connection, cause),
      missed: () => this.#missed(),
      report: this.reporter.report,
      isIdle: () => this.handlers.running === 0 && !this.calls.isAwaitingReply,
    });
    this.outbox = new Outbox(this.connections, settings.offlineBufferBytes);
    this.calls = new OutgoingCalls(this.outbox, settings.invocationTimeoutMs, checkDrain);
    this.handlers = new Handlers(checkDrain);
    this.announcements = new Announcements(this.connections, this.outbox, this.reporter);
    this.providedTriggers = new ProvidedTriggers(this.reporter);
    this.connections.connect();
  }

  get isDraining(): boolean {
    return this.#drain !== undefined;
  }

  call(request: TriggerRequest): Promise<unknown> {
    return this.calls.make(request, this.#takesCalls() ? undefined : SHUT_DOWN);
  }

  /** Runs work of several calls that a drain treats as one: if it could start, its own calls go on until it ends. */
  async asOneCall<T>(work: (call: ClientCore["call"]) => Promise<T>): Promise<T> {
    if (!this.#takesCalls()) return work((request) => this.call(request));
    const own = (request: TriggerRequest): Promise<unknown> =>
      this.sequences.has(own) && this.connections.state !== "disconnected"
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

  /** Any engine reaches any channel, but the one that sent it is the shortest way. */
  channelHost(sender?: Connection): ChannelHost {
    return channelHost(() => (sender?.isOpen ? sender : this.connections.current), this.reporter.report);
  }

  shutdown(): Promise<void> {
    this.#drain ??= new Drain(this);
    this.#stopped ??= this.#drainThenClose(this.#drain);
    if (!this.handlers.isCallerAHandler()) return this.#stopped;
    return Promise.race([this.#drain.doneButForCaller(), this.#stopped]);
  }

  /** During a drain, calls are taken only while a handler, which may need them, is running. */
  #takesCalls(): boolean {
    return !this.#drain || (this.handlers.running > 0 && this.connections.state !== "disconnected");
  }

  #opened(connection: Connection, replaced: Connection | undefined): void {
    const isReconnect = this.#hasConnected;
    this.#hasConnected = true;
    if (this.#reattach) connection.send(this.#reattach);
    connection.send(this.#introduction);
    // Before the registrations, so that they attract no work.
    this.#drain?.request();
    this.handlers.jobs.opened(connection);
    this.announcements.replay(connection);
    this.#flush();
    if (replaced)
      this.events.emit("disconnected", { cause: "The engine is shutting down, and another has taken over." });
    this.events.emit("connected", { isReconnect });
  }

  /** A client that had to wait for its first engine may be there before the workers, like one that returns. */
  #missed(): void {
    this.#reattach ??= encodeFrame({ type: "reattach", previous_worker_id: "" });
    this.#drain?.attemptMissed();
  }

  /** A drain asks again after the calls, to see them arrive. */
  #flush(): void {
    if (this.outbox.flush()) this.#drain?.request();
  }

  #received(connection: Connection, text: string): void {
    const frame = decodeFrame(text);
    const message = frame.fields as unknown as EngineMessage;
    switch (message.type) {
      case "invocationresult":
        this.#acceptReply(connection, frame);
        break;
      case "invokefunction":
        if (text.includes('"access_key"'))
          frame.fields.data = withEnds(frame.fields.data, this.channelHost(connection));
        this.#invoke(connection, frame);
        break;
      case "cancelinvocation":
        this.handlers.abort(connection, message.invocation_id, fromEngine(message.error));
        break;
      case "workerregistered": {
        const { worker_id: previous_worker_id, reattach_token } = message;
        this.#reattach = encodeFrame({ type: "reattach", previous_worker_id, reattach_token });
        if (!message.takes_up_jobs) this.handlers.jobs.refuseAll(connection);
        break;
      }
      case "registertrigger":
        this.providedTriggers.bind(connection, message);
        break;
      case "unregistertrigger":
        this.providedTriggers.unbind(message.id, connection);
        break;
      case "triggerregistrationresult":
        if (message.error) this.reporter.reportOnce(triggerRefusal(message), message.id);
        break;
      case "error":
        this.reporter.reportOnce(fromEngine(message.error));
        break;
      case "takenup":
        this.handlers.jobs.acceptAnswer(connection, message);
        break;
      case "confirmed":
        this.handlers.jobs.acceptConfirmation(connection);
        break;
      case "pong":
        this.announcements.acceptPong(connection);
        break;
      case "drained":
        this.#drain?.acceptAnswer(connection);
        break;
      case "moveon":
        this.connections.moveOn(connection);
        break;
      case "closing":
        connection.fence();
        break;
      case "fenced":
        this.#fenced(connection);
        break;
    }
  }

  #invoke(connection: Connection, frame: DecodedFrame): void {
    // A draining engine takes calls again while a handler runs, and those that waited go before the handler's.
    if (connection.stage === "draining" && connection.runs === 0) this.outbox.flush(true);
    this.handlers.invoke(connection, frame);
  }

  #acceptReply(connection: Connection, frame: DecodedFrame): void {
    const error = frame.fields.error as Partial<ErrorBody> | null | undefined;
    const isRefused = error?.code === "SHUTTING_DOWN" && error.reason === "NOT_APPLIED";
    // An engine without the handover announces nothing, and answers no fence. Its replies have to stand for both.
    if (isRefused && !connection.hasHandover) {
      this.connections.moveOn(connection);
      connection.fence();
    }
    if (isRefused && connection.stage !== "serving") this.calls.sendAgain(frame.fields.invocation_id);
    else this.calls.acceptReply(frame);
    if (connection.stage === "fencing" && !connection.hasHandover && !this.calls.isAwaitingReplyOn(connection)) {
      this.#fenced(connection);
    }
  }

  #fenced(connection: Connection): void {
    connection.stage = "fenced";
    this.#flush();
  }

  #lost(connection: Connection, cause: string): void {
    this.handlers.jobs.lost(connection, this.calls.isAwaitingReplyOn(connection));
    this.calls.failSentOn(connection, CONNECTION_LOST);
    this.handlers.abortAll(new InvocationError(CONNECTION_LOST), connection);
    void this.providedTriggers.unbindAll(connection);
    this.#drain?.connectionLost(connection);
    if (connection.stage === "fencing") this.#fenced(connection);
    if (!connection.isReplaced) this.events.emit("disconnected", { cause });
  }

  async #drainThenClose(drain: Drain): Promise<void> {
    const deadline = performance.now() + this.#shutdownTimeoutMs;
    this.outbox.isUrgent = true;
    if (this.connections.current?.stage === "draining") this.outbox.flush();
    drain.request();
    if (this.outbox.isWorthWaitingFor) this.connections.connect();
    drain.check();
    await settlesWithin(drain.done, this.#shutdownTimeoutMs);

    const closed = this.connections.close(this.handlers.mayHaveCrashed);
    this.handlers.jobs.stop();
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
