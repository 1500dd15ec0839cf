import { encodeFrame, type WorkerMessage } from "@iii-ts/protocol";
import type { Connection } from "../connection/connection.ts";
import type { Connections } from "../connection/connections.ts";
import type { Outbox } from "../connection/outbox.ts";
import { InvocationError } from "../errors.ts";
import { SHUT_DOWN, unsendable } from "../failures.ts";
import type { Reporter } from "../reporter.ts";
import { checkSendable } from "../sendable.ts";
import type { FunctionRef, Trigger } from "./types.ts";

type Registration = Extract<WorkerMessage, { type: `register${string}`; id: string }>;

const PING = encodeFrame({ type: "ping" });

function encode(registration: Registration): string {
  try {
    checkSendable(registration);
    return encodeFrame(registration);
  } catch (error) {
    throw new InvocationError(unsendable(error));
  }
}

/** Unregisters a trigger and then its function, so that no event finds the function missing. */
export function together(trigger: Trigger, added: FunctionRef): Trigger {
  return {
    unregister() {
      trigger.unregister();
      added.unregister();
    },
  };
}

/**
 * What the engine has been told. A new connection is brought to that point first, and the changes made offline
 * follow from the outbox, each in its place among the calls.
 */
export class Announcements {
  readonly #connections: Connections;
  readonly #outbox: Outbox;
  readonly #reporter: Reporter;
  readonly #sent = new Set<{ frame: string }>();
  /** A durable trigger goes on collecting if its removal is lost, so that is repeated until a pong confirms it. */
  readonly #unconfirmedRemovals: { frame: string; forget(): void }[] = [];

  constructor(connections: Connections, outbox: Outbox, reporter: Reporter) {
    this.#connections = connections;
    this.#reporter = reporter;
    this.#outbox = outbox;
  }

  /** Returns the function that takes it back, to be called once. */
  add(registration: Registration): () => void {
    if (this.#connections.state === "disconnected") throw new InvocationError(SHUT_DOWN);
    const entry = { frame: encode(registration) };
    const remember = (connection: Connection): void => {
      this.#sent.add(entry);
      connection.outlastBlocking(this.#reporter.report);
    };
    this.#outbox.post({ ...entry, isWorthWaitingFor: false, sent: remember });

    const frame = encodeFrame({ type: `un${registration.type}`, id: registration.id });
    const forget = (): void => void this.#sent.delete(entry);
    const awaitConfirmation = (connection: Connection): void => {
      this.#unconfirmedRemovals.push({ frame, forget });
      connection.send(PING);
    };
    const isTrigger = registration.type === "registertrigger";
    return () =>
      this.#outbox.post({ frame, isWorthWaitingFor: isTrigger, sent: isTrigger ? awaitConfirmation : forget });
  }

  /** A newer connection has repeated the removals, so only its pongs count. */
  acceptPong(connection: Connection): void {
    if (connection === this.#connections.current) this.#unconfirmedRemovals.shift()?.forget();
  }

  replay(connection: Connection): void {
    if (this.#sent.size > 0) connection.outlastBlocking(this.#reporter.report);
    for (const { frame } of this.#sent) connection.send(frame);
    for (const { frame } of this.#unconfirmedRemovals) {
      connection.send(frame);
      connection.send(PING);
    }
  }
}
