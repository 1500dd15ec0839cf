import { deferred } from "@iii-ts/core/protocol";
import { parseConfig } from "@iii-ts/core/worker";
import { describe, expect, onTestFinished, test } from "vitest";
import { hasPgbouncer, hasPostgres, startPgbouncer, startPostgres } from "../../../test-support/postgres.ts";
import { consume, DONE, job, proxyTo, QUEUE } from "../../../test-support/redis-adapters.ts";
import { connect, open, own, recordingLog, settingsFor, sharedPostgres } from "../test-support/rig.ts";
import { postgresConfig } from "./config.ts";
import { Database } from "./database/database.ts";

/** So long that no heartbeat comes to a test's aid. */
const lease_ms = "1h";

describe.skipIf(!hasPostgres)("a server that changes", () => {
  const postgres = sharedPostgres({ config: [] });
  const set = (setting) => postgres.sql(`ALTER SYSTEM ${setting}`, "SELECT pg_reload_conf()");

  test("is reported for what its settings and standbys mean, and a standby is refused", async () => {
    const { guarantees } = await open("queue", settingsFor(postgres, { lease_ms: 300 }));
    const expectReport = (survives, ...notes) =>
      expect
        .poll(() => [guarantees.survives, ...guarantees.notes])
        .toEqual([survives, ...notes.map((note) => expect.stringContaining(note))]);
    await expectReport("power-loss");
    await set("SET fsync = off");
    await expectReport("process-kill", "fsync");
    await set("SET synchronous_commit = off");
    await expectReport("nothing", "synchronous_commit", "fsync");
    await set("RESET ALL");

    const standby = await own(startPostgres({ standbyOf: postgres }));
    await expectReport("unknown", "Set synchronous_standby_names");
    await expect(open("state", settingsFor(standby))).rejects.toThrow("it is read-only");
    await set("SET synchronous_standby_names = '*'");
    await expectReport("power-loss");
    await set("RESET ALL");
  });

  test("is neither read nor written while it is read-only", async () => {
    const state = await open("state", settingsFor(postgres));
    const refusal = { code: "NOT_APPLIED", message: expect.stringContaining("it is read-only") };
    await set("SET default_transaction_read_only = on");
    await expect.poll(() => state.get("scope", "key").catch((error) => error)).toMatchObject(refusal);
    await expect(state.set("scope", "key", "1")).rejects.toMatchObject(refusal);
    await set("RESET ALL");
    await expect.poll(() => state.set("scope", "key", "2")).toEqual({ after: "2" });
  });

  test("keeps what it acknowledged through a crash, and the consumer goes on", async () => {
    const queue = await open("queue", settingsFor(postgres, { lease_ms: 1500 }));
    const { consumer, ids } = await consume(queue, { outcome: DONE, jobs: 0 });
    await queue.enqueue([job("before")]);
    await postgres.kill();
    await expect(queue.enqueue([job("during")])).rejects.toMatchObject({ code: "NOT_APPLIED" });
    consumer.want({ jobs: 10, bytes: 1000 });
    await postgres.start();
    await expect.poll(() => queue.enqueue([job("after")])).toEqual(["after"]);
    await expect.poll(ids).toEqual(["before", "after"]);
  });
});

describe.skipIf(!hasPostgres)("an engine's connections", () => {
  const postgres = sharedPostgres();

  test("are replaced unnoticed when the server has ended them", async () => {
    const proxy = await proxyTo(postgres);
    const state = await open("state", settingsFor({ url: `postgres://app@127.0.0.1:${proxy.port}/app` }, { lease_ms }));
    await Promise.all(["a", "b", "c"].map((key) => state.set("scope", key, "1")));
    proxy.cut();
    expect(await state.set("scope", "a", "2")).toEqual({ before: "1", after: "2" });
  });

  test("give up their locks when the engine freezes in a transaction", async () => {
    const settings = settingsFor(postgres);
    const queue = await open("queue", settings);
    await queue.enqueue([job("first")]);
    const frozen = new Database({ baseDir: "." }, parseConfig(postgresConfig, { ...settings, call_timeout_ms: 2000 }));
    const [locked, thawed] = [deferred(), deferred()];
    const work = frozen.transact("write", async (transaction) => {
      await transaction.query("SELECT FROM inboxes FOR UPDATE");
      locked.resolve();
      await thawed.promise;
    });
    await locked.promise;
    expect(await queue.enqueue([job("second")])).toEqual(["second"]);
    thawed.resolve();
    await Promise.allSettled([work, frozen.close()]);
  });

  test("serve a burst that takes longer than a call may be silent", async () => {
    const settings = settingsFor(postgres, { pool_size: 1, call_timeout_ms: 1500 });
    await open("queue", settings);
    const database = new Database({ baseDir: "." }, parseConfig(postgresConfig, settings));
    onTestFinished(() => database.close());
    const burst = Array.from({ length: 20 }, (_, n) => database.query("SELECT $1::int FROM pg_sleep(0.1)", [n]));
    expect((await Promise.all(burst)).flat(2)).toEqual([...burst.keys()]);
  });
});

describe.skipIf(!hasPgbouncer)("behind pgbouncer in transaction mode", () => {
  const postgres = sharedPostgres();
  const pooled = async (more) =>
    settingsFor(await own(startPgbouncer(postgres, { config: ["default_pool_size = 2"] })), { lease_ms, ...more });

  async function expectJobsToCross(settings, options?) {
    const [sender, receiver] = [await open("queue", settings), await open("queue", settings, options)];
    const { ids } = await consume(receiver, { outcome: DONE });
    for (const id of ["a", "b", "c"]) {
      await sender.enqueue([job(id)]);
      await expect.poll(() => sender.control.get(QUEUE, id)).toBeUndefined();
    }
    expect(ids()).toEqual(["a", "b", "c"]);
    return receiver.guarantees.notes.join();
  }

  test("polls for other engines' jobs, says so, and leaves nothing on the pooler's connections", async () => {
    const [settings, { log, warnings }] = [await pooled({}), recordingLog()];
    expect(await expectJobsToCross(settings, { log })).toContain("Set listen_url");
    expect(warnings).toEqual([expect.stringContaining("Set listen_url")]);

    const clients = [await connect(settings.postgres_url), await connect(settings.postgres_url)];
    for (const query of clients) await query("BEGIN");
    for (const query of clients) {
      const left = await query(`SELECT name FROM pg_settings WHERE source = 'session'
        UNION ALL SELECT name FROM pg_prepared_statements UNION ALL SELECT pg_listening_channels()`);
      expect(left.filter(({ name }) => !/^(application_name|transaction_)/.test(name))).toEqual([]);
      await query("COMMIT");
    }
  });

  test("hears of them through listen_url", async () => {
    expect(await expectJobsToCross(await pooled({ listen_url: postgres.url }))).not.toContain("listen_url");
  });

  test("refuses a listen_url that hears nothing", async () => {
    const settings = await pooled({ listen_url: postgres.urlOf("app", "postgres"), call_timeout_ms: 1000 });
    await expect(open("queue", settings)).rejects.toThrow("listen_url fails");
  });
});
