import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describeStateAdapter, FULL_QUEUE } from "@iii-ts/adapter-testkit";
import { afterAll } from "vitest";
import "./index.ts";

const folder = mkdtempSync(join(tmpdir(), "iii-table-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

describeStateAdapter("table", {
  capabilities: ["transactional", "durable", "shared"],
  outbox: [...FULL_QUEUE, "transfer", "dump", "durable", "shared"],
  open: ({ engine, namespace }) =>
    engine.openAdapter("state", { name: "table", config: { path: join(folder, namespace), lease_ms: 3000 } }),
});
