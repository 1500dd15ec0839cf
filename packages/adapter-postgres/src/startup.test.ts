import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { inspect } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { reservePort } from "../../../test-support/ports.ts";
import { hasPostgres, startPostgres } from "../../../test-support/postgres.ts";
import { makeCertificate } from "../../../test-support/redis-deployments.ts";
import { startProxy } from "../../../test-support/tcp-proxy.ts";
import { open, own, settingsFor, sharedPostgres } from "../test-support/rig.ts";

/** All that a logger could print of the error. */
const failureOf = (config, options?) => open("state", config, options).then(() => "It opened.", inspect);

test.each([
  [{}, "postgres_url"],
  [{ postgres_url: "mysql://app:hunter2@127.0.0.1:1/app" }, "Expected postgres://"],
  [{ postgres_url: "postgres://app:hunter2#@127.0.0.1:1/app" }, "Percent-encode"],
  [{ postgres_url: "postgres://127.0.0.1:1/app", schema: "é".repeat(32) }, "1 to 63 bytes"],
])("refuses the settings %j", async (config, problem) => {
  const failure = await failureOf(config);
  expect(failure).toContain(problem);
  expect(failure).not.toContain("hunter2");
});

test("names an unreachable server, but not its password", async () => {
  const address = `127.0.0.1:${await reservePort()}/app`;
  const failure = await failureOf({ postgres_url: `postgres://app:hunter2@${address}`, connect_timeout_ms: 100 });
  expect(failure).toContain(`Cannot use PostgreSQL at postgres://${address}`);
  expect(failure).not.toContain("hunter2");
});

describe.skipIf(!hasPostgres)("starting", () => {
  const postgres = sharedPostgres();

  test("makes the tables once when engines start together, in a schema of any name", async () => {
    const settings = settingsFor(postgres, { schema: `A "b".c'; $$ --\\ é` });
    const [first, ...others] = await Promise.all(Array.from({ length: 6 }, () => open("state", settings)));
    await first.set("scope", "key", "1");
    for (const other of others) expect(await other.get("scope", "key")).toBe("1");
  });

  test.each(["UPDATE iii_format SET state_shards", "INSERT INTO engines"])(
    "outlasts a lost reply to %s",
    async (write) => {
      const proxy = await startProxy(postgres.port);
      onTestFinished(proxy.close);
      let [isWritten, isCut] = [false, false];
      proxy.cutReply((bytes) => {
        isWritten ||= bytes.includes(write);
        isCut = isWritten && bytes.includes("COMMIT\0");
        return isCut;
      });
      const postgres_url = `postgres://app@127.0.0.1:${proxy.port}/app`;
      const outcome = await failureOf(settingsFor(postgres, { postgres_url, connect_timeout_ms: "50s" }));
      expect({ outcome, isCut }).toEqual({ outcome: "It opened.", isCut: true });
    },
  );

  test("needs only a schema of its own", async () => {
    await postgres.sql("CREATE ROLE tenant LOGIN", "CREATE SCHEMA rented AUTHORIZATION tenant");
    const postgres_url = postgres.urlOf("tenant");
    expect(await failureOf({ postgres_url })).toContain("make it the schema's owner");
    expect(await failureOf({ postgres_url, schema: "rented" })).toBe("It opened.");
  });

  test("leaves a schema alone that has a table of the same name", async () => {
    await postgres.sql("SET ROLE app", "CREATE SCHEMA taken", "CREATE TABLE taken.jobs ()");
    expect(await failureOf(settingsFor(postgres, { schema: "taken" }))).toContain("Choose a schema that holds nothing");
    expect(await postgres.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'taken'")).toBe("jobs");
  });

  test("refuses a newer format, at the start and from the moment that it is raised", async () => {
    const settings = settingsFor(postgres);
    const state = await open("state", settings);
    await postgres.sql(`UPDATE ${settings.schema}.iii_format SET version = 99`);
    expect(await failureOf(settings)).toContain("format 99");
    await expect(state.set("scope", "key", "1")).rejects.toMatchObject({
      code: "NOT_APPLIED",
      message: expect.stringContaining("Upgrade this engine"),
    });
  });

  test("refuses a database that cannot hold all text", async () => {
    await postgres.sql("CREATE DATABASE latin OWNER app ENCODING 'LATIN1' TEMPLATE template0");
    expect(await failureOf({ postgres_url: postgres.urlOf("app", "latin") })).toContain("ENCODING 'UTF8'");
  });

  test("is not misled by a role's own defaults", async () => {
    const defaults = ["default_transaction_isolation = serializable", "extra_float_digits = -5", "search_path = ''"];
    await postgres.sql("CREATE ROLE odd LOGIN IN ROLE app", ...defaults.map((each) => `ALTER ROLE odd SET ${each}`));
    const { transactional } = await open("state", settingsFor({ url: postgres.urlOf("odd") }));
    const [key, entry] = [
      { scope: "s", key: "k" },
      { value: "1", version: "v", expiresAt: 1_900_000_000_123 },
    ];
    await transactional.commit([{ checks: [], writes: [{ ...key, entry }], jobs: [] }]);
    expect((await transactional.read([key], 100)).entries).toEqual([entry]);
  });
});

test.skipIf(!hasPostgres)("waits for a late server, and checks its certificate and the password", async () => {
  const certificate = await makeCertificate();
  onTestFinished(certificate.remove);
  const files = {
    "server.crt": readFileSync(certificate.certFile),
    "server.key": readFileSync(certificate.keyFile),
    "pg_hba.conf": "host all postgres 127.0.0.1/32 trust\nhostssl all app 127.0.0.1/32 scram-sha-256\n",
  };
  const postgres = await own(startPostgres({ config: ["ssl = on", "fsync = off"], files }));
  await postgres.sql("ALTER ROLE app PASSWORD 's3cret/@ x'");
  const urlWith = (password, query) => ({ postgres_url: `${postgres.urlOf(`app:${password}`)}?${query}` });
  const right = encodeURIComponent("s3cret/@ x");

  await postgres.kill();
  const verified = { ...urlWith(right, "sslmode=verify-full&sslrootcert=cert.pem"), connect_timeout_ms: "50s" };
  const [outcome] = await Promise.all([
    failureOf(verified, { baseDir: dirname(certificate.certFile) }),
    postgres.start(),
  ]);
  expect(outcome).toBe("It opened.");
  expect(await failureOf(urlWith(right, "sslmode=require"))).toBe("It opened.");
  expect(await failureOf(urlWith(right, "sslmode=verify-full"))).toContain("self-signed certificate");
  expect(await failureOf(urlWith(right, "sslmode=verify-full&sslrootcert=none.pem"))).toMatch(/Cannot use .*none\.pem/);
  expect(await failureOf(urlWith(right, ""))).toContain("no encryption");
  const failure = await failureOf(urlWith("hunter2", "sslmode=require"));
  expect(failure).toContain("password authentication failed");
  expect(failure).not.toContain("hunter2");
});
