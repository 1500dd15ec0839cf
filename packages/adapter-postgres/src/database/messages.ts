import { EngineError } from "@iii-ts/core";
import { digest, type Mailbox, type MessageListener, type Messages } from "@iii-ts/core/adapter";
import { ignore, keepTrying } from "@iii-ts/core/protocol";
import { type Database, reasonOf } from "./database.ts";
import { ListeningConnection } from "./listening.ts";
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
  #connection: ListeningConnection | undefined;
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
    const connection = new ListeningConnection(this.#database, (payload) => this.#listener.onMessage(payload.slice(1)));
    this.#connection = connection;
    try {
      await connection.listen([this.#channelOf(this.#address), this.#channelOf(undefined)]);
      // Nobody hears this one. It shows that the role may notify.
      await connection.client.query(`SET synchronous_commit = off; SELECT pg_notify('${this.#channelPrefix}', '')`);
    } catch (error) {
      connection.close();
      throw error;
    }
    this.#isListening = true;
    connection.client.once("end", () => this.#reconnect());
  }

  async send(to: string | undefined, texts: readonly string[]): Promise<void> {
    const client = this.#connection?.client;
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
    this.#connection?.close();
  }

  #channelOf(address: string | undefined): string {
    return `${this.#channelPrefix}:${address ?? ""}`;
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
        const message = `PostgreSQL at ${store.database.location} passes no notifications: ${reasonOf(cause)}.`;
        throw new EngineError("BACKEND_UNAVAILABLE", message, { cause });
      });
      return mailbox;
    },
  };
}
