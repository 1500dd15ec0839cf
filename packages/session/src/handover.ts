import { deferred, settlesWithin } from "@iii-ts/core/protocol";
import type { IncomingCalls } from "./incoming-calls.ts";
import type { Intake } from "./intake.ts";
import type { RemotePeer } from "./remote-peer.ts";

/** A client that has not run for this long holds its calls until the engine answers, so none can be on its way. */
const ANSWER_WAIT_MS = 3000;
/** Half of the time that the engine allows after its drain. */
const WIND_DOWN_MS = 500;

/**
 * Sends a client on to another engine while this one shuts down. The client says when it has stopped sending, so none
 * of its calls has to be refused or cut off.
 */
export class Handover {
  readonly #peer: RemotePeer;
  readonly #intake: Intake;
  readonly #calls: IncomingCalls;
  readonly #fenced = deferred();
  #awaitedUntil = 0;

  constructor(peer: RemotePeer, intake: Intake, calls: IncomingCalls) {
    this.#peer = peer;
    this.#intake = intake;
    this.#calls = calls;
    peer.onGone(this.#fenced.resolve);
  }

  /** Whether calls that the client made before it heard of the shutdown may still arrive. */
  get isAwaited(): boolean {
    return performance.now() < this.#awaitedUntil;
  }

  begin(): void {
    this.#awaitedUntil = performance.now() + ANSWER_WAIT_MS;
    this.#peer.send({ type: "moveon" });
  }

  acceptMoving(): void {
    this.#awaitedUntil = 0;
  }

  /** The answer lets the client send to another engine, where its calls must not overtake those that it made here. */
  async acceptFence(): Promise<void> {
    await this.#intake.idle();
    this.#peer.send({ type: "fenced" });
    this.#fenced.resolve();
  }

  /**
   * A client with a long handler and no other engine goes on calling until the end. The workers that it calls may need
   * calls of their own, so this lets them finish before any client is told to stop.
   */
  async windDown(): Promise<void> {
    this.#calls.windDown();
    await settlesWithin(Promise.resolve(this.#calls.answered()), WIND_DOWN_MS);
  }

  /** Resolves once the client has sent its last call, and has all its answers. */
  async finish(): Promise<void> {
    this.#peer.send({ type: "closing" });
    await this.#fenced.promise;
    await this.#calls.answered();
  }
}
