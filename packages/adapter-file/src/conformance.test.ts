import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describeQueueAdapter, describeStateAdapter, FULL_QUEUE } from "@iii-ts/adapter-testkit";
import { afterAll } from "vitest";
import "./index.ts";

const root = mkdtempSync(join(tmpdir(), "iii-file-"));
afterAll(() => rmSync(root, { recursive: true }));

const selection = (namespace: string) => ({ name: "file", config: { file_path: join(root, namespace) } });

const queue = [...FULL_QUEUE, "records", "resumption", "transfer", "dump", "durable"] as const;

describeStateAdapter("file", {
  capabilities: ["transactional", "durable"],
  outbox: queue,
  open: ({ engine, namespace }) => engine.openAdapter("state", selection(namespace)),
});
describeQueueAdapter("file", {
  capabilities: queue,
  open: ({ engine, namespace }) => engine.openAdapter("queue", selection(namespace)),
});
