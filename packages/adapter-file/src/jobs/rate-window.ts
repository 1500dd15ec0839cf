import type { RateLimit } from "@iii-ts/core";
import type { Statement } from "../database/database.ts";
import { CHUNK_JOBS } from "./chunks.ts";
import type { Inboxes, OpenInbox } from "./inboxes.ts";
import type { Parts } from "./parts.ts";

/** A sliding window over an inbox's deliveries. It is stored, so a restart does not allow a second burst. */
export class RateWindow {
  readonly #inboxes: Inboxes;
  readonly #oldest: Statement<number>;
  readonly #forget: Statement<number>;
  readonly #takeFuture: Statement<number>;
  readonly #record: Statement;

  constructor({ database, inboxes }: Parts) {
    this.#inboxes = inboxes;
    this.#oldest = database.prepare<number>("SELECT at FROM admissions WHERE inbox = ? ORDER BY at LIMIT 1").pluck();
    this.#forget = database
      .prepare<number>(
        `DELETE FROM admissions WHERE inbox = ? AND at <= ? RETURNING jobs ORDER BY at LIMIT ${CHUNK_JOBS}`,
      )
      .pluck();
    this.#takeFuture = database
      .prepare<number>("DELETE FROM admissions WHERE inbox = ? AND at > ? RETURNING jobs")
      .pluck();
    this.#record = database.prepare(
      "INSERT INTO admissions VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET jobs = jobs + excluded.jobs",
    );
  }

  /** How many more deliveries the limit allows now. One that a clock set back has left in the future counts from now. */
  room(inbox: OpenInbox, { max, perMs }: RateLimit, now: number): number {
    for (const jobs of this.#takeFuture.all(inbox.row.id, now)) this.#record.run(inbox.row.id, now, jobs);
    for (const jobs of this.#forget.all(inbox.row.id, now - perMs)) this.#inboxes.edit(inbox).admitted -= jobs;
    return Math.max(max - inbox.row.admitted, 0);
  }

  record(inbox: OpenInbox, jobs: number, now: number): void {
    this.#record.run(inbox.row.id, now, jobs);
    this.#inboxes.edit(inbox).admitted += jobs;
  }

  /** When a full window next has room. */
  opensAt(inbox: OpenInbox, { max, perMs }: RateLimit): number {
    return inbox.row.admitted < max ? Infinity : (this.#oldest.get(inbox.row.id) ?? Infinity) + perMs;
  }
}
