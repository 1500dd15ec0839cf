import { describe, expect, test } from "vitest";
import { fail, restartableEngine, testEngine } from "../../../test-support/test-engine.ts";

const job = (more) => ({ queue: "q", function_id: "run", data: {}, ...more });
const stored = (messageReceiptId) => ({ messageReceiptId });
const duplicate = (messageReceiptId) => ({ messageReceiptId, duplicate: true });

describe.each([
  ["memory", () => testEngine()],
  ["file", () => restartableEngine()()],
])("on %s", (_name, start) => {
  test("a receipt says when nothing was stored", async () => {
    const { call, iii } = await start();
    const enqueue = (more) => call("engine::queue::enqueue", job(more));
    expect(await enqueue({ messageReceiptId: "a", dedup_key: "k" })).toEqual(stored("a"));
    expect(await enqueue({ dedup_key: "k" })).toEqual(duplicate("a"));
    expect(await enqueue({ messageReceiptId: "a" })).toEqual(duplicate("a"));
    const action = { type: "enqueue", queue: "q", dedup_key: "k" };
    expect(await iii.trigger({ function_id: "run", payload: {}, action })).toEqual(duplicate("a"));
    const jobs = [job({ messageReceiptId: "b" }), job({ messageReceiptId: "b" }), job({ dedup_key: "k" })];
    expect(await call("engine::queue::enqueue_batch", { jobs })).toEqual({
      receipts: [stored("b"), duplicate("b"), duplicate("a")],
    });
  });

  test("so do a transaction's", async () => {
    const { call } = await start();
    const enqueue = [
      job({ messageReceiptId: "a", dedup_key: "k" }),
      job({ dedup_key: "k" }),
      job({ messageReceiptId: "a" }),
      job({ messageReceiptId: "b" }),
    ];
    const { receipts } = await call("state::transaction", { enqueue });
    expect(receipts).toEqual([stored("a"), duplicate("a"), duplicate("a"), stored("b")]);
  });

  test("a dead job that is sent again gets its own id, though another holds its key", async () => {
    const { call, record } = await start();
    record("run", () => fail("NO_RETRY: no"));
    const first = job({ messageReceiptId: "a", dedup_key: "k" });
    await call("engine::queue::enqueue", first);
    await expect.poll(() => call("engine::queue::dlq_messages", { queue: "q" })).toHaveLength(1);
    await call("engine::queue::enqueue", job({ messageReceiptId: "b", dedup_key: "k", delay_ms: 1000 }));
    expect(await call("engine::queue::enqueue", first)).toEqual(duplicate("a"));
  });
});
