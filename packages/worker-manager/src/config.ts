import { DEFAULT_PORT, integer, settings, type z } from "@iii-ts/core";
import { type AccessConfig, accessSettings } from "./access.ts";

export interface ListenerConfig extends AccessConfig {
  /** 0 picks a free one. */
  port: number;
  handshake_timeout_ms: number;
}

export const listenerConfig: z.ZodType<ListenerConfig> = settings({
  ...accessSettings,
  port: integer(0, 65_535).default(DEFAULT_PORT).describe("The port to listen on. 0 picks a free one."),
  handshake_timeout_ms: integer(1, 3_600_000).default(10_000).describe("How long a new connection may take to open."),
});
