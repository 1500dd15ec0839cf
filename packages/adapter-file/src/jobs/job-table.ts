import type { NewJob, Outcome } from "@iii-ts/core";
import type { Database, Statement } from "../database/database.ts";
import { GroupLines } from "./group-lines.ts";
import type { OpenInbox, Run } from "./inboxes.ts";
import type { Parts } from "./parts.ts";
import { NO_FUNCTION, STATUS_OF, Stage } from "./schema.ts";

export interface Found {
  seq: number;
  stage: Stage;
  dueAt: number | null;
}

interface Place {
  stage: Stage;
  group: string | null;
  holdsPlace: 0 | 1;
  follows: number | null;
}

function prepare(database: Database) {
  const update = (changes: string): Statement => database.prepare(`UPDATE jobs SET ${changes} WHERE seq = ?`);
  const failed = "attempts = attempts + 1, error = ?, failed_at = ?";
  return {
    insert: database.prepare(`
      INSERT OR IGNORE INTO jobs (seq, inbox, stage, function_id, priority, id, group_name, holds_place, follows,
        dedup_key, holds_key, enqueued_at, run_at, due_at, headers, body)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`),
    find: database.prepare<Found>("SELECT seq, stage, due_at AS dueAt FROM jobs WHERE inbox = ? AND id = ?"),
    place: database.prepare<Place>(
      `SELECT stage, group_name AS "group", holds_place AS holdsPlace, follows FROM jobs WHERE seq = ?`,
    ),
    delete: database.prepare("DELETE FROM jobs WHERE seq = ?"),
    endDelay: update(`stage = iif(follows IS NULL, ${Stage.ready}, ${Stage.behind}), due_at = NULL`),
    start: update(`stage = ${Stage.running}`),
    release: update(`stage = ${Stage.ready}, interruptions = interruptions + ?`),
    retry: update(`stage = ?, due_at = ?, run_at = ?, ${failed}`),
    bury: update(`stage = ${Stage.dead}, death = ?, holds_place = ?, holds_key = 0, ${failed}`),
    keep: update(`stage = ${Stage.done}, due_at = ?, result = ?, holds_place = 0, holds_key = 0`),
    revive: update(`seq = ?, stage = ?, follows = ?, holds_place = group_name IS NOT NULL, attempts = 0,
      interruptions = 0, death = NULL, run_at = NULL, error = NULL, failed_at = NULL, progress = NULL`),
  };
}

/** Every move of a job between stages. Each keeps the counters true and lets the job's group move on. */
export class JobTable {
  readonly #parts: Parts;
  readonly #sql: ReturnType<typeof prepare>;
  readonly #lines: GroupLines;
  #lastSeq: number;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#sql = prepare(parts.database);
    this.#lines = new GroupLines(parts.database);
    this.#lastSeq = parts.database.prepare<number | null>("SELECT max(seq) FROM jobs").pluck().get() ?? 0;
  }

  get lastSeq(): number {
    return this.#lastSeq;
  }

  find(inbox: OpenInbox, id: string): Found | undefined {
    return this.#sql.find.get(inbox.row.id, id);
  }

  /** Does nothing, and returns false, if the inbox holds the id. */
  insert(inbox: OpenInbox, job: NewJob, group: string | null): boolean {
    const seq = ++this.#lastSeq;
    const follows = this.#lines.lastOf(inbox, group);
    const stage = this.#stageFor(job.runAt, follows);
    const { changes } = this.#sql.insert.run(
      seq,
      inbox.row.id,
      stage,
      job.functionId ?? NO_FUNCTION,
      job.priority ?? 0,
      job.id,
      group,
      group === null ? 0 : 1,
      follows,
      job.dedupKey,
      job.dedupKey === undefined ? 0 : 1,
      job.enqueuedAt,
      job.runAt,
      stage === Stage.delayed ? job.runAt : null,
      job.headers,
      job.body,
    );
    if (changes === 0) return false;
    this.#lines.setLast(inbox, group, seq);
    this.#moved(inbox, undefined, stage);
    return true;
  }

  endDelay(inbox: OpenInbox, seq: number): void {
    this.#sql.endDelay.run(seq);
    this.#moved(inbox, Stage.delayed, Stage.ready);
  }

  start(inbox: OpenInbox, seq: number): void {
    this.#sql.start.run(seq);
    this.#moved(inbox, Stage.ready, Stage.running);
  }

  settle(inbox: OpenInbox, { seq, group }: Run, outcome: Outcome): void {
    const { clock, inboxes } = this.#parts;
    if (outcome.type === "release") {
      this.#sql.release.run(outcome.interrupted ? 1 : 0, seq);
      this.#moved(inbox, Stage.running, Stage.ready);
    } else if (outcome.type === "retry") {
      const stage = this.#stageFor(outcome.at, null);
      const dueAt = stage === Stage.delayed ? outcome.at : null;
      this.#sql.retry.run(stage, dueAt, outcome.at, outcome.error, clock.now(), seq);
      this.#moved(inbox, Stage.running, stage);
    } else if (outcome.type === "dead") {
      const blocks = group !== null && outcome.blockGroup;
      this.#sql.bury.run(++inboxes.edit(inbox).deaths, blocks ? 1 : 0, outcome.error, clock.now(), seq);
      this.#moved(inbox, Stage.running, Stage.dead);
      if (!blocks) this.#leave(inbox, group, seq, null);
    } else {
      if (outcome.keep) this.#sql.keep.run(outcome.keep.until, outcome.keep.result, seq);
      else this.#sql.delete.run(seq);
      this.#moved(inbox, Stage.running, outcome.keep && Stage.done);
      this.#leave(inbox, group, seq, null);
    }
  }

  /** A dead letter that blocks its group runs in its place. Any other goes to the back. */
  revive(inbox: OpenInbox, seq: number): void {
    const { group, holdsPlace } = this.#sql.place.get(seq) as Place;
    const newSeq = holdsPlace ? seq : ++this.#lastSeq;
    const follows = holdsPlace ? null : this.#lines.lastOf(inbox, group);
    const stage = this.#stageFor(undefined, follows);
    this.#sql.revive.run(newSeq, stage, follows, seq);
    if (!holdsPlace) this.#lines.setLast(inbox, group, newSeq);
    this.#moved(inbox, Stage.dead, stage);
  }

  delete(inbox: OpenInbox, seq: number): void {
    const { stage, group, holdsPlace, follows } = this.#sql.place.get(seq) as Place;
    this.#sql.delete.run(seq);
    this.#moved(inbox, stage, undefined);
    if (holdsPlace) this.#leave(inbox, group, seq, follows);
  }

  #stageFor(runAt: number | undefined, follows: number | null): Stage {
    if (runAt !== undefined && runAt > this.#parts.clock.now()) return Stage.delayed;
    return follows === null ? Stage.ready : Stage.behind;
  }

  #leave(inbox: OpenInbox, group: string | null, seq: number, follows: number | null): void {
    if (group !== null && this.#lines.leave(inbox, group, seq, follows)) this.#parts.signals.ready(inbox.address);
  }

  #moved(inbox: OpenInbox, from: Stage | undefined, to: Stage | undefined): void {
    const counts = this.#parts.inboxes.edit(inbox);
    if (from) counts[STATUS_OF[from]]--;
    if (to) counts[STATUS_OF[to]]++;
    if (to === Stage.ready || to === Stage.delayed) this.#parts.signals.ready(inbox.address);
  }
}
