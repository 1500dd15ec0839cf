import { basename, dirname } from "node:path";
import { connect } from "amqplib";
import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { reservePort } from "../../../test-support/ports.ts";
import { hasRabbitMq, startRabbitMq } from "../../../test-support/rabbitmq.ts";
import { DONE, ERROR, job, newPrefix, openRabbitMq, QUEUE, receive } from "../../../test-support/rabbitmq-rig.ts";
import { makeCertificate } from "../../../test-support/redis-deployments.ts";
import { startProxy } from "../../../test-support/tcp-proxy.ts";
import { Names } from "./topology/names.ts";

const MAIL = { topic: "news", subscription: "mail" };
const WHOLE_PAGE = { limit: 1000, maxBytes: 2 ** 25 };
const LARGEST_MESSAGE = 100_000;
const RELEASE = { type: "release", interrupted: false };
const hold = () => undefined;
const numbered = (count) => Array.from({ length: count }, (_, index) => `j${index}`);
const only = (...functions) => ({ functions: new Set(functions) });

describe.skipIf(!hasRabbitMq)("the rabbitmq adapter", () => {
  let certificate;
  let tlsPort;
  let broker;
  let prefix;
  let names;
  const open = (config = {}) =>
    openRabbitMq({ url: broker.url, prefix, ...config }, { baseDir: dirname(certificate.certFile) });

  /** Does what an operator or another program might. */
  async function asOperator(work) {
    const connection = await connect(broker.url);
    try {
      return await work(await connection.createConfirmChannel());
    } finally {
      await connection.close();
    }
  }

  const untilFetched = (queue) =>
    expect.poll(() => asOperator((channel) => channel.checkQueue(queue))).toMatchObject({ messageCount: 0 });

  const publishRaw = (queue, ...texts) =>
    asOperator((channel) => {
      for (const text of texts) channel.sendToQueue(queue, Buffer.from(text));
      return channel.waitForConfirms();
    });

  beforeAll(async () => {
    certificate = await makeCertificate();
    tlsPort = await reservePort();
    broker = await startRabbitMq({
      config: [
        `max_message_size = ${LARGEST_MESSAGE}`,
        `listeners.ssl.1 = 127.0.0.1:${tlsPort}`,
        `ssl_options.certfile = ${certificate.certFile}`,
        `ssl_options.keyfile = ${certificate.keyFile}`,
      ],
    });
  });
  afterAll(async () => {
    await broker?.stop();
    await certificate?.remove();
  });
  beforeEach(() => {
    prefix = newPrefix();
    names = new Names(prefix);
  });

  describe("at start", () => {
    it("connects over TLS with a CA file, and not without", async () => {
      const url = `amqps://127.0.0.1:${tlsPort}`;
      const adapter = await open({ url, tls: { ca_file: basename(certificate.certFile) } });
      expect(await adapter.enqueue([job("a")])).toEqual(["a"]);
      await expect(open({ url, connect_timeout_ms: 1 })).rejects.toThrow(/self.signed certificate/);
    });

    it("explains a wrong password without showing it", async () => {
      const url = `amqp://guest:hunter2@127.0.0.1:${broker.port}`;
      const error = await open({ url, connect_timeout_ms: 1 }).catch((e) => e);
      expect(error.message).toMatch(/Cannot use RabbitMQ at .*ACCESS.REFUSED/);
      expect(error.message).not.toContain("hunter2");
    });

    it.each([0, 2500])("finds the inboxes from a snapshot that lies %i entries back", async (distance) => {
      const pad = (count) => publishRaw(names.catalog, ...Array(count).fill('{"format":1,"id":"padding"}'));
      const first = await open();
      await first.enqueue([job("a", { priority: 7 }), job("b", { group: "g" }), job("c", { to: { queue: "gone" } })]);
      await (await receive(first, { inbox: MAIL })).close();
      await pad(2500);
      await first.inspect.remove({ queue: "gone" });
      await pad(distance);
      const second = await open();
      expect(await second.inspect.inboxes()).toEqual([QUEUE, MAIL]);
      expect(await second.inspect.stats(QUEUE)).toMatchObject({ waiting: 2 });
      expect(await second.inspect.stats(MAIL)).toMatchObject({ collecting: true });
    });

    it("refuses a topology of a newer format", async () => {
      await (await open()).destroy();
      await publishRaw(names.catalog, '{"format":2,"id":"x"}');
      await expect(open()).rejects.toMatchObject({ code: "FORMAT_TOO_NEW" });
    });
  });

  describe("with FIFO groups", () => {
    it("keeps order and attempts across the death of two owners", async () => {
      const retry = () => ({ type: "retry", at: Date.now() + 20, error: ERROR });
      const runs = [];
      await (await open()).enqueue(["a", "b", "c"].map((id) => job(id, { group: "g" })));
      for (const diesAtAttempt of [1, 2]) {
        const owner = await open();
        const { jobs } = await receive(owner, { answer: ({ attempts }) => attempts < diesAtAttempt && retry() });
        await expect.poll(() => jobs.length).toBe(2);
        await owner.destroy();
        runs.push(...jobs);
      }
      const { jobs } = await receive(await open());
      await expect.poll(() => jobs.length).toBe(3);
      const counts = [...runs, ...jobs].map(({ id, attempts, interruptions }) => `${id} ${attempts} ${interruptions}`);
      expect(counts).toEqual(["a 0 0", "a 1 0", "a 1 1", "a 2 1", "a 2 2", "b 0 0", "c 0 0"]);
    });

    it("passes a group between engines that each have only some of its functions", async () => {
      const runs = [];
      const receiveOnly = async (functionId) => {
        const answer = ({ id, interruptions }) => runs.push(`${id} ${functionId} ${interruptions}`) && DONE;
        await receive(await open(), { demand: only(functionId), answer });
      };
      for (const functionId of ["unused", "left", "right"]) await receiveOnly(functionId);
      const sides = { a: "right", b: "left", c: "right" };
      await (await open()).enqueue(
        Object.entries(sides).map(([id, functionId]) => job(id, { group: "g", functionId })),
      );
      await expect.poll(() => runs).toEqual(["a right 0", "b left 0", "c right 0"]);
    });
  });

  it.each([
    ["ungrouped", () => undefined],
    ["grouped", (index) => `g${index % 200}`],
  ])("runs %s jobs once each, with no interruption, through a rolling restart", async (_, groupOf) => {
    const ids = numbered(3000);
    await (await open()).enqueue(ids.map((id, index) => job(id, { group: groupOf(index) })));
    const [done, counts] = [[], new Set()];
    for (let restarts = 0; restarts < 4; restarts++) {
      const adapter = await open();
      const isLast = restarts === 3;
      // The oldest are held to the end, so that the acks cannot be merged into one.
      const receiver = await receive(adapter, { demand: { jobs: 200 }, answer: () => isLast && DONE });
      await expect.poll(() => receiver.jobs.length).toBeGreaterThanOrEqual(isLast ? ids.length - done.length : 200);
      const closed = receiver.close();
      for (const [index, { id, attempts, interruptions, resolve }] of receiver.jobs.entries()) {
        const isReleased = !isLast && index % 10 === 0;
        resolve(isReleased ? RELEASE : DONE);
        if (!isReleased) done.push(id);
        counts.add(attempts).add(interruptions);
      }
      await closed;
      await adapter.destroy();
    }
    expect(done.toSorted()).toEqual(ids.toSorted());
    expect([...counts]).toEqual([0]);
    expect(await (await open()).inspect.stats(QUEUE)).toMatchObject({ waiting: 0 });
  });

  it("counts a lost engine against the job that was running, and not against one that only waited", async () => {
    await (await open()).enqueue([job("bystander"), job("culprit", { priority: 9 })]);
    const startEngine = async (interruptions) => {
      const adapter = await open();
      const receiver = await receive(adapter, { demand: { jobs: 1 }, answer: hold });
      await expect.poll(() => receiver.jobs).toMatchObject([{ id: "culprit", interruptions }]);
      await untilFetched(names.of(QUEUE).work);
      await adapter.inspect.stats(QUEUE);
      return { adapter, receiver };
    };
    for (const crashes of [0, 1]) await (await startEngine(crashes)).adapter.destroy();
    const { receiver } = await startEngine(2);
    receiver.want({ jobs: 2 });
    await expect.poll(() => receiver.jobs[1]).toMatchObject({ id: "bystander", interruptions: 0 });
  });

  it("lets no job for an absent function block another, and hands it to the engine that gets the function", async () => {
    const [adapter, absent] = [await open(), numbered(2000)];
    await adapter.enqueue([...absent.map((id) => job(id, { functionId: "absent" })), job("live")]);
    const first = await receive(adapter, { demand: only("work") });
    await expect.poll(first.ids).toEqual(["live"]);
    const second = await receive(await open(), { demand: { jobs: 100, ...only("absent") } });
    await expect.poll(() => second.jobs.length).toBe(absent.length);
    expect(second.ids().toSorted()).toEqual(absent.toSorted());
  });

  it("keeps a job's priority while it is set aside for its function", async () => {
    const adapter = await open();
    const receiver = await receive(adapter, { demand: { jobs: 1, ...only("other") } });
    const producer = await open();
    await adapter.enqueue(numbered(20).map((id) => job(id)));
    await producer.enqueue([job("urgent", { priority: 9 })]);
    // Now it has been fetched, and its new lane is in the making.
    await untilFetched(names.of(QUEUE).lane({ priority: 9 }));
    receiver.want({ jobs: 1 });
    await expect.poll(() => receiver.ids()[0]).toBeDefined();
    expect(receiver.ids()[0]).toBe("urgent");
  });

  it("runs the jobs that waited for a function before those that came after it", async () => {
    const [adapter, ids] = [await open(), numbered(20)];
    const receiver = await receive(adapter, { demand: only("other") });
    await adapter.enqueue(ids.slice(0, 10).map((id) => job(id, { enqueuedAt: 1 })));
    receiver.want({ jobs: 1 });
    await adapter.enqueue(ids.slice(10).map((id) => job(id)));
    await expect.poll(receiver.ids).toEqual(ids);
  });

  it("passes a job that it has no room for to an engine that has", async () => {
    const adapter = await open();
    const busy = await receive(adapter, { demand: { jobs: 1 }, answer: hold });
    await adapter.enqueue([job("endless")]);
    await expect.poll(busy.ids).toEqual(["endless"]);
    await adapter.enqueue([job("fetched", { priority: 1 })]);
    await untilFetched(names.of(QUEUE).lane({ priority: 1 }));
    const idle = await receive(await open());
    await expect.poll(() => idle.jobs).toMatchObject([{ id: "fetched", interruptions: 0 }]);
  });

  it("drains a backlog in strict order of priority", async () => {
    const adapter = await open();
    await adapter.enqueue(numbered(300).map((id, index) => job(id, { priority: [0, 200, 3][index % 3] })));
    const { jobs } = await receive(adapter);
    await expect.poll(() => jobs.length).toBe(300);
    expect(jobs.map(({ priority }) => priority)).toEqual([200, 3, 0].flatMap((priority) => Array(100).fill(priority)));
  });

  it("starts no job that has been held for too much of the ack timeout", async () => {
    const adapter = await open({ ack_timeout_ms: 500 });
    expect(adapter.limits.attemptMs).toBe(250);
    await adapter.enqueue([job("a", { group: "g", runAt: Date.now() + 3_600_000 })]);
    await receive(adapter);
    await untilFetched(names.of(QUEUE).ordered);
    // Only a hand-over lets another consumer have it.
    await asOperator(async (channel) => {
      const { content } = await new Promise((resolve) => channel.consume(names.of(QUEUE).ordered, resolve));
      expect(content.toString()).toContain('"id":"a"');
    });
  });

  it("drops the delayed jobs of an inbox that was removed", async () => {
    const adapter = await open();
    const runAt = Date.now() + 1500;
    await adapter.enqueue([job("old", { runAt })]);
    await adapter.inspect.remove(QUEUE);
    const receiver = await receive(adapter);
    await adapter.enqueue([job("new", { runAt: runAt + 100 })]);
    await expect.poll(receiver.ids).toEqual(["new"]);
  });

  it("dead-letters a message that is not a job", async () => {
    const adapter = await open();
    const receiver = await receive(adapter, { inbox: MAIL });
    for (const queue of [names.of(MAIL).work, names.of(MAIL).ordered]) await publishRaw(queue, "hello\nthere");
    const letter = { body: '"hello\\nthere"', error: expect.stringContaining("NOT_A_JOB") };
    await expect.poll(() => adapter.deadLetters.list(MAIL, WHOLE_PAGE)).toMatchObject({ items: [letter, letter] });
    expect(receiver.jobs).toEqual([]);
  });

  it("dead-letters a job with a misshapen head under its own id, and runs its neighbour", async () => {
    const adapter = await open();
    const receiver = await receive(adapter, { inbox: MAIL });
    const message = (id, damage) =>
      `${JSON.stringify({ id, enqueuedAt: 1, attempts: 0, interruptions: 0, ...damage })}\n{}`;
    const damaged = [{ attempts: "x" }, { headers: {} }, { death: 5 }, { functionId: 7 }];
    await publishRaw(
      names.of(MAIL).work,
      ...damaged.map((damage, n) => message(`bad${n}`, damage)),
      message("good", {}),
    );
    await expect.poll(async () => (await adapter.deadLetters.list(MAIL, WHOLE_PAGE)).items).toHaveLength(4);
    await expect.poll(receiver.ids).toEqual(["good"]);
    expect(await adapter.deadLetters.discard(MAIL, ["bad2"])).toBe(1);
  });

  it("fetches few large jobs ahead while the engine's budget has no room", async () => {
    const adapter = await open();
    await adapter.enqueue(numbered(20).map((id) => job(id, { body: JSON.stringify("x".repeat(50_000)) })));
    const budget = { hasRoom: false, refusals: 0, onTurn() {} };
    const take = (least) => (budget.hasRoom ? least : 0 * budget.refusals++);
    const joinBudget = ({ onTurn }) => Object.assign(budget, { onTurn }) && { take, give() {}, withdraw() {} };
    const started = [];
    const deliver = ({ id }) => new Promise<never>(() => started.push(id));
    (await adapter.subscribe(QUEUE, deliver, { joinBudget })).want({ jobs: 10, bytes: 2 ** 25 });
    await expect.poll(() => budget.refusals).toBeGreaterThan(1);
    expect(await asOperator((channel) => channel.checkQueue(names.of(QUEUE).work))).toMatchObject({ messageCount: 19 });
    budget.hasRoom = true;
    budget.onTurn();
    await expect.poll(() => started).toEqual(numbered(10));
  });

  it("redrives more dead letters than it holds at once", async () => {
    const [adapter, ids] = [await open(), numbered(700)];
    await adapter.enqueue(ids.map((id) => job(id)));
    const doomed = await receive(adapter, { demand: { jobs: 100 }, answer: () => ({ type: "dead", error: ERROR }) });
    await expect.poll(() => doomed.jobs.length).toBe(ids.length);
    await doomed.close();
    expect((await adapter.deadLetters.list(QUEUE, { ...WHOLE_PAGE, limit: 1 })).items).toMatchObject([{ id: "j699" }]);
    expect(await adapter.deadLetters.redrive(QUEUE, "all")).toBe(ids.length);
    const receiver = await receive(adapter);
    await expect.poll(receiver.ids).toEqual(ids);
  });

  describe("heals", () => {
    it.each(["its own", "another"])("a queue that was deleted, and that %s engine makes again", async (engine) => {
      const adapter = await open();
      const producer = engine === "another" ? await open() : adapter;
      const { work, ordered } = names.of(QUEUE);
      const deleteBoth = () => asOperator((channel) => Promise.all([work, ordered].map((q) => channel.deleteQueue(q))));
      await adapter.enqueue([job("deleted"), job("deleted too", { group: "g" })]);
      await deleteBoth();
      await adapter.enqueue([job("a"), job("grouped", { group: "g" })]);
      const receiver = await receive(adapter, { answer: hold });
      await expect.poll(() => receiver.ids().sort()).toEqual(["a", "grouped"]);
      await deleteBoth();
      await expect.poll(() => producer.enqueue([job("b"), job("c", { group: "g" })])).toEqual(["b", "c"]);
      await expect.poll(receiver.ids).toEqual(expect.arrayContaining(["b", "c"]));
    });

    it("a publishing channel that the broker closed", async () => {
      const adapter = await open();
      const receiver = await receive(adapter);
      const oversized = job("oversized", { body: JSON.stringify("x".repeat(LARGEST_MESSAGE)) });
      await expect(adapter.enqueue([oversized])).rejects.toMatchObject({ code: "OUTCOME_UNKNOWN" });
      await adapter.enqueue([job("a")]);
      await expect.poll(receiver.ids).toEqual(["a"]);
    });

    it("a subscription whose queue was deleted", async () => {
      const adapter = await open();
      const receiver = await receive(adapter, { inbox: MAIL });
      const publishAndLook = () => adapter.enqueue([job("a", { to: { topic: MAIL.topic } })]).then(receiver.ids);
      await expect.poll(publishAndLook).toContain("a");
      await asOperator((channel) => channel.deleteQueue(names.of(MAIL).work));
      receiver.jobs.length = 0;
      await expect.poll(publishAndLook).toContain("a");
    });

    it("a catalog that was deleted", async () => {
      const adapter = await open();
      await adapter.enqueue([job("a", { priority: 7 })]);
      await asOperator((channel) => channel.deleteQueue(names.catalog));
      const other = await open();
      await expect.poll(() => other.inspect.stats(QUEUE)).toMatchObject({ waiting: 1 });
    });

    it("a connection that has gone silent", async ({ onTestFinished }) => {
      const proxy = await startProxy(broker.port);
      const adapter = await open({ url: `amqp://127.0.0.1:${proxy.port}?heartbeat=1` });
      onTestFinished(() => proxy.close());
      const receiver = await receive(adapter);
      proxy.freeze();
      await expect(adapter.enqueue([job("unheard")])).rejects.toMatchObject({
        code: expect.stringMatching(/^(NOT|OUT)/),
      });
      await expect.poll(() => adapter.enqueue([job("a")])).toEqual(["a"]);
      await expect.poll(receiver.ids).toContain("a");
    });
  });
});
