import { EngineError } from "@iii-ts/core";
import pg from "pg";
import { ENQUEUE_FUNCTION } from "./enqueue-function.ts";
import type { Transaction } from "./transaction.ts";

/** The server's clock, in milliseconds since the Unix epoch. */
export const NOW = "floor(extract(epoch FROM clock_timestamp()) * 1000)::float8";

/** The code with which the server refuses a transaction that guessed wrong about an inbox. */
export const WRONG_GUESS = "40001";

/** Rows here live briefly. Truncating the file afterwards would lock the table. */
const CHURNS = `WITH (autovacuum_vacuum_scale_factor = 0.05, autovacuum_vacuum_cost_limit = 2000,
  vacuum_truncate = false, toast.autovacuum_vacuum_cost_limit = 2000, toast.vacuum_truncate = false)`;

/**
 * A `store` is one adapter's share of the tables: the queues, or a shard of the state with its outbox. The indexed
 * texts of `jobs`, `tails` and `index_entries` start with their inbox's id. So each search fits one index only, whatever the statistics
 * say.
 */
const FORMAT_1 = `
  CREATE TABLE iii_format (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(), version integer NOT NULL,
    has_queues boolean NOT NULL DEFAULT false, state_shards integer
  );
  INSERT INTO iii_format (version) VALUES (0);

  CREATE TABLE entries (
    store text COLLATE "C", scope text COLLATE "C", key text COLLATE "C",
    version text NOT NULL, expires_at float8, length integer NOT NULL, value text NOT NULL,
    PRIMARY KEY (store, scope, key)
  ) WITH (fillfactor = 80);
  CREATE INDEX ON entries (store, expires_at) WHERE expires_at IS NOT NULL;

  -- A row never changes: it is the inbox's lock. The rows of a removed inbox are erased a chunk at a time.
  CREATE TABLE inboxes (store text COLLATE "C", address text COLLATE "C", id text NOT NULL, PRIMARY KEY (store, address));
  CREATE TABLE removed_inboxes (id text PRIMARY KEY);
  -- Each change has a new version, so that the index leads past the old rows that an open transaction keeps alive.
  CREATE TABLE summaries (inbox text COLLATE "C", version float8, data text NOT NULL, PRIMARY KEY (inbox, version)) ${CHURNS};

  CREATE TABLE jobs (
    lane text COLLATE "C", seq float8, due float8,
    id text COLLATE "C" NOT NULL, follows text COLLATE "C", held_key text COLLATE "C",
    data text NOT NULL, claim text, body text, body_id text COLLATE "C", headers text, error text, progress text, result text,
    PRIMARY KEY (lane, seq)
  ) ${CHURNS};
  CREATE INDEX ON jobs (lane, due) WHERE due IS NOT NULL;
  CREATE INDEX ON jobs (id);
  CREATE INDEX ON jobs (follows) WHERE follows IS NOT NULL;
  CREATE INDEX ON jobs (held_key) WHERE held_key IS NOT NULL;
  CREATE TABLE bodies (id text COLLATE "C" PRIMARY KEY, users integer NOT NULL, body text NOT NULL) ${CHURNS};
  CREATE TABLE tails (name text COLLATE "C" PRIMARY KEY, seq float8 NOT NULL) ${CHURNS};
  CREATE TABLE index_entries (name text COLLATE "C" PRIMARY KEY, value text NOT NULL) ${CHURNS};
  CREATE TABLE admissions (inbox text COLLATE "C", at float8, jobs float8 NOT NULL, PRIMARY KEY (inbox, at)) ${CHURNS};

  CREATE TABLE records (store text COLLATE "C", name text COLLATE "C", value text NOT NULL, PRIMARY KEY (store, name));
  CREATE TABLE engines (id text PRIMARY KEY, store text NOT NULL, expires_at float8 NOT NULL, listener_pid integer);

  CREATE TABLE requests (
    seq bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, id text NOT NULL, enqueued_at float8 NOT NULL, body text NOT NULL
  ) ${CHURNS};
  ${ENQUEUE_FUNCTION}

  CREATE FUNCTION guessed_wrong() RETURNS void LANGUAGE plpgsql AS $$ BEGIN
    RAISE 'iii: a queue has changed meanwhile' USING ERRCODE = '${WRONG_GUESS}', HINT = 'This is harmless. The engine tries again.';
  END $$;

  -- Locks an inbox that must still be at this version, at about this time. Gives the exact time.
  CREATE FUNCTION hold_inbox(text, text, text, float8, float8) RETURNS float8 LANGUAGE plpgsql AS $$ BEGIN
    PERFORM FROM inboxes WHERE store = $1 AND address = $2 AND id = $3 FOR UPDATE;
    IF FOUND THEN PERFORM FROM summaries WHERE inbox = $3 AND version = $4 AND abs(${NOW} - $5) < 1000; END IF;
    IF NOT FOUND THEN PERFORM guessed_wrong(); END IF;
    RETURN ${NOW};
  END $$;

  -- Starts each of an engine's transactions.
  CREATE FUNCTION check_access(known_format integer) RETURNS void LANGUAGE plpgsql AS $$ BEGIN
    IF current_setting('transaction_read_only')::boolean THEN RAISE read_only_sql_transaction; END IF;
    IF (SELECT version FROM iii_format) > known_format THEN
      RAISE 'a newer engine has changed the format of the tables. Upgrade this engine';
    END IF;
  END $$;`;

/** Each makes its format from the one before. */
const UPGRADES = [FORMAT_1];
export const FORMAT: number = UPGRADES.length;

/** Locks the text that an SQL expression gives, until the transaction ends. */
export function lockOn(expression: string): string {
  return `pg_advisory_xact_lock(hashtextextended(${expression}, 0))`;
}

/** Makes or upgrades the tables, one engine at a time. Gives the id that tells this data from all other. */
export async function install(transaction: Transaction, schema: string): Promise<string> {
  await transaction.query(`SELECT ${lockOn("$1")}`, [`iii install ${schema}`]);
  const [found] = await transaction.query<[hasTables: boolean]>(
    `SELECT EXISTS (SELECT FROM pg_class WHERE relnamespace = pg_namespace.oid AND relname = 'iii_format')
     FROM pg_namespace WHERE nspname = $1`,
    [schema],
  );
  // IF NOT EXISTS would need the right to create schemas even where this one exists.
  if (!found) transaction.send(`CREATE SCHEMA ${pg.escapeIdentifier(schema)}`);
  const read = async (): Promise<[id: string, version: number]> =>
    (await transaction.query("SELECT id, version FROM iii_format"))[0] as [string, number];
  const version = found?.[0] ? (await read())[1] : 0;
  if (version > FORMAT) {
    const message = `its tables have format ${version}, and this engine reads up to ${FORMAT}. Upgrade the engine`;
    throw new EngineError("BACKEND_UNAVAILABLE", message);
  }
  if (version < FORMAT)
    transaction.send(`${UPGRADES.slice(version).join("")} UPDATE iii_format SET version = ${FORMAT}`);
  return (await read())[0];
}
