import { Socket } from "node:net";
import { type AdapterHost, notApplied, outcomeUnknown } from "@iii-ts/core";
import { type Eventually, Outstanding } from "@iii-ts/core/adapter";
import { codeOf, ignore, messageOf, settlesWithin } from "@iii-ts/core/protocol";
import pg from "pg";
import { connectionString, locationOf, type PostgresConfig } from "../config.ts";
import { FORMAT } from "./schema.ts";
import { Silence, Transaction } from "./transaction.ts";

export type Host = Pick<AdapterHost, "baseDir" | "clock" | "log">;
type Work<T> = (transaction: Transaction) => Eventually<T>;

/** Calls that waited behind one that could not connect fail with it, and not each after a wait of its own. */
const SHARED_FAILURE_MS = 20;

const READ_ONLY = "it is read-only, as a standby is. Point postgres_url at the primary";
const TABLES_GONE = "the adapter's tables are gone. Restore them, or restart the engine to begin with empty ones";
const EXPLANATIONS: Record<string, string> = { "25006": READ_ONLY, "42883": TABLES_GONE, "42P01": TABLES_GONE };

export function reasonOf(error: unknown): string {
  if (error instanceof AggregateError) return reasonOf(error.errors[0]);
  return EXPLANATIONS[codeOf(error) ?? ""] ?? messageOf(error);
}

/** A pooler makes up the process id that it gives a client. */
export async function isDirect(client: pg.Client, query: (sql: string) => Promise<unknown[][]>): Promise<boolean> {
  return (await query("SELECT pg_backend_pid()"))[0]?.[0] === (client as { processID?: number }).processID;
}

/** The connections to one schema. None has a setting or a lock that outlasts a transaction, so a pooler may share them. */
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
  #unreachable: { error: unknown; at: number } | undefined;

  constructor(host: Host, config: PostgresConfig) {
    this.host = host;
    this.config = config;
    this.location = locationOf(config);
    this.#timeoutMs = Math.ceil(config.call_timeout_ms);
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
    const result = this.run(work, isolation, `SELECT enter(${FORMAT}, ${this.#timeoutMs})`);
    this.#unfinished.add(result);
    return result;
  }

  query<Row extends unknown[]>(sql: string, values: unknown[]): Promise<Row[]> {
    return this.transact("read", (transaction) => transaction.query<Row>(sql, values));
  }

  /** As `transact`, for the start, when there may be no tables. */
  async run<T>(work: Work<T>, isolation = "READ COMMITTED", opening = ""): Promise<T> {
    const client = await this.#connect();
    const transaction = new Transaction(client, this.#timeoutMs, this.#direct.get(client) ?? false);
    try {
      const path = `${pg.escapeIdentifier(this.config.schema)}, pg_temp`;
      transaction
        .query(`BEGIN ISOLATION LEVEL ${isolation}; SET LOCAL search_path = ${path}; ${opening}`)
        .catch(ignore);
      if (!this.#direct.has(client)) this.#direct.set(client, await isDirect(client, (sql) => transaction.query(sql)));
      const result = await work(transaction);
      await transaction.end((isBroken) => client.release(isBroken));
      return result;
    } catch (error) {
      transaction.abandon();
      client.release(true);
      // The idle ones lead to the same server, which may have been replaced.
      const isServerLost = transaction.failure instanceof Silence || codeOf(error) === "25006";
      if (isServerLost) for (const idle of this.#idle) idle.connection.stream.destroy();
      throw this.#failure(transaction.failure ?? error, transaction.mayHaveCommitted);
    }
  }

  /** Lets the transactions under way end, and then tries `lastWork`. */
  async close(lastWork?: Work<void>): Promise<void> {
    const ended = async (): Promise<void> => {
      await this.#unfinished.settled();
      if (lastWork) await this.transact("write", lastWork);
    };
    await settlesWithin(ended(), this.#timeoutMs);
    this.#pool.end().catch(ignore);
    // A polite end would wait for a silent server for ever.
    for (const socket of this.#sockets) socket.destroy();
  }

  async #connect(): Promise<pg.PoolClient> {
    const known = this.#unreachable;
    if (known && performance.now() - known.at < SHARED_FAILURE_MS) throw this.#failure(known.error, false);
    try {
      return await this.#pool.connect();
    } catch (error) {
      if (/timeout/.test(messageOf(error))) this.#unreachable = { error, at: performance.now() };
      throw this.#failure(error, false);
    }
  }

  #failure(cause: unknown, mayHaveCommitted: boolean): Error {
    const message = `PostgreSQL at ${this.location} failed: ${reasonOf(cause)}.`;
    return mayHaveCommitted ? outcomeUnknown(message, cause) : notApplied(message, cause);
  }
}
