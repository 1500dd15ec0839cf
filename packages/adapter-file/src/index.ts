import { registerAdapter, settings, z } from "@iii-ts/core";
import { openQueueAdapter } from "./jobs/adapter.ts";
import { openStateAdapter } from "./state/adapter.ts";

const error = "Expected the path of a folder, such as ./data.";
const schema = settings({
  file_path: z
    .string({ error })
    .min(1, { error })
    .optional()
    .describe("The data's folder, from the config's. Default: ./data."),
});

registerAdapter({
  kind: "state",
  name: "file",
  schema,
  lacks: [],
  shardable: true,
  create: (engine, config, shard) => openStateAdapter(engine, config.file_path, shard),
});

registerAdapter({
  kind: "queue",
  name: "file",
  schema,
  lacks: [],
  create: (engine, config) => openQueueAdapter(engine, config.file_path),
});
