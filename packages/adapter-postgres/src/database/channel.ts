import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { type Deferred, deferred, ignore, settlesWithin } from "@iii-ts/core/protocol";
import pg from "pg";
import { type Database, isDirect, reasonOf } from "./database.ts";
import type { Transaction } from "./transaction.ts";

/** Carries short messages to the other engines on a store. They are hints: some may be lost. */
export class Channel extends EventEmitter<{ message: [kind: string, subject: string]; listening: [] }> {
  /** Tells this end from all others. */
  readonly id: string = randomUUID();
  /** Why no messages arrive, while none do. */
  fault: string | undefined = "it has not connected";
  /** The server's process that listens, while one does. */
  serverPid: unknown;
  readonly #database: Database;
  readonly #name: string;
  #client: pg.Client | undefined;
  #echo: Deferred<void> = deferred();
  #isPooled = false;

  constructor(database: Database, name: string) {
    super();
    this.#database = database;
    this.#name = name;
  }

  /** Whether it has a fault that a `check` may mend. */
  get isBroken(): boolean {
    return this.fault !== undefined && !this.#isPooled;
  }

  /** The message leaves when the transaction commits. */
  send(transaction: Transaction, kind: string, subject = ""): void {
    transaction.send("SELECT pg_notify($1, $2)", [this.#name, JSON.stringify([this.id, kind, subject])]);
  }

  /** Listens if need be, and proves that a message arrives. Nothing else shows a half-open link or a wrong server. */
  async check(): Promise<void> {
    if (this.#isPooled) return;
    try {
      this.#client ??= await this.#listen();
      this.#echo = deferred();
      await this.#database.transact("write", (transaction) => this.send(transaction, "echo"));
      const isHeard = await settlesWithin(this.#echo.promise, this.#database.config.call_timeout_ms);
      if (!isHeard) throw new Error("a test notification did not arrive");
    } catch (error) {
      return this.#lose(this.#client, error);
    }
    if (!this.fault || !this.#client) return;
    this.fault = undefined;
    this.emit("listening");
  }

  async #listen(): Promise<pg.Client> {
    const { listen_url, postgres_url, call_timeout_ms } = this.#database.config;
    const client = new pg.Client({
      ...this.#database.clientConfig(listen_url ?? postgres_url),
      query_timeout: call_timeout_ms,
    });
    const query = async (text: string): Promise<unknown[][]> => (await client.query({ text, rowMode: "array" })).rows;
    client.on("error", (error) => client === this.#client && this.#lose(client, error));
    client.on("notification", ({ payload = "" }) => this.#hear(payload));
    this.#client = client;
    await client.connect();
    // LISTEN would stay on a connection that the pooler then gives to others.
    const pid = (await query("SELECT pg_backend_pid()"))[0]?.[0];
    this.#isPooled = !listen_url && !isDirect(client, pid);
    if (this.#isPooled) throw new Error("postgres_url leads to a pooler. Set listen_url to a direct connection");
    // The server keeps every notification of the database until its slowest listener has taken it.
    await query(`SET tcp_user_timeout = ${Math.ceil(call_timeout_ms)}; LISTEN ${pg.escapeIdentifier(this.#name)}`);
    this.serverPid = pid;
    return client;
  }

  #hear(payload: string): void {
    try {
      const [sender, kind, subject] = JSON.parse(payload);
      if (sender === this.id && kind === "echo") this.#echo.resolve();
      else if (sender !== this.id) this.emit("message", kind, subject);
    } catch {
      // Any role may notify any channel.
    }
  }

  #lose(client: pg.Client | undefined, error: unknown): void {
    this.fault = reasonOf(error);
    this.#client = this.serverPid = undefined;
    client?.end().catch(ignore);
    client?.connection.stream.destroy();
  }
}
