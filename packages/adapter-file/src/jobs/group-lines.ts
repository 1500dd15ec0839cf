import type { Database, Statement } from "../database/database.ts";
import type { OpenInbox } from "./inboxes.ts";
import { Stage } from "./schema.ts";

/**
 * Each group is a chain: a job names the one that it follows, and `groups` names the last. An index by group
 * would do the same, but under a long backlog every job would dirty a page of its own.
 */
export class GroupLines {
  readonly #last: Statement<number>;
  readonly #setLast: Statement;
  readonly #drop: Statement;
  readonly #relink: Statement;
  readonly #promote: Statement;

  constructor(database: Database) {
    this.#last = database.prepare<number>("SELECT last FROM groups WHERE inbox = ? AND name = ?").pluck();
    this.#setLast = database.prepare(
      "INSERT INTO groups VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET last = excluded.last",
    );
    this.#drop = database.prepare("DELETE FROM groups WHERE inbox = ? AND name = ?");
    this.#relink = database.prepare("UPDATE jobs SET follows = ? WHERE follows = ?");
    this.#promote = database.prepare(
      `UPDATE jobs SET follows = NULL, stage = iif(stage = ${Stage.behind}, ${Stage.ready}, stage) WHERE follows = ?`,
    );
  }

  /** The job that a new one in this group would follow. */
  lastOf({ row }: OpenInbox, group: string | null): number | null {
    return group === null ? null : (this.#last.get(row.id, group) ?? null);
  }

  setLast({ row }: OpenInbox, group: string | null, seq: number): void {
    if (group !== null) this.#setLast.run(row.id, group, seq);
  }

  /** Closes the gap that job `seq` left. Tells whether the group has a new head. */
  leave(inbox: OpenInbox, group: string, seq: number, follows: number | null): boolean {
    if (follows !== null) {
      if (this.#relink.run(follows, seq).changes === 0) this.setLast(inbox, group, follows);
      return false;
    }
    if (this.#promote.run(seq).changes > 0) return true;
    this.#drop.run(inbox.row.id, group);
    return false;
  }
}
