import { registerAdapter } from "@iii-ts/core";
import { postgresConfig } from "./config.ts";
import { messagesOf } from "./database/messages.ts";
import { openStore } from "./database/store.ts";
import { createQueue } from "./jobs/queue.ts";
import { createState } from "./state.ts";

registerAdapter({
  kind: "state",
  name: "postgres",
  schema: postgresConfig,
  lacks: [],
  shardable: true,
  async create(host, config, shard) {
    const store = await openStore(host, config, "state", shard);
    return { ...createState(store), messages: messagesOf(store) };
  },
});

registerAdapter({
  kind: "queue",
  name: "postgres",
  schema: postgresConfig,
  lacks: [],
  create: async (host, config) => createQueue(await openStore(host, config, "queue")).adapter,
});
