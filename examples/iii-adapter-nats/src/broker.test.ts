import { EngineBuilder, silentLogger } from "@iii-ts/core";
import { UNREADABLE_HEADERS } from "@iii-ts/core/adapter";
import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { hasNats, startNats } from "../../../test-support/nats.ts";
import "./index.ts";

const MAIL = { topic: "news", subscription: "mail" };
const job = (id, to) => ({ to, id, body: "1", enqueuedAt: 1 });

describe.skipIf(!hasNats)("a consumer on a broker", () => {
  let server;
  let client;
  beforeAll(async () => {
    server = await startNats();
    client = await connect({ servers: server.url });
  });
  afterAll(() => client.close().then(server.stop));

  async function consume(stream, options?) {
    const engine = await new EngineBuilder({ log: silentLogger }).plan();
    const config = { url: server.url, stream, lease_ms: 3000 };
    const adapter = await engine.openAdapter("queue", { name: "nats", config });
    onTestFinished(() => adapter.destroy());
    const delivered = [];
    const deliver = async (each) => {
      delivered.push(each);
      return { type: "done" };
    };
    (await adapter.subscribe(MAIL, deliver, options)).want({ jobs: 10, bytes: Infinity });
    return { adapter, delivered, manager: await jetstreamManager(client) };
  }

  it("does not undo its own engine's unsubscribe by staying open", async () => {
    const { adapter, delivered, manager } = await consume("staying");
    await adapter.unsubscribe(MAIL);
    const recordsWritten = async () => (await manager.streams.info("staying_records")).state.last_seq;
    const before = await recordsWritten();
    await expect.poll(recordsWritten).toBeGreaterThanOrEqual(before + 2);
    await adapter.enqueue([job("missed", { topic: "news" }), job("named", MAIL)]);
    await expect.poll(() => delivered.map(({ id }) => id)).toEqual(["named"]);
  });

  it("hands over a message that is no job as unreadable, and goes on", async () => {
    const { adapter, delivered, manager } = await consume("foreign");
    await expect.poll(async () => (await manager.consumers.list("foreign").next()).length).toBe(1);
    const [{ config }] = await manager.consumers.list("foreign").next();
    await manager.jetstream().publish(config.filter_subject, "not a job");
    await adapter.enqueue([job("next", MAIL)]);
    await expect
      .poll(() => delivered)
      .toMatchObject([{ headers: UNREADABLE_HEADERS, body: '"not a job"' }, { id: "next" }]);
  });

  it("pulls nothing until the budget has room for the largest message", async () => {
    const largest = client.info.max_payload;
    let room = largest - 1;
    let refusals = 0;
    let onTurn;
    const take = (least, most) => {
      if (least <= room) return Math.min(most, room);
      refusals++;
      return 0;
    };
    const joinBudget = (terms) => {
      ({ onTurn } = terms);
      return { take, give() {}, withdraw() {} };
    };
    const { adapter, delivered, manager } = await consume("budget", { joinBudget });
    await adapter.enqueue([job("a", MAIL)]);
    const before = refusals;
    onTurn();
    await expect.poll(() => refusals).toBeGreaterThan(before);
    expect((await manager.streams.info("budget")).state.consumer_count).toBe(0);
    room = Infinity;
    onTurn();
    await expect.poll(() => delivered).toMatchObject([{ id: "a" }]);
  });
});
