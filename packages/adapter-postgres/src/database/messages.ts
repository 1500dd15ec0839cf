import type { Socket } from "node:net";
import { EngineError } from "@iii-ts/core";
import { digest, type Mailbox, type MessageListener, type Messages } from "@iii-ts/core/adapter";
import { ignore, keepTrying } from "@iii-ts/core/protocol";
import pg from "pg";
import { type Database, isDirect, reasonOf } from "./database.ts";
import type { Store } from "./store.ts";

/** A notification holds under 8,000 bytes, of which one is taken. */
const MOST_BYTES = 7998;
/** A statement is sent and delivered whole, so a longer one would show no progress on a slow link. */
const TEXTS_PER_STATEMENT = 8;

/** Each text starts with its number, because a transaction's equal notifications are folded into one. */
function notifyStatement(count: number): string {
  return `SELECT ${Array.from({ length: count }, (_, at) => `pg_notify($1, '${at}' || $${at + 2})`).join(", ")}`;
}

/** Listens and notifies on one direct connection of its own, which keeps the order and takes nothing from the pool. */
class PostgresMailbox implements Mailbox {
  readonly #database: Database;
  readonly #channelPrefix: string;
  readonly #address: string;
  readonly #listener: MessageListener;
  #client: pg.Client | undefined;
  #isListening = false;
  #isClosed = false;

  constructor({ database, id }: Store, address: string, listener: MessageListener) {
    this.#database = database;
    // Any role may listen or notify on any channel. Only those that may read the schema can work this name out.
    this.#channelPrefix = `iii${digest(id).slice(0, 22)}`;
    this.#address = address;
    this.#listener = listener;
  }

  async connect(): Promise<void> {
    const { listen_url, postgres_url, call_timeout_ms } = this.#database.config;
    const client = new pg.Client({ ...this.#database.clientConfig(listen_url ?? postgres_url), stream: undefined });
    const query = async (text: string): Promise<unknown[][]> => (await client.query({ text, rowMode: "array" })).rows;
    this.#client = client;
    client.on("error", ignore).on("notification", ({ payload = "" }) => this.#listener.onMessage(payload.slice(1)));
    try {
      await client.connect();
      this.#watch(client);
      const pid = (await query("SELECT pg_backend_pid()"))[0]?.[0];
      // LISTEN would stay on a connection that the pooler then gives to others.
      if (!listen_url && !isDirect(client, pid)) throw new Error("postgres_url leads to a pooler");
      const listens = [this.#address, undefined].map((to) => `LISTEN ${pg.escapeIdentifier(this.#channelOf(to))};`);
      // The server keeps every notification until its slowest listener has taken it, so a dead one must go soon.
      await query(`SET tcp_user_timeout = ${Math.ceil(call_timeout_ms)}; SET synchronous_commit = off`);
      await query(`${listens.join("")} SELECT pg_notify('${this.#channelPrefix}', '')`);
    } catch (error) {
      client.connection.stream.destroy();
      throw error;
    }
    this.#isListening = true;
    client.once("end", () => this.#reconnect());
  }

  async send(to: string | undefined, texts: readonly string[]): Promise<void> {
    const client = this.#client;
    if (!client || !this.#isListening) throw new Error(`PostgreSQL at ${this.#database.location} is not connected.`);
    const statements: Promise<unknown>[] = [];
    for (let start = 0; start < texts.length; start += TEXTS_PER_STATEMENT) {
      const part = texts.slice(start, start + TEXTS_PER_STATEMENT);
      const [name, text] = [`notify${part.length}`, notifyStatement(part.length)];
      statements.push(client.query({ name, text, values: [this.#channelOf(to), ...part], rowMode: "array" }));
    }
    await Promise.all(statements);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#client?.end().catch(ignore);
    // A polite end would wait for a silent server for ever.
    this.#client?.connection.stream.destroy();
  }

  #channelOf(address: string | undefined): string {
    return `${this.#channelPrefix}:${address ?? ""}`;
  }

  /** Drops a connection on which nothing arrives for `call_timeout_ms`, though it was asked. */
  #watch(client: pg.Client): void {
    const socket = client.connection.stream as Socket;
    let [bytesRead, quietChecks] = [0, 0];
    const checks = setInterval(() => {
      quietChecks = socket.bytesRead === bytesRead ? quietChecks + 1 : 0;
      bytesRead = socket.bytesRead;
      if (quietChecks === 1) client.query("").catch(ignore);
      if (quietChecks === 3) socket.destroy();
    }, this.#database.config.call_timeout_ms / 3);
    socket.once("close", () => clearInterval(checks));
  }

  #reconnect(): void {
    this.#isListening = false;
    const connect = (): Promise<void> => this.connect().then(() => this.#listener.onGap());
    void keepTrying(connect, () => !this.#isClosed, ignore);
  }
}

export function messagesOf(store: Store): Messages {
  return {
    maxBytes: MOST_BYTES,
    async open(address, listener) {
      const mailbox = new PostgresMailbox(store, address, listener);
      await mailbox.connect().catch((cause) => {
        const message = `PostgreSQL at ${store.database.location} passes no notifications: ${reasonOf(cause)}. Set listen_url to a direct connection to the primary.`;
        throw new EngineError("BACKEND_UNAVAILABLE", message, { cause });
      });
      return mailbox;
    },
  };
}
