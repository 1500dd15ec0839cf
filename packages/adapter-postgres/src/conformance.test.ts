import { describeQueueAdapter, describeStateAdapter, FULL_QUEUE } from "@iii-ts/adapter-testkit";
import { afterAll, beforeAll, describe } from "vitest";
import { hasPostgres, startPostgres } from "../../../test-support/postgres.ts";
import "./index.ts";

describe.skipIf(!hasPostgres)("one server", () => {
  let postgres;
  beforeAll(async () => {
    // Each case makes a schema, and syncing its indexes would take most of the time.
    postgres = await startPostgres({ config: ["fsync = off", "max_connections = 300"] });
  });
  afterAll(() => postgres.stop());

  const harness = (kind) => ({
    address: () => ({ host: "127.0.0.1", port: postgres.port }),
    open: ({ engine, namespace, address }) =>
      engine.openAdapter(kind, {
        name: "postgres",
        config: {
          postgres_url: `postgres://app@${address.host}:${address.port}/app`,
          schema: namespace,
          lease_ms: 1500,
        },
      }),
  });
  const queue = [...FULL_QUEUE, "records", "resumption", "transfer", "dump", "durable", "shared"];

  describeStateAdapter("postgres", {
    ...harness("state"),
    capabilities: ["transactional", "durable", "shared", "messages"],
    outbox: queue,
  });
  describeQueueAdapter("postgres", { ...harness("queue"), capabilities: queue });
});
