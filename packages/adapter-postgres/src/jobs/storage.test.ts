import { randomBytes } from "node:crypto";
import { describe, expect, test } from "vitest";
import { hasPostgres } from "../../../../test-support/postgres.ts";
import { consume, DONE, job, proxyTo, QUEUE } from "../../../../test-support/redis-adapters.ts";
import { connect, open, settingsFor, sharedPostgres } from "../../test-support/rig.ts";

const jobs = (count, details = (_n) => ({})) => Array.from({ length: count }, (_, n) => job(undefined, details(n)));
const textOf = (bytes) => JSON.stringify(randomBytes(bytes / 2).toString("hex"));

describe.skipIf(!hasPostgres)("the tables of jobs", () => {
  const postgres = sharedPostgres({ config: ["fsync = off", "autovacuum = off"] });
  const rowsIn = async ({ schema }, ...tables) =>
    Number(
      await postgres.sql(`SELECT ${tables.map((table) => `(SELECT count(*) FROM ${schema}.${table})`).join("+")}`),
    );

  test("hold a large body once for all its jobs, until the last has gone", async () => {
    const settings = settingsFor(postgres);
    const queue = await open("queue", settings);
    const inboxes = ["a", "b", "c"].map((subscription) => ({ topic: "news", subscription }));
    const consumers = await Promise.all(inboxes.map((inbox) => consume(queue, { inbox })));
    const message = job("message", { to: { topic: "news" }, functionId: undefined, body: textOf(100_000) });
    await queue.enqueue([message]);
    await queue.enqueue([message, { ...message, to: { topic: "unheard" }, body: textOf(100_000) }]);
    await expect
      .poll(() => consumers.map(({ deliveries }) => deliveries[0]?.body === message.body))
      .toEqual([true, true, true]);

    consumers[0].deliveries[0].answer(DONE);
    await queue.control.cancel(inboxes[1], "message");
    await expect.poll(() => rowsIn(settings, "jobs")).toBe(1);
    expect(await rowsIn(settings, "bodies")).toBe(1);
    await queue.inspect.remove(inboxes[2]);
    expect(await rowsIn(settings, "bodies")).toBe(0);
  });

  test("keep nothing of a removed inbox, and all of its neighbour", async () => {
    const settings = settingsFor(postgres);
    const queue = await open("queue", settings);
    await queue.enqueue([
      ...jobs(2500, (n) => ({ group: `g${n}`, limitKey: `k${n % 3}` })),
      job("stays", { to: { queue: "other" } }),
    ]);
    await queue.inspect.remove(QUEUE);
    await expect.poll(() => rowsIn(settings, "tails", "admissions", "index_entries", "removed_inboxes")).toBe(0);
    expect(await rowsIn(settings, "jobs", "inboxes", "summaries")).toBe(3);
  });

  test("keep nothing of a quiet key or an expired history", async () => {
    const settings = settingsFor(postgres);
    const queue = await open("queue", settings);
    await queue.enqueue(jobs(30, (n) => ({ limitKey: `k${n % 10}` })));
    const filing = { at: 1, labels: ["all"] };
    const finish = async () => ({ type: "done", keep: { result: "1", until: Date.now() + 20 }, filing });
    const perKey = { concurrency: 1, rateLimit: { max: 2, perMs: 50 } };
    (await queue.subscribe(QUEUE, finish, { perKey })).want({ jobs: 10, bytes: 1000 });
    await expect.poll(() => rowsIn(settings, "jobs", "index_entries")).toBe(0);
  });

  test("find nothing under an id that they could not hold", async () => {
    const queue = await open("queue", settingsFor(postgres));
    await queue.enqueue([job("a")]);
    expect(await queue.control.get(QUEUE, "a\0")).toBeUndefined();
    expect(await queue.deadLetters.redrive(QUEUE, ["a\0", "\ud800"])).toBe(0);
  });

  test("are searched past finished jobs that an open transaction keeps, whatever the statistics say", async () => {
    const settings = settingsFor(postgres);
    const queue = await open("queue", settings);
    await postgres.sql("ANALYZE");
    const application = await connect(postgres.url);
    await application("BEGIN");
    await application("SELECT txid_current()");

    const count = 3000;
    await queue.enqueue(jobs(count));
    const { consumer, deliveries } = await consume(queue, { outcome: DONE, jobs: 20 });
    await expect.poll(() => deliveries.length).toBe(count);
    await consumer.close();
    await queue.destroy();

    // A connection reports what it read when it ends.
    const where = `WHERE schemaname = '${settings.schema}' AND relname IN ('jobs', 'summaries')`;
    const sum = async (column, view) => Number(await postgres.sql(`SELECT sum(${column}) FROM ${view} ${where}`));
    await expect.poll(() => sum("n_tup_del", "pg_stat_user_tables")).toBe(count);
    const read =
      (await sum("idx_tup_read", "pg_stat_user_indexes")) + (await sum("seq_tup_read", "pg_stat_user_tables"));
    expect(read).toBeLessThan(count * 10);
  });

  describe("after a wrong guess", () => {
    /** Enqueues until the engine has begun to guess. */
    async function guessing() {
      const settings = settingsFor(postgres);
      const queue = await open("queue", settings);
      const sql = await connect(postgres.url);
      await sql(`SET search_path = ${settings.schema}; CREATE SEQUENCE guesses; SELECT nextval('guesses');
        ALTER FUNCTION hold_inbox RENAME TO hold;
        CREATE FUNCTION hold_inbox(text, text, text, float8, float8) RETURNS float8 LANGUAGE sql
          AS 'SELECT nextval(''guesses''); SELECT hold($1, $2, $3, $4, $5)'`);
      const guesses = async () => Number((await sql("SELECT last_value FROM guesses"))[0].last_value) - 1;
      const ids = [];
      while ((await guesses()) === 0) ids.push(...(await queue.enqueue([job()])));
      return { settings, queue, ids };
    }
    async function expectDelivered(queue, ids) {
      const { deliveries } = await consume(queue, { outcome: DONE });
      await expect.poll(() => deliveries.map(({ id }) => id)).toEqual(ids);
    }

    test("that the inbox is unchanged, keep another engine's job in its place", async () => {
      const { settings, queue, ids } = await guessing();
      const other = await open("queue", settings);
      await queue.enqueue([job("before")]);
      await other.enqueue([job("other")]);
      await queue.enqueue([job("after")]);
      await expectDelivered(queue, [...ids, "before", "other", "after"]);
    });

    test("that an id is new, store it once", async () => {
      const { queue, ids } = await guessing();
      expect([...(await queue.enqueue([job(ids[0]), job("new")])).duplicates]).toEqual([0]);
      await expectDelivered(queue, [...ids, "new"]);
    });
  });

  test("take and give a body that the link needs longer for than a call may be silent", async () => {
    const proxy = await proxyTo(postgres);
    const queue = await open(
      "queue",
      settingsFor({ url: `postgres://app@127.0.0.1:${proxy.port}/app` }, { call_timeout_ms: 1000 }),
    );
    proxy.shape({ bytesPerSecond: 1_000_000 });
    const body = textOf(1_500_000);
    await queue.enqueue([job("large", { body })]);
    const { deliveries } = await consume(queue, { outcome: DONE });
    await expect.poll(() => deliveries.map((each) => each.body === body)).toEqual([true]);
  });
});
