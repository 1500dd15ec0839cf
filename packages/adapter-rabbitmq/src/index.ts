import { registerAdapter } from "@iii-ts/core";
import { RabbitMqAdapter } from "./adapter.ts";
import { configSchema } from "./config.ts";

registerAdapter({
  kind: "queue",
  name: "rabbitmq",
  schema: configSchema,
  lacks: ["blockGroup", "dedupKey", "debounce", "rateLimit", "perKey", "history"],
  create: RabbitMqAdapter.open,
});
