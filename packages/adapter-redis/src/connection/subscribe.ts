import type { AdapterHost } from "@iii-ts/core";
import type { MessageListener } from "@iii-ts/core/adapter";
import { ignore } from "@iii-ts/core/protocol";
import type { RedisConfig } from "../config.ts";
import { createClient } from "../server/client.ts";
import { reasonOf } from "../server/failures.ts";
import { connect, unusable } from "./connect.ts";

/** Listens on the channels, on a connection of its own. The function returned stops. */
export async function subscribe(
  config: RedisConfig,
  { baseDir }: Pick<AdapterHost, "baseDir">,
  channels: readonly string[],
  listener: MessageListener,
): Promise<() => void> {
  const client = createClient(config, baseDir);
  await connect(client, config);
  client.on("message", (_channel: string, message: string) => listener.onMessage(message));
  try {
    await client.subscribe(...channels);
  } catch (error) {
    client.disconnect();
    throw unusable(config, `subscribing failed (${reasonOf(error)}). Its user needs the channels under key_prefix.`);
  }
  client.on("ready", () => client.subscribe(...channels).then(listener.onGap, ignore));
  // Only a request that goes unanswered exposes a half-open link. On Cluster, no other command uses that link.
  const probe = setInterval(() => client.subscribe(...channels).catch(ignore), config.call_timeout_ms);
  return () => {
    clearInterval(probe);
    client.removeAllListeners("message");
    client.disconnect();
  };
}
