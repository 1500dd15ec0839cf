import { describeQueueAdapter } from "@iii-ts/adapter-testkit";
import { afterAll, beforeAll, describe } from "vitest";
import { hasRabbitMq, startRabbitMq } from "../../../test-support/rabbitmq.ts";
import { startProxy } from "../../../test-support/tcp-proxy.ts";
import "./index.ts";

describe.skipIf(!hasRabbitMq)("on a real broker", () => {
  let broker;
  let proxy;
  beforeAll(async () => {
    broker = await startRabbitMq();
    proxy = await startProxy(broker.port);
  });
  afterAll(async () => {
    await proxy?.close();
    await broker?.stop();
  });

  describeQueueAdapter("rabbitmq", {
    open: ({ engine, namespace }) =>
      engine.openAdapter("queue", {
        name: "rabbitmq",
        config: { amqp_url: `amqp://127.0.0.1:${proxy.port}`, prefix: namespace },
      }),
    disconnect: () => proxy.cut(),
  });
});
