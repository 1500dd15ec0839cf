import { encodeFrame, type WorkerMessage } from "@iii-ts/protocol";
import type { Connection } from "../connection/connection.ts";
import type { Outbox } from "../connection/outbox.ts";
import { InvocationError } from "../errors.ts";
import { SHUT_DOWN, unsendable } from "../failures.ts";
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
  readonly #connection: Connection;
  readonly #outbox: Outbox;
  readonly #sent = new Set<{ frame: string }>();
  /** A durable trigger goes on collecting if its removal is lost, so that is repeated until a pong confirms it. */
  readonly #unconfirmedRemovals: { frame: string; forget(): void }[] = [];

  constructor(connection: Connection, outbox: Outbox) {
    this.#connection = connection;
    this.#outbox = outbox;
  }

  /** Returns the function that takes it back, to be called once. */
  add(registration: Registration): () => void {
    if (this.#connection.state === "disconnected") throw new InvocationError(SHUT_DOWN);
    const entry = { frame: encode(registration) };
    this.#outbox.post({ ...entry, isWorthWaitingFor: false, sent: () => this.#remember(entry) });

    const frame = encodeFrame({ type: `un${registration.type}`, id: registration.id });
    const forget = (): void => void this.#sent.delete(entry);
    const awaitConfirmation = (): void => {
      this.#unconfirmedRemovals.push({ frame, forget });
      this.#connection.send(PING);
    };
    const isTrigger = registration.type === "registertrigger";
    return () =>
      this.#outbox.post({ frame, isWorthWaitingFor: isTrigger, sent: isTrigger ? awaitConfirmation : forget });
  }

  acceptPong(): void {
    this.#unconfirmedRemovals.shift()?.forget();
  }

  replay(): void {
    if (this.#sent.size > 0) this.#connection.outlastBlocking();
    for (const { frame } of this.#sent) this.#connection.send(frame);
    for (const { frame } of this.#unconfirmedRemovals) {
      this.#connection.send(frame);
      this.#connection.send(PING);
    }
  }

  #remember(entry: { frame: string }): void {
    this.#sent.add(entry);
    this.#connection.outlastBlocking();
  }
}
