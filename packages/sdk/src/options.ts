import type { Dial } from "./connection/link.ts";
import type { InvocationError } from "./errors.ts";
import { invalidArgument } from "./failures.ts";
import { checkOptions } from "./option-checks.ts";

export interface IIIReconnectionConfig {
  initialDelayMs: number;
  maxDelayMs: number;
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
  invocationTimeoutMs?: number;
  /** How long `shutdown()` waits for handlers and calls. Default: 8 s. */
  shutdownTimeoutMs?: number;
  /** How much may wait for a connection before further calls fail. Default: 64 MiB. */
  offlineBufferBytes?: number;
  reconnectionConfig?: Partial<IIIReconnectionConfig>;
  /** Hears of problems that belong to no call. Default: `console.error`. */
  onError?: (error: InvocationError) => void;
  /** Connects over something other than a WebSocket. The address, `token` and `headers` are then unused. */
  dial?: Dial;
  /** For programs written for `iii-sdk`. This client collects no telemetry. */
  otel?: object;
  /** As `otel`. */
  telemetry?: TelemetryOptions;
  /** As `otel`. */
  enableMetricsReporting?: boolean;
}

type Defaulted = "invocationTimeoutMs" | "shutdownTimeoutMs" | "offlineBufferBytes" | "onError";

export type Settings = Required<Pick<InitOptions, Defaulted>> & { backoff: IIIReconnectionConfig };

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
  const initialDelayMs = numberOption("initialDelayMs", backoff.initialDelayMs, 50);
  return {
    invocationTimeoutMs: numberOption("invocationTimeoutMs", options.invocationTimeoutMs, 30_000),
    shutdownTimeoutMs: numberOption("shutdownTimeoutMs", options.shutdownTimeoutMs, 8000),
    offlineBufferBytes: numberOption("offlineBufferBytes", options.offlineBufferBytes, 64 * 1024 * 1024),
    backoff: {
      initialDelayMs,
      maxDelayMs: numberOption("maxDelayMs", backoff.maxDelayMs, Math.max(initialDelayMs, 2000)),
      backoffMultiplier: numberOption("backoffMultiplier", backoff.backoffMultiplier, 2, 1),
      jitterFactor: numberOption("jitterFactor", backoff.jitterFactor, 0.3),
      maxRetries: numberOption("maxRetries", backoff.maxRetries, -1, -1),
    },
    onError: options.onError ?? ((error) => console.error("[iii]", error.message)),
  };
}
