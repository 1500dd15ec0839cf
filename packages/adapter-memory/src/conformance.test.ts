import { describeQueueAdapter, describeStateAdapter } from "@iii-ts/adapter-testkit";
import "./index.ts";

describeStateAdapter("memory", { open: ({ engine }) => engine.openAdapter("state", "memory") });
describeQueueAdapter("memory", { open: ({ engine }) => engine.openAdapter("queue", "memory") });
