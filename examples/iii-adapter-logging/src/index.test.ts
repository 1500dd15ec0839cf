import { describeQueueAdapter, FULL_QUEUE } from "@iii-ts/adapter-testkit";
import { openMemoryQueue } from "@iii-ts/core";
import { expect, it } from "vitest";
import { runFolder } from "../../../test-support/example-engine.ts";
import { withLogging } from "./index.ts";

// Around an adapter with every optional part, so that the suite also checks that the wrapper keeps them.
describeQueueAdapter("logging", {
  capabilities: [...FULL_QUEUE, "records"],
  open: ({ engine }) => withLogging(openMemoryQueue(engine), engine.log),
});

it("logs the jobs of a renamed queue worker from its config", async () => {
  const { prints, record, enqueue } = await runFolder(new URL("..", import.meta.url));
  await prints("Queues: my::LoggingQueueAdapter adapter");
  const shipped = record("ship");
  const id = await enqueue("orders", "ship", { order: 7 });
  await expect.poll(() => shipped).toEqual([{ order: 7 }]);
  await prints(new RegExp(`${id}.*Enqueued`));
  await prints(new RegExp(`${id}.*done.*Delivered`));
});
