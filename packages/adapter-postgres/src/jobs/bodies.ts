import { randomUUID } from "node:crypto";
import { LARGE_BODY_LENGTH } from "@iii-ts/core/adapter";
import type { Transaction } from "../database/transaction.ts";

/** Keeps one copy of each large body for all the jobs that a transaction gives it to, until the last has gone. */
export class Bodies {
  readonly #transaction: Transaction;
  readonly #ids = new Map<string, string>();
  readonly #usersGained = new Map<string, number>();

  constructor(transaction: Transaction) {
    this.#transaction = transaction;
  }

  /** Gives the id of the body's copy, or nothing if it is small enough for the job's own row. */
  store(body: string, users: number): string | undefined {
    if (body.length < LARGE_BODY_LENGTH) return undefined;
    let id = this.#ids.get(body);
    if (!id) {
      id = randomUUID();
      this.#ids.set(body, id);
      this.#transaction.send("INSERT INTO bodies VALUES ($1, 0, $2)", [id, body]);
    }
    this.count(id, users);
    return id;
  }

  count(id: string | null, users: number): void {
    if (id) this.#usersGained.set(id, (this.#usersGained.get(id) ?? 0) + users);
  }

  /** The last step of the transaction. It goes in the order of the ids, so that two cannot deadlock. */
  save(): void {
    const ids = [...this.#usersGained.keys()].sort();
    for (const id of ids) {
      this.#transaction.send("UPDATE bodies SET users = users + $2 WHERE id = $1", [id, this.#usersGained.get(id)]);
    }
    if (ids.length > 0) this.#transaction.send("DELETE FROM bodies WHERE id = ANY($1) AND users = 0", [ids]);
  }
}
