import { registerAdapter } from "@iii-ts/core";
import { postgresConfig } from "./config.ts";
import { openStore } from "./database/store.ts";
import { createQueue } from "./jobs/queue.ts";
import { createState } from "./state.ts";

registerAdapter({
  kind: "state",
  name: "postgres",
  schema: postgresConfig,
  lacks: [],
  create: async (host, config) => createState(await openStore(host, config, "state")),
});

registerAdapter({
  kind: "queue",
  name: "postgres",
  schema: postgresConfig,
  lacks: [],
  create: async (host, config) => createQueue(await openStore(host, config, "queue")).adapter,
});
