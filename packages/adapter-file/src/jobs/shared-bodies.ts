import type { Database, Statement } from "../database/database.ts";
import { FIRST_FORMAT, NEWEST_FORMAT } from "../database/open.ts";
import { HAS_SHARD_MARK } from "../database/shard-mark.ts";

/** A file gets these when it is opened. An engine of format 1 ignores them. */
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS bodies (id INTEGER PRIMARY KEY, text TEXT NOT NULL) STRICT;

  CREATE TABLE IF NOT EXISTS body_users (
    inbox INTEGER NOT NULL,
    job_id TEXT NOT NULL,
    body_id INTEGER NOT NULL,
    PRIMARY KEY (inbox, job_id)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS body_users_by_body ON body_users (body_id);
`;

const IS_USER = "body_users.inbox = old.inbox AND job_id = old.id";
/** It exists only while the file has format 2, so that no other file pays for it. */
const FREE_WITH_LAST_JOB = `
  CREATE TRIGGER IF NOT EXISTS free_body AFTER DELETE ON jobs BEGIN
    DELETE FROM bodies WHERE id = (SELECT body_id FROM body_users WHERE ${IS_USER})
      AND NOT EXISTS (SELECT 1 FROM body_users WHERE body_id = bodies.id AND NOT (${IS_USER}));
    DELETE FROM body_users WHERE ${IS_USER};
  END`;

function ofSharedBody(column: string): string {
  return `(SELECT ${column} FROM body_users JOIN bodies ON bodies.id = body_id
    WHERE body_users.inbox = jobs.inbox AND job_id = jobs.id)`;
}

/** Select a job's body, and its size without loading it. A job that shares one has an empty `body`. */
export const BODY = `iif(octet_length(body), body, ifnull(${ofSharedBody("text")}, ''))`;
export const BODY_BYTES = `iif(octet_length(body), octet_length(body), ifnull(${ofSharedBody("octet_length(text)")}, 0))`;

/** Keeps one copy of a large body for all the jobs that carry it. Each method runs within a write. */
export class SharedBodies {
  readonly #database: Database;
  readonly #insert: Statement;
  readonly #addUser: Statement;
  /** The bodies that the jobs being added will share, each with its id once it is stored. */
  readonly #expected = new Map<string, number | undefined>();

  constructor(database: Database) {
    this.#database = database;
    database.exec(SCHEMA);
    this.#insert = database.prepare("INSERT INTO bodies (text) VALUES (?)");
    this.#addUser = database.prepare("INSERT INTO body_users VALUES (?, ?, ?)");
  }

  /** Jobs that `work` adds share these bodies. */
  whileSharing<T>(bodies: readonly string[], work: () => T): T {
    if (bodies.length === 0) return work();
    for (const body of bodies) this.#expected.set(body, undefined);
    try {
      return work();
    } finally {
      this.#expected.clear();
    }
  }

  /** Gives what the job's own row should hold: its body, or nothing if that is now shared. */
  keep(inboxId: number, jobId: string, body: string): string {
    if (this.#expected.size === 0 || !this.#expected.has(body)) return body;
    const bodyId = this.#expected.get(body) ?? this.#store(body);
    this.#expected.set(body, bodyId);
    this.#addUser.run(inboxId, jobId, bodyId);
    return "";
  }

  /** Lets an older engine open the file again, if no body or index entry is left and it is not a shard. */
  lowerFormat(): void {
    const ask = (sql: string): unknown => this.#database.prepare(sql).pluck().get();
    const isNeeded = ask("SELECT 1 FROM bodies UNION ALL SELECT 1 FROM index_entries LIMIT 1") || ask(HAS_SHARD_MARK);
    if (ask("PRAGMA user_version") === FIRST_FORMAT || isNeeded) return;
    this.#database.exec(`DROP TRIGGER IF EXISTS free_body; PRAGMA user_version = ${FIRST_FORMAT}`);
  }

  /** The same transaction raises the file's format, so an older engine never meets a shared body. */
  #store(body: string): number {
    this.#database.exec(`${FREE_WITH_LAST_JOB}; PRAGMA user_version = ${NEWEST_FORMAT}`);
    return Number(this.#insert.run(body).lastInsertRowid);
  }
}
