import { duration, integer, settings, type z } from "@iii-ts/core";
import { DEFAULT_PORT, DEFAULT_SILENCE_MS } from "@iii-ts/core/protocol";
import { type AccessConfig, accessSettings } from "@iii-ts/http-host";

export interface ListenerConfig extends AccessConfig {
  /** 0 picks a free one. */
  port: number;
  handshake_timeout_ms: number;
  max_silence_ms: number;
}

export const listenerConfig: z.ZodType<ListenerConfig> = settings({
  ...accessSettings,
  port: integer(0, 65_535).default(DEFAULT_PORT).describe("The port to listen on. 0 picks a free one."),
  handshake_timeout_ms: duration(1, 3_600_000).default(10_000).describe("How long a new connection may take to open."),
  max_silence_ms: duration(5000, 86_400_000)
    .default(DEFAULT_SILENCE_MS)
    .describe("How long a worker may answer no ping before it counts as dead. For @iii-ts/sdk, 30 s at most."),
});
