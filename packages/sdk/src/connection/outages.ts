import { InvocationError } from "../errors.ts";
import { type IIIReconnectionConfig, timerDelay } from "../options.ts";
import type { LinkEnd } from "./link.ts";

const LONG_OUTAGE_MS = 10_000;
/** An attempt gives up after 10 s, so one that took longer than this was held up by this process. */
const STALLED_ATTEMPT_MS = 10_500;
/** A link that ends sooner does not reset the backoff, so a server that accepts and closes is not hammered. */
const STABLE_MS = 1000;

/** Paces the attempts to connect, and reports an outage that is long or needs a person. */
export class Outages {
  readonly #engines: number;
  readonly #backoff: IIIReconnectionConfig;
  readonly #report: (error: InvocationError) => void;
  #retries = 0;
  /** When the link last opened or was lost. */
  #changedAt = performance.now();
  /** How the latest attempt at each engine ended, during this outage. */
  readonly #misses = new Map<number, LinkEnd>();
  /** The codes reported during this outage. */
  readonly #reported = new Set<string>();

  constructor(engines: number, backoff: IIIReconnectionConfig, report: (error: InvocationError) => void) {
    this.#engines = engines;
    this.#backoff = backoff;
    this.#report = report;
  }

  opened(): void {
    this.#changedAt = performance.now();
  }

  lost(): void {
    this.#misses.clear();
    this.#reported.clear();
    if (performance.now() - this.#changedAt >= STABLE_MS) this.#retries = 0;
    this.#changedAt = performance.now();
  }

  nextDelayMs(): number {
    const { initialDelayMs, maxDelayMs, backoffMultiplier, jitterFactor } = this.#backoff;
    const delayMs = Math.min(Math.max(initialDelayMs, 1) * backoffMultiplier ** this.#retries++, maxDelayMs);
    return timerDelay(delayMs * (1 + jitterFactor * (2 * Math.random() - 1)));
  }

  /** Tells whether every engine has been missed by now. Only then is there an outage. */
  missed(engine: number, end: LinkEnd, dialedAt: number): boolean {
    const now = performance.now();
    const { maxRetries } = this.#backoff;
    if (now - dialedAt > STALLED_ATTEMPT_MS) this.#changedAt = now;
    if (this.#misses.set(engine, end).size < this.#engines) return false;
    const ends = [...this.#misses.values()];
    const refusals = ends.filter(({ isRefusal }) => isRefusal);
    const causes = (refusals.length > 0 ? refusals : ends).map(({ cause }) => cause).join(" Also at ");
    const isLong = now - this.#changedAt >= LONG_OUTAGE_MS || (maxRetries >= 0 && this.#retries > maxRetries);
    if (refusals.length > 0) this.#reportOnce("CONNECTION_REFUSED", `The engine refused this client at ${causes}`);
    else if (isLong) this.#reportOnce("ENGINE_UNREACHABLE", `Cannot reach the engine at ${causes} Is it running?`);
    return true;
  }

  #reportOnce(code: string, problem: string): void {
    if (this.#reported.has(code)) return;
    this.#reported.add(code);
    // A program that asks to hear of the first miss decides for itself whether to go on.
    const message = this.#backoff.maxRetries === 0 ? problem : `${problem} This client keeps trying.`;
    this.#report(new InvocationError({ code, message }));
  }
}
