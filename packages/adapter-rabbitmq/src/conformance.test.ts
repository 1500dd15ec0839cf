import { describeQueueAdapter } from "@iii-ts/adapter-testkit";
import { afterAll, beforeAll, describe } from "vitest";
import { hasRabbitMq, startRabbitMq } from "../../../test-support/rabbitmq.ts";
import "./index.ts";

describe.skipIf(!hasRabbitMq)("on a real broker", () => {
  let broker;
  beforeAll(async () => {
    broker = await startRabbitMq();
  });
  afterAll(() => broker?.stop());

  describeQueueAdapter("rabbitmq", {
    capabilities: [
      "group",
      "runAt",
      "snooze",
      "priority",
      "retry",
      "routing",
      "deadLetters",
      "inspect",
      "records",
      "transfer",
      "durable",
      "shared",
    ],
    address: () => ({ host: "127.0.0.1", port: broker.port }),
    open: ({ engine, namespace, address: { host, port } }) =>
      engine.openAdapter("queue", {
        name: "rabbitmq",
        config: { amqp_url: `amqp://${host}:${port}?heartbeat=2`, prefix: namespace },
      }),
  });
});
