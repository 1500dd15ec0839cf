import { describeQueueAdapter, describeStateAdapter, FULL_QUEUE } from "@iii-ts/adapter-testkit";
import "./index.ts";

const queue = [...FULL_QUEUE, "records"] as const;

describeStateAdapter("memory", {
  capabilities: ["transactional"],
  outbox: queue,
  open: ({ engine }) => engine.openAdapter("state", "memory"),
});
describeQueueAdapter("memory", {
  capabilities: queue,
  open: ({ engine }) => engine.openAdapter("queue", "memory"),
});
