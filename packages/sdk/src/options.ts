import { type Clock, type Duration, EXPECTED_DURATION, toMilliseconds } from "@iii-ts/protocol";
import type { Dial } from "./connection/link.ts";
import type { InvocationError } from "./errors.ts";
import { invalidArgument } from "./failures.ts";
import { checkOptions } from "./option-checks.ts";

export interface IIIReconnectionConfig<Delay = number> {
  initialDelayMs: Delay;
  maxDelayMs: Delay;
  backoffMultiplier: number;
  /** From 0 to 1: how far each delay may stray either way. */
  jitterFactor: number;
  /** The outage is reported after this many retries, if not before. Retrying goes on. -1 sets no count. */
  maxRetries: number;
}

export interface TelemetryOptions {
  language?: string;
  project_name?: string;
  framework?: string;
  amplitude_api_key?: string;
}

export interface InitOptions {
  /** Default: `III_WORKER_NAME`, else the host name and process id. */
  workerName?: string;
  workerDescription?: string;
  /** Sent as a bearer header. Default: `III_TOKEN`. */
  token?: string;
  headers?: Record<string, string>;
  /** How long a call waits for its reply, time offline included. Default: 30 s. */
  invocationTimeoutMs?: Duration;
  /** How long `shutdown()` waits for handlers and calls. Default: 8 s. */
  shutdownTimeoutMs?: Duration;
  /** How much may wait for a connection before further calls fail. Default: 64 MiB. */
  offlineBufferBytes?: number;
  reconnectionConfig?: Partial<IIIReconnectionConfig<Duration>>;
  /** Hears of problems that belong to no call. Default: `console.error`. */
  onError?: (error: InvocationError) => void;
  /** Connects over something other than a WebSocket. The address, `token` and `headers` are then unused. */
  dial?: Dial;
  /** For a test engine: the clock that times steps, and whether each step follows a replay. */
  workflows?: { clock?: Clock; replayEveryStep?: boolean };
  /** For programs written for `iii-sdk`. This client collects no telemetry. */
  otel?: object;
  /** As `otel`. */
  telemetry?: TelemetryOptions;
  /** As `otel`. */
  enableMetricsReporting?: boolean;
}

export interface Settings extends Required<Pick<InitOptions, "offlineBufferBytes" | "onError">> {
  invocationTimeoutMs: number;
  shutdownTimeoutMs: number;
  backoff: IIIReconnectionConfig;
}

/** In milliseconds. Without a `fallback`, the option is required. */
export function durationOption(name: string, given: Duration | undefined, fallback?: number): number {
  const milliseconds = toMilliseconds(given ?? fallback);
  if (Number.isNaN(milliseconds)) throw invalidArgument(`${name}: ${EXPECTED_DURATION}`);
  return milliseconds;
}

export function numberOption(name: string, given: number | undefined, fallback: number, least = 0): number {
  const value = given ?? fallback;
  if (typeof value === "number" && value >= least) return value;
  throw invalidArgument(`${name} must be a number of at least ${least}.`);
}

/** Node fires a timer of over 24.8 days at once. */
export function timerDelay(ms: number): number {
  return Math.min(ms, 2 ** 31 - 1);
}

export function settingsOf(options: InitOptions): Settings {
  checkOptions.reconnectionConfig(options.reconnectionConfig);
  const backoff = options.reconnectionConfig ?? {};
  const initialDelayMs = durationOption("initialDelayMs", backoff.initialDelayMs, 50);
  return {
    invocationTimeoutMs: durationOption("invocationTimeoutMs", options.invocationTimeoutMs, 30_000),
    shutdownTimeoutMs: durationOption("shutdownTimeoutMs", options.shutdownTimeoutMs, 8000),
    offlineBufferBytes: numberOption("offlineBufferBytes", options.offlineBufferBytes, 64 * 1024 * 1024),
    backoff: {
      initialDelayMs,
      maxDelayMs: durationOption("maxDelayMs", backoff.maxDelayMs, Math.max(initialDelayMs, 2000)),
      backoffMultiplier: numberOption("backoffMultiplier", backoff.backoffMultiplier, 2, 1),
      jitterFactor: numberOption("jitterFactor", backoff.jitterFactor, 0.3),
      maxRetries: numberOption("maxRetries", backoff.maxRetries, -1, -1),
    },
    onError: options.onError ?? ((error) => console.error("[iii]", error.message)),
  };
}
