import { expect, test } from "vitest";
import "../../../../test-support/limited-adapters.ts";
import { fail, START, testEngine } from "../../../../test-support/test-engine.ts";

test.each(["memory", "limited"])("dead jobs are paged newest first, with their time, on %s", async (adapter) => {
  const { record, enqueue, call, clock } = await testEngine({ queue: { adapter } });
  record("run", () => fail("NO_RETRY: bad"));
  for (const data of [1, 2]) {
    await enqueue("q", "run", data);
    await clock.advance(1000);
  }
  const page = (cursor) => call("iii::queue::list_jobs", { queue: "q", status: "dead", limit: 1, cursor });
  const first = await page();
  expect(first.jobs).toMatchObject([{ data: 2, status: "dead", failed_attempts: 1, failed_at: START + 1000 }]);
  expect((await page(first.cursor)).jobs).toMatchObject([{ data: 1, failed_at: START }]);
});
