import { Socket } from "node:net";
import { type AdapterHost, notApplied, outcomeUnknown } from "@iii-ts/core";
import { type Eventually, Outstanding } from "@iii-ts/core/adapter";
import { codeOf, ignore, messageOf, settlesWithin } from "@iii-ts/core/protocol";
import pLimit, { type LimitFunction } from "p-limit";
import pg from "pg";
import { connectionString, locationOf, type PostgresConfig } from "../config.ts";
import { FORMAT, WRONG_GUESS } from "./schema.ts";
import { Silence, Transaction } from "./transaction.ts";

export type Host = Pick<AdapterHost, "baseDir" | "clock" | "log">;
type Work<T> = (transaction: Transaction) => Eventually<T>;

/** Calls that waited behind one that got no answer fail with it, as do those that their callers had held back. */
const SHARED_FAILURE_MS = 20;

const DEADLOCK = "40P01";
const READ_ONLY = "it is read-only, as a standby is. Point postgres_url at the primary";
const TABLES_GONE = "the adapter's tables are gone. Restore them, or restart the engine to begin with empty ones";
const EXPLANATIONS: Record<string, string> = { "25006": READ_ONLY, "42883": TABLES_GONE, "42P01": TABLES_GONE };

export function reasonOf(error: unknown): string {
  if (error instanceof AggregateError) return reasonOf(error.errors[0]);
  return EXPLANATIONS[codeOf(error) ?? ""] ?? messageOf(error);
}

/** Whether the link failed, or the server ended it, as opposed to refusing a statement or a login. */
export function isDisconnection(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return /^(08|57P0|53300|25P03)/.test(error.code ?? "");
  const { syscall = "" } = Object(error instanceof AggregateError ? error.errors[0] : error);
  return (
    error instanceof Silence ||
    /connect|getaddrinfo|read|write/.test(syscall) ||
    /terminated|not queryable/.test(messageOf(error))
  );
}

/** A pooler makes up the process id that it gives a client. */
export function isDirect(client: pg.Client, serverPid: unknown): boolean {
  return serverPid === (client as { processID?: number }).processID;
}

/** Sets what an engine's transactions rely on, for the `SESSION` or for the one transaction (`LOCAL`). */
export function settingsFor(scope: "SESSION" | "LOCAL", schema: string, timeoutMs: number): string {
  const settings = [
    `search_path = ${pg.escapeIdentifier(schema)}, pg_temp`,
    "extra_float_digits = 1",
    // Only index lookups are left to the planner, since a queue that was empty when it was analysed may now be long.
    ...["seqscan", "bitmapscan", "sort", "hashjoin", "mergejoin"].map((plan) => `enable_${plan} = off`),
    "jit = off",
    "plan_cache_mode = force_generic_plan",
    // An engine that is frozen or cut off loses its locks before the others give up waiting for them.
    `idle_in_transaction_session_timeout = ${Math.ceil(timeoutMs / 2)}`,
    `tcp_user_timeout = ${timeoutMs}`,
    `lock_timeout = ${timeoutMs}`,
  ];
  return settings.map((setting) => `SET ${scope} ${setting};`).join("");
}

const inUse = new WeakMap<PostgresConfig, Database>();

/** The connections to one schema. Behind a pooler, none has a setting, a plan or a lock that outlasts a transaction. */
export class Database {
  readonly host: Host;
  readonly config: PostgresConfig;
  readonly location: string;
  readonly #sockets = new Set<Socket>();
  readonly #idle = new Set<pg.Client>();
  readonly #direct = new WeakMap<pg.Client, boolean>();
  readonly #unfinished = new Outstanding();
  readonly #pool: pg.Pool;
  readonly #timeoutMs: number;
  readonly #turns: LimitFunction;
  #lastSilence: { error: unknown; at: number } | undefined;
  #users = 0;

  /** The shards of one store have the same `config` object, and share a pool. Each of them closes it. */
  static open(host: Host, config: PostgresConfig): Database {
    const database = inUse.get(config) ?? new Database(host, config);
    inUse.set(config, database);
    database.#users++;
    return database;
  }

