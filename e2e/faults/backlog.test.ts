import { expect, test } from "vitest";
import { hasRedis } from "../../test-support/redis.ts";
import { ownRedis } from "../../test-support/redis-adapters.ts";
import { connect } from "../support/clients.ts";
import { engineForTest } from "../support/processes.ts";
import { range } from "../support/steps.ts";

const TEXT = "x".repeat(3 * 1024 * 1024);
const QUEUES = 30;
const EACH = 2;

async function redis() {
  return { name: "redis", config: { redis_url: (await ownRedis("appendonly no")).url } };
}

test.each([["file", () => "file"], ...(hasRedis ? [["redis", redis]] : [])])(
  "on %s, a backlog larger than the heap runs, all of it at once",
  async (_name, select) => {
    const workers = [{ name: "iii-queue", config: { adapter: await select() } }];
    const engine = await engineForTest({ config: { workers }, nodeArgs: ["--max-old-space-size=150"] });
    const { enqueue, iii } = connect(engine);
    for (const n of range(QUEUES * EACH)) await enqueue(`q${n % QUEUES}`, "large", { n, text: TEXT });
    const started = [];
    iii.registerFunction("large", ({ n }) => new Promise(() => started.push(n)));
    await expect.poll(() => started.toSorted((a, b) => a - b)).toEqual(range(QUEUES * EACH));
    expect(engine.run.output.stdout + engine.run.output.stderr).not.toContain("lost");
  },
);
