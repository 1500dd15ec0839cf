import type { Clock, NewJob, Outcome, StoreSignals } from "@iii-ts/core";
import type { Database, Statement } from "../database/database.ts";
import type { Inboxes, OpenInbox } from "./inboxes.ts";
import { PLACE_COLUMNS, type Place, type SizedPlace } from "./rows.ts";
import { NO_FUNCTION, STATUS_OF, Stage } from "./schema.ts";

export interface Parts {
  database: Database;
  inboxes: Inboxes;
  clock: Clock;
  signals: StoreSignals;
}

type Head = [seq: number, stage: Stage, runAt: number | null];

function prepare(database: Database) {
  const update = (changes: string): Statement => database.prepare(`UPDATE jobs SET ${changes} WHERE seq = ?`);
  const failed = "attempts = attempts + 1, error = ?, failed_at = ?";
  return {
    insert: database.prepare(`
      INSERT OR IGNORE INTO jobs (seq, inbox, stage, function_id, priority, id, group_name, holds_place, dedup_key,
        holds_key, enqueued_at, run_at, due_at, headers, body)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`),
    find: database.prepare<SizedPlace & { dueAt: number | null }>(
      `SELECT ${PLACE_COLUMNS}, due_at AS dueAt FROM jobs WHERE inbox = ? AND id = ?`,
    ),
    isGroupBusy: database
      .prepare<1>("SELECT 1 FROM jobs WHERE inbox = ? AND group_name = ? AND holds_place LIMIT 1")
      .pluck(),
    head: database
      .prepare<Head>(
        "SELECT seq, stage, run_at FROM jobs WHERE inbox = ? AND group_name = ? AND holds_place ORDER BY seq LIMIT 1",
      )
      .raw(),
    delete: database.prepare("DELETE FROM jobs WHERE seq = ?"),
    move: update("stage = ?, due_at = ?"),
    start: update(`stage = ${Stage.running}`),
    release: update(`stage = ${Stage.ready}, interruptions = interruptions + ?`),
    retry: update(`stage = ?, due_at = ?, run_at = ?, ${failed}`),
    bury: update(`stage = ${Stage.dead}, death = ?, holds_place = ?, holds_key = 0, ${failed}`),
    keep: update(`stage = ${Stage.done}, due_at = ?, result = ?, holds_place = 0, holds_key = 0`),
    revive: update(`seq = ?, stage = ?, holds_place = group_name IS NOT NULL, attempts = 0, interruptions = 0,
      death = NULL, run_at = NULL, error = NULL, failed_at = NULL, progress = NULL`),
  };
}

/** Every move of a job between stages. Each keeps the counters true and lets the job's group move on. */
export class JobTable {
  readonly #parts: Parts;
  readonly #sql: ReturnType<typeof prepare>;
  #lastSeq: number;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#sql = prepare(parts.database);
    this.#lastSeq = parts.database.prepare<number | null>("SELECT max(seq) FROM jobs").pluck().get() ?? 0;
  }

  get lastSeq(): number {
    return this.#lastSeq;
  }

  find(inbox: OpenInbox, id: string): (SizedPlace & { dueAt: number | null }) | undefined {
    return this.#sql.find.get(inbox.row.id, id);
  }

  /** Does nothing, and returns false, if the inbox holds the id. */
  insert(inbox: OpenInbox, job: NewJob, group: string | undefined): boolean {
    const stage = this.#isBusy(inbox, group) ? Stage.behind : this.#stageAt(job.runAt);
    const { changes } = this.#sql.insert.run(
      ++this.#lastSeq,
      inbox.row.id,
      stage,
      job.functionId ?? NO_FUNCTION,
      job.priority ?? 0,
      job.id,
      group,
      group === undefined ? 0 : 1,
      job.dedupKey,
      job.dedupKey === undefined ? 0 : 1,
      job.enqueuedAt,
      job.runAt,
      stage === Stage.delayed ? job.runAt : null,
      job.headers,
      job.body,
    );
    if (changes > 0) this.#moved(inbox, undefined, stage);
    return changes > 0;
  }

  makeReady(inbox: OpenInbox, { seq, stage }: Place): void {
    this.#sql.move.run(Stage.ready, null, seq);
    this.#moved(inbox, stage, Stage.ready);
  }

  start(inbox: OpenInbox, seq: number): void {
    this.#sql.start.run(seq);
    this.#moved(inbox, Stage.ready, Stage.running);
  }

  settle(inbox: OpenInbox, place: Place, outcome: Outcome): void {
    const { seq, group } = place;
    const { clock, inboxes } = this.#parts;
    if (outcome.type === "release") {
      this.#sql.release.run(outcome.interrupted ? 1 : 0, seq);
      this.#moved(inbox, Stage.running, Stage.ready);
    } else if (outcome.type === "retry") {
      const stage = this.#stageAt(outcome.at);
      const dueAt = stage === Stage.delayed ? outcome.at : null;
      this.#sql.retry.run(stage, dueAt, outcome.at, outcome.error, clock.now(), seq);
      this.#moved(inbox, Stage.running, stage);
    } else if (outcome.type === "dead") {
      const blocks = group !== null && outcome.blockGroup;
      this.#sql.bury.run(++inboxes.edit(inbox).deaths, blocks ? 1 : 0, outcome.error, clock.now(), seq);
      this.#moved(inbox, Stage.running, Stage.dead);
      if (!blocks) this.#advance(inbox, group);
    } else if (outcome.keep) {
      this.#sql.keep.run(outcome.keep.until, outcome.keep.result, seq);
      this.#moved(inbox, Stage.running, Stage.done);
      this.#advance(inbox, group);
    } else {
      this.delete(inbox, place);
    }
  }

  /** A dead letter that blocks its group runs in its place. Any other goes to the back of `groupName`. */
  revive(inbox: OpenInbox, place: Place, groupName: string | null): void {
    const blocks = place.group !== null;
    const stage = !blocks && this.#isBusy(inbox, groupName ?? undefined) ? Stage.behind : Stage.ready;
    this.#sql.revive.run(blocks ? place.seq : ++this.#lastSeq, stage, place.seq);
    this.#moved(inbox, Stage.dead, stage);
  }

  delete(inbox: OpenInbox, { seq, stage, group }: Place): void {
    this.#sql.delete.run(seq);
    this.#moved(inbox, stage, undefined);
    if (stage !== Stage.behind) this.#advance(inbox, group);
  }

  #isBusy(inbox: OpenInbox, group: string | undefined): boolean {
    return group !== undefined && this.#sql.isGroupBusy.get(inbox.row.id, group) !== undefined;
  }

  #stageAt(runAt: number | null | undefined): Stage {
    return runAt != null && runAt > this.#parts.clock.now() ? Stage.delayed : Stage.ready;
  }

  /** For a group whose head has just left. */
  #advance(inbox: OpenInbox, group: string | null): void {
    const head = group === null ? undefined : this.#sql.head.get(inbox.row.id, group);
    if (!head) return;
    const [seq, from, runAt] = head;
    const stage = this.#stageAt(runAt);
    this.#sql.move.run(stage, stage === Stage.delayed ? runAt : null, seq);
    this.#moved(inbox, from, stage);
  }

  #moved(inbox: OpenInbox, from: Stage | undefined, to: Stage | undefined): void {
    const counts = this.#parts.inboxes.edit(inbox);
    if (from) counts[STATUS_OF[from]]--;
    if (to) counts[STATUS_OF[to]]++;
    if (to === Stage.ready || to === Stage.delayed) this.#parts.signals.ready(inbox.address);
  }
}