  private constructor(host: Host, config: PostgresConfig) {
    this.host = host;
    this.config = config;
    this.location = locationOf(config);
    this.#timeoutMs = Math.ceil(config.call_timeout_ms);
    this.#turns = pLimit(config.pool_size);
    this.#pool = new pg.Pool({ ...this.clientConfig(config.postgres_url), max: config.pool_size })
      .on("connect", (client) => client.on("error", ignore))
      .on("release", (_, client) => this.#idle.add(client))
      .on("acquire", (client) => this.#idle.delete(client))
      .on("remove", (client) => this.#idle.delete(client))
      .on("error", ignore);
  }

  /** A client made from this closes with the database. */
  clientConfig(url: string): pg.ClientConfig {
    return {
      connectionString: connectionString(url, this.host.baseDir),
      fallback_application_name: "iii",
      connectionTimeoutMillis: this.#timeoutMs,
      pipeline: true,
      stream: () => {
        const socket = new Socket().once("close", () => this.#sockets.delete(socket));
        this.#sockets.add(socket);
        return socket;
      },
    };
  }

  /** A `read` sees one snapshot. A `write` locks what it depends on. It rejects with `notApplied` or `outcomeUnknown`. */
  transact<T>(access: "read" | "write", work: Work<T>): Promise<T> {
    const isolation = access === "read" ? "REPEATABLE READ" : "READ COMMITTED";
    const result = this.run(work, isolation, `SELECT check_access(${FORMAT})`);
    this.#unfinished.add(result);
    return result;
  }

  query<Row extends unknown[]>(sql: string, values: unknown[]): Promise<Row[]> {
    return this.transact("read", (transaction) => transaction.query<Row>(sql, values));
  }

  /** As `transact`, for the start, when there may be no tables. It waits its turn for as long as the server answers. */
  run<T>(work: Work<T>, isolation = "READ COMMITTED", opening = ""): Promise<T> {
    const askedAt = performance.now();
    return this.#turns(() => {
      const silence = this.#lastSilence;
      if (silence && askedAt < silence.at + SHARED_FAILURE_MS) throw this.#failure(silence.error, false);
      return this.#attempt(work, isolation, opening, this.config.pool_size);
    });
  }

  async #attempt<T>(work: Work<T>, isolation: string, opening: string, retries: number): Promise<T> {
    const client = await this.#connect();
    const isReused = this.#direct.has(client);
    const transaction = new Transaction(client, this.#timeoutMs, this.#direct.get(client) ?? false);
    try {
      const settings = (scope: "SESSION" | "LOCAL"): string => settingsFor(scope, this.config.schema, this.#timeoutMs);
      if (!this.#direct.has(client)) {
        const [found] = await transaction.query("SELECT pg_backend_pid()");
        this.#direct.set(client, isDirect(client, found?.[0]));
        if (this.#direct.get(client)) await transaction.query(settings("SESSION"));
      }
      const local = this.#direct.get(client) ? "" : settings("LOCAL");
      transaction.query(`BEGIN ISOLATION LEVEL ${isolation}; ${local} ${opening}`).catch(ignore);
      const result = await work(transaction);
      await transaction.end((isBroken) => client.release(isBroken));
      return result;
    } catch (error) {
      transaction.abandon();
      client.release(true);
      const { failure, mayHaveCommitted } = transaction;
      if (failure instanceof Silence) this.#lastSilence = { error: failure, at: performance.now() };
      if (failure instanceof Silence || codeOf(failure) === "25006") {
        // The idle ones lead to the same server, which may have been replaced.
        for (const idle of this.#idle) idle.connection.stream.destroy();
      } else if (
        (codeOf(failure) === DEADLOCK || codeOf(failure) === WRONG_GUESS || (isReused && isDisconnection(failure))) &&
        !mayHaveCommitted &&
        retries > 0
      ) {
        return this.#attempt(work, isolation, opening, retries - 1);
      }
      throw this.#failure(failure ?? error, mayHaveCommitted);
    }
  }

  /** Lets the transactions under way end, and then tries `lastWork`. */
  async close(lastWork?: Work<void>): Promise<void> {
    const ended = async (): Promise<void> => {
      await this.#unfinished.settled();
      if (lastWork) await this.transact("write", lastWork);
    };
    await settlesWithin(ended(), this.#timeoutMs);
    if (--this.#users > 0) return;
    inUse.delete(this.config);
    this.#pool.end().catch(ignore);
    // A polite end would wait for a silent server for ever.
    for (const socket of this.#sockets) socket.destroy();
  }

  async #connect(): Promise<pg.PoolClient> {
    try {
      return await this.#pool.connect();
    } catch (error) {
      if (/timeout/.test(messageOf(error))) this.#lastSilence = { error, at: performance.now() };
      throw this.#failure(error, false);
    }
  }

  #failure(cause: unknown, mayHaveCommitted: boolean): Error {
    const message = `PostgreSQL at ${this.location} failed: ${reasonOf(cause)}.`;
    return mayHaveCommitted ? outcomeUnknown(message, cause) : notApplied(message, cause);
  }
}
