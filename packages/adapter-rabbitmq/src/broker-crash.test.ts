import { describe, expect, it, onTestFinished } from "vitest";
import { hasRabbitMq, startRabbitMq } from "../../../test-support/rabbitmq.ts";
import { DONE, job, openRabbitMq, receive } from "../../../test-support/rabbitmq-rig.ts";

const TOPICS = ["news", "sport"];
const KINDS = [{}, { group: "a" }, { group: "b" }, { priority: 5 }, { delayMs: 100 }];

describe.skipIf(!hasRabbitMq)("kill -9 of the broker under load", () => {
  it("loses nothing that was confirmed, fails clearly meanwhile, and resumes unaided", {
    timeout: 120_000,
  }, async () => {
    const broker = await startRabbitMq();
    onTestFinished(() => broker.stop());
    const adapter = await openRabbitMq({ url: broker.url });
    const subscribers = [];
    for (const topic of TOPICS) subscribers.push(await receive(adapter, { inbox: { topic, subscription: "s" } }));
    expect(await adapter.deadLetters.list({ queue: "missing" }, { limit: 10, maxBytes: 1000 })).toEqual({ items: [] });
    const firstRuns = new Map();
    const answer = ({ id, group }) => firstRuns.set(id, group) && DONE;
    const receiver = await receive(adapter, { answer, demand: { jobs: 10 } });

    const [confirmed, refused] = [[], []];
    let sent = 0;
    const produce = async () => {
      for (;;) {
        const { delayMs, ...fields } = KINDS[sent % KINDS.length];
        const id = String(sent++);
        try {
          await adapter.enqueue([job(id, { ...fields, runAt: delayMs && Date.now() + delayMs })]);
          confirmed.push(id);
        } catch (error) {
          if (error.code === "NOT_APPLIED") refused.push(id);
          return error.code;
        }
      }
    };
    const producers = Promise.all(Array.from({ length: 20 }, produce));
    await expect.poll(() => confirmed.length).toBeGreaterThan(1000);
    const newest = { queue: "created a moment before" };
    await adapter.enqueue([job("last", { to: newest })]);
    await broker.kill();
    for (const code of await producers) expect(["NOT_APPLIED", "OUTCOME_UNKNOWN"]).toContain(code);
    await expect(adapter.enqueue([job("down")])).rejects.toMatchObject({
      code: "NOT_APPLIED",
      message: expect.stringContaining(`RabbitMQ at amqp://127.0.0.1:${broker.port} stored nothing`),
    });

    await broker.start();
    const publish = () => adapter.enqueue(TOPICS.map((topic) => job(topic, { to: { topic } })));
    await expect.poll(publish, { timeout: 60_000 }).toEqual(TOPICS);
    await expect.poll(() => subscribers.map(({ ids }) => ids()[0])).toEqual(TOPICS);
    await expect.poll(() => confirmed.filter((id) => !firstRuns.has(id)).length, { timeout: 60_000 }).toBe(0);
    await expect.poll((await receive(adapter, { inbox: newest })).ids).toEqual(["last"]);
    expect([...refused, "down"].filter((id) => firstRuns.has(id))).toEqual([]);
    for (const group of ["a", "b"]) {
      const order = [...firstRuns].flatMap(([id, its]) => (its === group ? Number(id) : []));
      expect(order).toEqual(order.toSorted((a, b) => a - b));
    }
    expect(receiver.jobs.filter(({ attempts }) => attempts > 0)).toEqual([]);
  });
});
