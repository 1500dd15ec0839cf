import { describeQueueAdapter } from "@iii-ts/adapter-testkit";
import { afterAll, beforeAll, describe } from "vitest";
import { hasNats, startNats } from "../../../test-support/nats.ts";
import "./index.ts";

describe.skipIf(!hasNats)("on a private server", () => {
  let nats;
  beforeAll(async () => {
    nats = await startNats();
  });
  afterAll(() => nats.stop());

  describeQueueAdapter("nats", {
    capabilities: ["routing", "records", "durable", "shared"],
    address: () => ({ host: "127.0.0.1", port: nats.port }),
    open: ({ engine, namespace, address: { host, port } }) =>
      engine.openAdapter("queue", {
        name: "nats",
        config: { url: `nats://${host}:${port}`, stream: namespace, lease_ms: 3000 },
      }),
    disconnect: () => nats.restart(),
  });
});
