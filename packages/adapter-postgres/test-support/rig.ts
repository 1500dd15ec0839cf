import { randomUUID } from "node:crypto";
import { EngineBuilder, silentLogger } from "@iii-ts/core";
import pg from "pg";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { startPostgres } from "../../../test-support/postgres.ts";
import "../src/index.ts";

/** One server for the tests of a suite. Its members are there once they run. */
export function sharedPostgres(options = {}) {
  const shared = {} as Awaited<ReturnType<typeof startPostgres>>;
  beforeAll(
    async () => Object.assign(shared, await startPostgres({ config: ["fsync = off"], ...options })) && undefined,
  );
  afterAll(() => shared.stop());
  return shared;
}

// Everything below ends with the test that made it.

export async function own(starting) {
  const server = await starting;
  onTestFinished(() => server.stop());
  return server;
}

/** The settings for a schema that no other test has. */
export function settingsFor({ url }, more = {}) {
  return { postgres_url: url, schema: `s${randomUUID().slice(0, 8)}`, ...more };
}

export async function open(kind, config, options = {}) {
  const engine = await new EngineBuilder({ log: silentLogger, ...options }).build();
  onTestFinished(() => engine.shutdown());
  const adapter = await engine.openAdapter(kind, { name: "postgres", config });
  onTestFinished(() => adapter.destroy());
  return adapter;
}

/** A connection of an application's own. It gives the rows of a statement. */
export async function connect(url) {
  const client = await new pg.Client(url).on("error", () => {}).connect();
  onTestFinished(() => client.end());
  return async (sql, ...values) => (await client.query(sql, values)).rows;
}

export function recordingLog() {
  const warnings = [];
  const note = (_fields, message) => warnings.push(message);
  return { warnings, log: { ...silentLogger, warn: note, error: note } };
}
