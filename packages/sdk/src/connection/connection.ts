import { encodeFrame, ignore, messageOf, settlesWithin } from "@iii-ts/protocol";
import { InvocationError } from "../errors.ts";
import { GapWatch } from "./gap-watch.ts";
import type { EngineAddress, Link } from "./link.ts";

const CLOSE_TIMEOUT_MS = 1000;
const MOVING = encodeFrame({ type: "moving" });
const FENCE = encodeFrame({ type: "fence" });

/**
 * How far a connection's engine has come with shutting down.
 * - `serving`: it takes any call.
 * - `draining`: it takes calls only so that the handlers which run for it can finish.
 * - `fencing`: it gets no more calls, but may still be applying earlier ones.
 * - `fenced`: nothing sent to another engine can overtake those any more.
 */
type Stage = "serving" | "draining" | "fencing" | "fenced";

/** A link that has opened. */
export class Connection {
  stage: Stage = "serving";
  isOpen = true;
  /** Whether a newer connection was opened beside it. */
  isReplaced = false;
  /** The handlers whose results go here. */
  runs = 0;
  readonly #link: Link;
  readonly #ended: Promise<void>;
  readonly #gaps: GapWatch | undefined;
  #outlastsBlocking = false;

  /** `isIdle` tells whether dropping the link would cost nothing. */
  constructor(link: Link, ended: Promise<void>, isIdle: () => boolean) {
    this.#link = link;
    this.#ended = ended;
    this.#gaps = link.probe && new GapWatch(link, isIdle);
  }

  get address(): EngineAddress | undefined {
    return this.#link.address;
  }

  get unsentBytes(): number {
    return this.#link.unsentBytes;
  }

  get bytesRead(): number {
    return this.#link.bytesRead ?? 0;
  }

  /** Whether its engine announces a shutdown. An older one only starts to refuse calls. */
  get hasHandover(): boolean {
    return this.#link.hasHandover ?? false;
  }

  /** Whether it is known to have outlived any gap in which this process did not run. */
  get isReliable(): boolean {
    return !this.#gaps?.isInDoubt();
  }

  /** Does nothing once it has ended. */
  send(frame: string): void {
    if (this.#gaps?.isHolding) this.#gaps.hold(() => this.send(frame));
    else if (this.isOpen) this.#link.send(frame);
  }

  /** Runs `step`, in order with what is sent, if the link is in doubt now and turns out to work. */
  onceReliable(step: () => void): void {
    this.#gaps?.hold(step);
  }

  /** Makes it outlast a blocked event loop. That takes a thread, so it is not for mere callers. */
  outlastBlocking(report: (error: InvocationError) => void): void {
    if (this.#outlastsBlocking) return;
    this.#outlastsBlocking = true;
    this.#link.outlastBlocking?.((error) => {
      const message = `A handler that blocks the event loop for 24 s will lose its connection, since no thread can speak for it: ${messageOf(error)}`;
      report(new InvocationError({ code: "NO_LIFELINE", message }));
    });
  }

  /** Asks for a sign of life. */
  ping(): void {
    this.#link.probe?.(ignore);
  }

  /** Gives it up. It then ends as if it was lost. */
  drop(): void {
    this.#link.terminate();
  }

  drain(): void {
    this.stage = "draining";
    if (this.hasHandover) this.send(MOVING);
  }

  fence(): void {
    if (this.stage !== "draining") return;
    this.stage = "fencing";
    if (this.hasHandover) this.send(FENCE);
  }

  async close(isCrash: boolean): Promise<void> {
    this.isOpen = false;
    this.#link.close(isCrash);
    if (!(await settlesWithin(this.#ended, CLOSE_TIMEOUT_MS))) this.#link.terminate();
    await this.#ended;
  }

  ended(): void {
    this.isOpen = false;
    this.#gaps?.stop();
  }
}
