import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { type Deferred, deferred, settlesWithin } from "@iii-ts/core/protocol";
import { type Database, reasonOf } from "./database.ts";
import { BehindPooler, ListeningConnection } from "./listening.ts";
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
  #connection: ListeningConnection | undefined;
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
      if (!this.#connection) await this.#listen();
      this.#echo = deferred();
      await this.#database.transact("write", (transaction) => this.send(transaction, "echo"));
      const isHeard = await settlesWithin(this.#echo.promise, this.#database.config.call_timeout_ms);
      if (!isHeard) throw new Error("a test notification did not arrive");
    } catch (error) {
      return this.#lose(error);
    }
    if (!this.fault || !this.#connection) return;
    this.fault = undefined;
    this.emit("listening");
  }

  async #listen(): Promise<void> {
    const connection = new ListeningConnection(this.#database, (payload) => this.#hear(payload));
    connection.client.on("error", (error) => connection === this.#connection && this.#lose(error));
    this.#connection = connection;
    this.serverPid = await connection.listen([this.#name]);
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

  #lose(error: unknown): void {
    const connection = this.#connection;
    this.#isPooled = error instanceof BehindPooler;
    this.fault = reasonOf(error);
    this.#connection = this.serverPid = undefined;
    connection?.close();
  }
}
