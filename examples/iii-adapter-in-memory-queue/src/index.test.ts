import { describeQueueAdapter } from "@iii-ts/adapter-testkit";
import { liftTransport } from "@iii-ts/core";
import { expect, it } from "vitest";
import { runFolder } from "../../../test-support/example-engine.ts";
import { InMemoryQueueAdapter } from "./index.ts";

describeQueueAdapter("in-memory", {
  capabilities: ["routing"],
  open: ({ engine }) => liftTransport(engine, new InMemoryQueueAdapter(engine)),
});

it("gives queues and topics from its config", async () => {
  const { prints, record, bind, enqueue, publish } = await runFolder(new URL("..", import.meta.url));
  await prints("Queues: my::InMemoryQueueAdapter adapter");
  await enqueue("orders", "ship", { id: 2n ** 63n - 1n });
  const [shipped, mailed, audited] = ["ship", "mail", "audit"].map((id) => record(id));
  for (const id of ["mail", "audit"]) bind("durable:subscriber", id, { topic: "news" });
  await publish("news", []);
  await expect.poll(() => [shipped, mailed, audited]).toEqual([[{ id: 2n ** 63n - 1n }], [[]], [[]]]);
});
