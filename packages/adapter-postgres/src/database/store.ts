import { setTimeout as sleep } from "node:timers/promises";
import { EngineError, type Guarantees } from "@iii-ts/core";
import { repeat, requireShardCount, type ShardPlace } from "@iii-ts/core/adapter";
import { codeOf, ignore, recoveryDelayMs } from "@iii-ts/core/protocol";
import type { PostgresConfig } from "../config.ts";
import { Channel } from "./channel.ts";
import { Database, type Host, isDisconnection, reasonOf } from "./database.ts";
import { install, NOW } from "./schema.ts";
import { checkServer, type Facts, factsOf, risksOf } from "./server.ts";

/** How often an engine that gets no notifications looks for the work of others. */
export const POLL_MS = 200;
const CHECKS_PER_LEASE = 3;
const RECONNECT_MS = 500;

const REMEDIES: Record<string, string> = {
  "42501": "Let the role create the schema, or make it the schema's owner.",
  "42P07": "Choose a schema that holds nothing else.",
};

/** One adapter's share of a schema, on a server that has passed the checks at start. */
export interface Store {
  /** The value of its rows' `store` column. */
  readonly name: string;
  /** Tells its data from all other data, by whatever address it is reached. */
  readonly id: string;
  readonly database: Database;
  readonly channel: Channel;
  readonly guarantees: Guarantees;
  isOpenElsewhere(): Promise<boolean>;
  /** Runs housekeeping now and after each interval, until the store closes. */
  every(intervalMs: number, work: () => Promise<unknown>): void;
  close(): Promise<void>;
}

/** Keeps trying a step of the start for `connect_timeout_ms`, so it must be one that can be repeated. */
async function atStart<T>(database: Database, step: () => Promise<T>): Promise<T> {
  const deadline = performance.now() + database.config.connect_timeout_ms;
  for (let failures = 1; ; failures++) {
    try {
      return await step();
    } catch (error) {
      const { cause } = error as Error;
      const mayPass = isDisconnection(cause);
      const remedy = mayPass
        ? "Check that it is running, and the address in postgres_url."
        : REMEDIES[codeOf(cause) ?? ""];
      if (!mayPass || performance.now() >= deadline) throw unusable(database, `${reasonOf(cause)}. ${remedy ?? ""}`);
      await sleep(recoveryDelayMs(failures));
    }
  }
}

function prepare(database: Database): Promise<[Facts, schemaId: string]> {
  return database.run(async (transaction) => {
    const facts = await factsOf(transaction);
    checkServer(facts);
    return [facts, await install(transaction, database.config.schema)];
  });
}

function unusable({ location }: Database, problem: string): EngineError {
  return new EngineError("BACKEND_UNAVAILABLE", `Cannot use PostgreSQL at ${location}: ${problem.trim()}`);
}

function pollingNote({ fault }: Channel): string[] {
  const effect = `Jobs from other engines and from SQL are found by polling, up to ${POLL_MS} ms late`;
  return fault ? [`${effect}, since ${fault}.`] : [];
}

/** The first engine stores its count. */
async function claimShardCount(database: Database, shard: ShardPlace): Promise<void> {
  const claim = "UPDATE iii_format SET state_shards = coalesce(state_shards, $1) RETURNING state_shards";
  const [row] = await atStart(database, () =>
    database.transact("write", (transaction) => transaction.send<[number]>(claim, [shard.count])),
  );
  requireShardCount(Number(row?.[0]), shard, database.location);
}

/** `shard` is given for state. */
export async function openStore(host: Host, config: PostgresConfig, name: string, shard?: ShardPlace): Promise<Store> {
  const database = Database.open(host, config);
  try {
    return await startStore(database, shard?.index ? `${name}/${shard.index + 1}` : name, shard);
  } catch (error) {
    await database.close();
    throw error;
  }
}

async function startStore(database: Database, name: string, shard: ShardPlace | undefined): Promise<Store> {
  const { config, host, location } = database;
  let [facts, schemaId] = await atStart(database, () => prepare(database));
  if (shard) await claimShardCount(database, shard);
  const id = `${schemaId}/${name}`;
  const channel = new Channel(database, id);
  const signIn = (): Promise<void> =>
    database.transact("write", async (transaction) => {
      // A reload or a failover may bring other settings.
      facts = await factsOf(transaction);
      transaction.send(
        `DELETE FROM engines WHERE id = $1 OR id IN (SELECT id FROM engines WHERE expires_at < ${NOW} FOR UPDATE SKIP LOCKED)`,
        [channel.id],
      );
      transaction.send(`INSERT INTO engines VALUES ($1, $2, ${NOW} + $3, $4)`, [
        channel.id,
        name,
        config.lease_ms,
        channel.serverPid,
      ]);
    });

  await channel.check();
  if (channel.fault && config.listen_url) {
    throw unusable(database, `listen_url fails (${channel.fault}). Point it at the same database, with no pooler.`);
  }
  await atStart(database, signIn);

  let isClosed = false;
  let isWarned = false;
  const stops: (() => void)[] = [];
  const every: Store["every"] = (intervalMs, work) => void stops.push(repeat(intervalMs, work, ignore));
  const heartbeatMs = config.lease_ms / CHECKS_PER_LEASE;
  let checkedAt = performance.now();
  every(Math.min(heartbeatMs, RECONNECT_MS), async () => {
    if (channel.isBroken || performance.now() - checkedAt >= heartbeatMs) {
      checkedAt = performance.now();
      await channel.check();
      if (!isClosed) await signIn();
    }
    if (channel.fault && !isWarned && !isClosed) host.log.warn({ location }, pollingNote(channel).join());
    isWarned = channel.fault !== undefined;
  });

  return {
    name,
    id,
    database,
    channel,
    every,
    guarantees: {
      shared: true,
      location,
      get survives() {
        return risksOf(facts)[0]?.[0] ?? "power-loss";
      },
      get notes() {
        return [...risksOf(facts).map(([, note]) => note), ...pollingNote(channel)];
      },
    },
    async isOpenElsewhere() {
      // An engine that was killed leaves its row, but not its connection.
      const sql = `SELECT FROM engines WHERE store = $1 AND id <> $2 AND expires_at > ${NOW}
        AND (listener_pid IS NULL OR listener_pid IN (SELECT pid FROM pg_stat_activity))`;
      return (await database.query(sql, [name, channel.id])).length > 0;
    },
    async close() {
      isClosed = true;
      for (const stop of stops) stop();
      await database.close((transaction) => void transaction.send("DELETE FROM engines WHERE id = $1", [channel.id]));
    },
  };
}
