import type { Stage } from "@iii-ts/core/adapter";
import type { Database } from "../database/database.ts";

/** The codes all take one byte, unlike 0 and 1, which lets SQLite change a stage without rewriting a large body. */
export const STAGE_CODES: Record<Stage, number> = { behind: 2, ready: 3, delayed: 4, running: 5, dead: 6, done: 7 };

/** A plain job enters only the first two indexes of `jobs`, and each near its end. */
export const JOBS_SCHEMA = `
  CREATE TABLE inboxes (
    id INTEGER PRIMARY KEY,
    address TEXT,                   -- JSON. NULL once removed, until its jobs are deleted.
    collecting INTEGER NOT NULL,
    paused INTEGER NOT NULL,
    serial INTEGER NOT NULL,
    attended INTEGER NOT NULL,      -- Whether it has a consumer. 2: one whose jobs may outlive the engine.
    idle_since REAL,
    deaths INTEGER NOT NULL,        -- The latest jobs.death.
    admitted INTEGER NOT NULL,      -- The sum of its admissions.
    waiting INTEGER NOT NULL,
    delayed INTEGER NOT NULL,
    running INTEGER NOT NULL,
    dead INTEGER NOT NULL,
    done INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE jobs (
    seq INTEGER PRIMARY KEY,        -- Enqueue order.
    inbox INTEGER NOT NULL,
    stage INTEGER NOT NULL,
    function_id TEXT NOT NULL,
    priority INTEGER NOT NULL,
    id TEXT NOT NULL,
    group_name TEXT,
    holds_place INTEGER NOT NULL,   -- Whether later jobs of its group wait for it.
    follows INTEGER,                -- The job just ahead of it in its group.
    dedup_key TEXT,
    holds_key INTEGER NOT NULL,
    enqueued_at REAL NOT NULL,
    run_at REAL,
    due_at REAL,                    -- When a delay or a kept result ends.
    attempts INTEGER NOT NULL DEFAULT 0,
    interruptions INTEGER NOT NULL DEFAULT 0,
    death INTEGER,                  -- Order among the inbox's dead letters.
    failed_at REAL,
    headers TEXT,
    body TEXT NOT NULL,
    error TEXT,
    progress TEXT,
    result TEXT
  ) STRICT;
  CREATE UNIQUE INDEX jobs_by_id ON jobs (inbox, id);
  CREATE INDEX jobs_by_stage ON jobs (inbox, stage, function_id, priority DESC);
  CREATE UNIQUE INDEX jobs_by_predecessor ON jobs (follows) WHERE follows IS NOT NULL;
  CREATE INDEX jobs_by_dedup_key ON jobs (inbox, dedup_key) WHERE holds_key;
  CREATE INDEX jobs_by_due_time ON jobs (inbox, due_at) WHERE due_at IS NOT NULL;
  CREATE INDEX jobs_by_death ON jobs (inbox, death) WHERE death IS NOT NULL;

  CREATE TABLE groups (
    inbox INTEGER NOT NULL,
    name TEXT NOT NULL,
    last INTEGER NOT NULL,
    PRIMARY KEY (inbox, name)
  ) STRICT, WITHOUT ROWID;

  -- The deliveries that a rate limit still counts.
  CREATE TABLE admissions (
    inbox INTEGER NOT NULL,
    at REAL NOT NULL,
    jobs INTEGER NOT NULL,
    PRIMARY KEY (inbox, at)
  ) STRICT, WITHOUT ROWID;
`;

/** An engine of format 1 ignores these. The file has format 2 while `index_entries` holds anything. */
const EXTENSION = `
  ALTER TABLE inboxes ADD COLUMN keys TEXT; -- JSON: what it keeps about all its keys.
  ALTER TABLE jobs ADD COLUMN extras TEXT;  -- JSON: the fields that few jobs have.
  CREATE TABLE index_entries (
    inbox INTEGER NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (inbox, name)
  ) STRICT, WITHOUT ROWID;
`;

export function extendSchema(database: Database): void {
  if (database.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'index_entries'").get()) return;
  database.exec(`SAVEPOINT extension; ${EXTENSION} RELEASE extension`);
}
