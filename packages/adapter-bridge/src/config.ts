import { duration, settings, z } from "@iii-ts/core";
import { DEFAULT_PORT } from "@iii-ts/core/protocol";

export interface BridgeConfig {
  bridge_url: string;
  token?: string;
  timeout_ms: number;
}

export const bridgeConfig: z.ZodType<BridgeConfig> = settings({
  bridge_url: z
    .url({ protocol: /^wss?$/, error: "Expected the other engine's address, such as ws://10.0.0.5:49134." })
    .default(`ws://localhost:${DEFAULT_PORT}`)
    .describe("The other engine's address."),
  token: z
    .string({ error: "Expected text. Put the token in quotes." })
    .optional()
    .describe("The other engine's token."),
  timeout_ms: duration().default(10_000).describe("The longest wait for the first connection, and for each call."),
});
