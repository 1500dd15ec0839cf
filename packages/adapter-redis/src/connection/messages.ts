import type { AdapterHost } from "@iii-ts/core";
import type { Messages } from "@iii-ts/core/adapter";
import type { Redis } from "ioredis";
import type { RedisConfig } from "../config.ts";
import { type Client, createClient, isCluster, serversOf } from "../server/client.ts";
import { isReplyError, reasonOf } from "../server/failures.ts";
import { connect, unusable } from "./connect.ts";
import { subscribe } from "./subscribe.ts";

/** Small enough that a slow link shows progress, and that Redis is never busy with one for long. */
const MOST_BYTES = 64 * 1024;

/** Publishes through one server for as long as that works. A cluster's client would pick any, and lose the order. */
function publisherOn(client: Client): (channel: string, texts: readonly string[]) => Promise<void> {
  let chosen: Redis | undefined;
  return async (channel, texts) => {
    const masters = serversOf(client, "master");
    if (!chosen || !masters.includes(chosen)) chosen = masters[Math.floor(Math.random() * masters.length)];
    const server = chosen;
    try {
      if (!server) throw new Error("No master of the cluster is known.");
      await Promise.all(texts.map((text) => server.publish(channel, text)));
    } catch (error) {
      if (chosen === server) chosen = undefined;
      // The client forgets a server that fails, and only a command with a key would make it look for the masters again.
      if (isCluster(client)) client.refreshSlotsCache();
      throw isReplyError(error) ? error : new Error("the connection to Redis was lost", { cause: error });
    }
  };
}

/** Pub/sub on two connections of their own, so that a large call holds up no write and no hint. */
export function messagesOn(config: RedisConfig, host: Pick<AdapterHost, "baseDir">, channelPrefix: string): Messages {
  const channelOf = (address: string | undefined): string => channelPrefix + (address ? `to:${address}` : "all");
  return {
    maxBytes: MOST_BYTES,
    async open(address, listener) {
      const client = createClient(config, host.baseDir);
      await connect(client, config);
      const publish = publisherOn(client);
      try {
        await publish(`${channelPrefix}check`, [""]).catch((error) => {
          const remedy = "Its user needs PUBLISH, and the channels under key_prefix.";
          throw unusable(config, `publishing failed (${reasonOf(error)}). ${remedy}`);
        });
        const unsubscribe = await subscribe(config, host, [channelOf(address), channelOf(undefined)], listener);
        return {
          send: (to, texts) => publish(channelOf(to), texts),
          async close() {
            unsubscribe();
            client.disconnect();
          },
        };
      } catch (error) {
        client.disconnect();
        throw error;
      }
    },
  };
}
