import { ignore } from "@iii-ts/protocol";
import { Batches } from "./batches.ts";
import type { Chunk } from "./control.ts";
import { enqueue } from "./enqueue.ts";
import type { Inbox } from "./jobs.ts";
import { Client, openRound, type Round, type Rule } from "./round.ts";
import type { Access, RowStore, Tables } from "./row-store.ts";
import { run, type Steps, wait } from "./steps.ts";
import { nextDueAt, sweep } from "./sweep.ts";

/** The ways to run rules on a store. */
export class Transactions {
  readonly client: Client;
  readonly batches: Batches;
  readonly #store: RowStore;

  constructor(store: RowStore) {
    this.client = new Client(store);
    this.batches = new Batches(
      (take, calls) => store.transact("add", (tables) => run(enqueue(tables, this.client, take())), calls),
      store.keepsOrder,
    );
    this.#store = store;
  }

  apply<T>(access: Access, address: Inbox, rule: Rule<T>): Promise<T> {
    // A later enqueue must not get ahead of this write by joining an earlier one.
    if (access !== "read" && this.#store.keepsOrder) this.batches.cut();
    return this.#store.transact(access, (tables) => run(this.#steps(tables, access, address, rule)));
  }

  /** For a rule that reads no jobs. */
  set(address: Inbox, change: (round: Round) => void): Promise<void> {
    return this.apply("write", address, (round) => wait(change(round)));
  }

  /** First sweeps a chunk of an inbox that may have no consumer. A read goes on even if writes fail. */
  async afterSweep<T>(access: Access, address: Inbox, rule: Rule<T>): Promise<T> {
    const done = await this.apply(access, address, function* (round) {
      return (yield* nextDueAt(round)) > round.now ? { result: yield* rule(round) } : undefined;
    });
    if (done) return done.result;
    await this.apply("write", address, sweep).catch(ignore);
    return this.apply(access, address, rule);
  }

  /** Runs a bulk operation at one transaction for each chunk, and gives how many jobs it handled. */
  async inChunks(address: Inbox, first: Rule<Chunk>): Promise<number> {
    let total = 0;
    for (let rule: Rule<Chunk> | undefined = first; rule; ) {
      const chunk: Chunk = await this.apply("write", address, rule);
      total += chunk.count;
      rule = chunk.rest;
    }
    return total;
  }

  *#steps<T>(tables: Tables, access: Access, address: Inbox, rule: Rule<T>): Steps<T> {
    const round = yield* openRound(tables, address, this.client);
    const result = yield* rule(round);
    if (access !== "read") yield* round.save();
    return result;
  }
}
