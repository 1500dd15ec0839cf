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
    open: ({ engine, namespace }) =>
      engine.openAdapter("queue", { name: "nats", config: { url: nats.url, stream: namespace, lease_ms: 3000 } }),
    disconnect: () => nats.restart(),
  });
});
