import { randomBytes } from "node:crypto";
import type { Inbox } from "@iii-ts/core";
import type {
  Admission,
  Changes,
  Eventually,
  InboxRow,
  InboxTable,
  IndexEntry,
  IndexRange,
  JobRow,
  KeyName,
  Order,
  Range,
  Tables,
  Texts,
} from "@iii-ts/core/adapter";
import { codeOf, ignore } from "@iii-ts/core/protocol";
import { columnsOf } from "../database/arrays.ts";
import { lockOn, NOW, WRONG_GUESS } from "../database/schema.ts";
import type { Store } from "../database/store.ts";
import type { Transaction } from "../database/transaction.ts";
import type { Bodies } from "./bodies.ts";
import { JobRows } from "./job-rows.ts";
import { KnownJobs } from "./known-jobs.ts";
import { functionOf, type Lane, Lanes } from "./lanes.ts";
import type { ClockReading, InboxState, RecentInboxes } from "./recent-inboxes.ts";

export interface Site {
  store: Store;
  transaction: Transaction;
  bodies: Bodies;
  isWriting: boolean;
  recent: RecentInboxes;
  /** The address of the inbox for which this engine's enqueues and exchanges are waiting until the transaction ends. */
  turn: string | undefined;
  isEnqueuing: boolean;
  hasOtherConsumers(inbox: InboxRow): boolean;
  signal(kind: "ready" | "revoked", inbox: InboxRow): void;
}

type Opened = [now: number, id: string | null, version: number | null, summary: string | null];

/** Joins each of `inboxes` with its summary. */
export const WITH_SUMMARY = "LATERAL (SELECT * FROM summaries WHERE inbox = id ORDER BY version DESC LIMIT 1) summary";

const NAMED = "WHERE store = $1 AND address = $2";
/** An inbox that does not exist has no row to lock, so its name is locked. */
const LOCK = `SELECT coalesce((SELECT id FROM inboxes ${NAMED} FOR UPDATE), ${lockOn("$3 || $2")}::text)`;
const OPEN = `SELECT ${NOW}, id, version, data
  FROM (SELECT) one LEFT JOIN (SELECT * FROM inboxes, ${WITH_SUMMARY} ${NAMED}) inbox ON true`;

/** How many claims' worth of jobs are read at once, while the next transactions are likely to guess. */
const CLAIMS_READ_AHEAD = 5;
const MOST_READ_AHEAD = 500;

const INDEX_RANGES = `SELECT ordinality::integer, name, value
  FROM unnest($1::text[], $2::text[], $3::float8[]) WITH ORDINALITY AS ranges (first, before, most), LATERAL (
    SELECT * FROM index_entries WHERE name >= first AND name < before ORDER BY name LIMIT most
  ) found ORDER BY ordinality, name`;

/** Writes a table that has one value under each name. NULL deletes the name. */
function putAll(table: string, column: string, type: string): string {
  return `WITH given AS (SELECT * FROM unnest($1::text[], $2::${type}[]) AS given (name, ${column})),
      ended AS (DELETE FROM ${table} WHERE name = ANY(ARRAY(SELECT name FROM given WHERE ${column} IS NULL)))
    INSERT INTO ${table} SELECT * FROM given WHERE ${column} IS NOT NULL
    ON CONFLICT (name) DO UPDATE SET ${column} = excluded.${column}`;
}

const PUT_TAILS = putAll("tails", "seq", "float8");
const PUT_INDEX = putAll("index_entries", "value", "text");

export function addressOf(inbox: Inbox): string {
  const { queue, topic, subscription } = inbox as Record<string, string>;
  return JSON.stringify("queue" in inbox ? { queue } : { topic, subscription });
}

function stateOf([, id, version, summary]: Opened): InboxState {
  const { inbox, lanes }: { inbox?: InboxRow; lanes?: Lane[] } = JSON.parse(summary ?? "{}");
  return { id: id ?? newInboxId(), version: version ?? 0, inbox, lanes: new Lanes(lanes), known: new KnownJobs() };
}

/** Locks the inbox if the transaction writes, and reads its summary. */
async function read(site: Site, address: string): Promise<InboxTable> {
  const { store, transaction, isWriting, recent } = site;
  const names = [store.name, address];
  const askedAt = performance.now();
  // The lock has a statement of its own, so that the next one sees all that its last holder wrote.
  const [locked, rows] = await Promise.all([
    isWriting && transaction.query<[string]>(LOCK, [...names, store.id]),
    transaction.query<Opened>(OPEN, names),
  ]);
  const opened = rows[0] as Opened;
  const [now, id, version] = opened;
  const isMadeMeanwhile = locked && id && id !== locked[0]?.[0];
  if (isMadeMeanwhile) return read(site, address);
  if (!isWriting) return new PostgresTable(site, address, stateOf(opened), now);
  const left = recent.take(address)?.state;
  const isUnchanged = left?.id === id && left.version === version;
  if (left && !isUnchanged) recent.doubt(address);
  const state = isUnchanged ? left : stateOf(opened);
  const clock = { now, askedAt, answeredAt: performance.now() };
  transaction.onCommit(() => state.version > 0 && recent.put(address, { state, clock }));
  return new PostgresTable(site, address, state, now);
}

/** Goes on at once from where the last transaction left the inbox, if that is likely to hold. */
function guess(site: Site, address: string): InboxTable | undefined {
  const { store, transaction, recent } = site;
  const last = recent.isDoubted(address) ? undefined : recent.take(address);
  if (!last) return undefined;
  const { state } = last;
  // Rate limits need the exact time.
  if (!state.inbox || state.inbox.admitted > 0 || state.inbox.keys || site.hasOtherConsumers(state.inbox)) {
    recent.put(address, last);
    return undefined;
  }
  const askedAt = performance.now();
  const now = last.clock.now + Math.floor(askedAt - last.clock.answeredAt);
  let clock: ClockReading;
  const values = [store.name, address, state.id, state.version, now];
  transaction.assume<[number]>("SELECT hold_inbox($1, $2, $3, $4, $5)", values).then(
    ([row]) => {
      clock = { now: row?.[0] as number, askedAt, answeredAt: performance.now() };
    },
    noteMistake(site, address),
  );
  transaction.onCommit(() => state.version > 0 && recent.put(address, { state, clock }));
  return new PostgresTable(site, address, state, now, true);
}

function noteMistake({ recent }: Site, guessed: string): (error: unknown) => void {
  return (error) => codeOf(error) === WRONG_GUESS && recent.doubt(guessed, true);
}

export function postgresTables(site: Site): Tables {
  const { store, transaction, isWriting, recent, turn } = site;
  function open(inbox: Inbox): Eventually<InboxTable> {
    const address = addressOf(inbox);
    if (isWriting && address !== turn) recent.doubt(address);
    return (address === turn && guess(site, address)) || read(site, address);
  }
  return {
    isPipelined: true,
    async list(topic) {
      const prefix = topic === undefined ? "{" : `{"topic":${JSON.stringify(topic)},`;
      const sql = "SELECT address FROM inboxes WHERE store = $1 AND address > $2 AND address < $2 || '~'";
      return (await transaction.query<[string]>(sql, [store.name, prefix])).map(([address]) => JSON.parse(address));
    },
    open,
  };
}

function newInboxId(): string {
  return randomBytes(6).toString("base64url");
}

function dueIn(rows: readonly JobRow[], { after, upTo, limit }: Range): JobRow[] {
  const dueOf = (row: JobRow): number => row.dueAt as number;
  return rows
    .filter((row) => dueOf(row) > after && dueOf(row) <= upTo)
    .sort((left, right) => dueOf(left) - dueOf(right))
    .slice(0, limit);
}

class PostgresTable implements InboxTable {
  readonly now: number;
  readonly inbox: InboxRow | undefined;
  readonly #site: Site;
  readonly #address: string;
  readonly #id: string;
  /** `write` brings it up to date, for the next transaction. */
  readonly #state: InboxState;
  readonly #isGuess: boolean;
  readonly #lanes: Lanes;
  readonly #jobs: JobRows;
  /** The reads that `expectClaim` has begun. */
  #soonest: Promise<JobRow[]> | undefined;
  #next: Promise<JobRow[]> | undefined;

  constructor(site: Site, address: string, state: InboxState, now: number, isGuess = false) {
    this.now = now;
    this.inbox = state.inbox;
    this.#site = site;
    this.#address = address;
    this.#id = state.id;
    this.#state = state;
    this.#isGuess = isGuess;
    this.#lanes = state.lanes;
    this.#jobs = new JobRows(site.transaction, site.bodies, state);
  }

  expectClaim(functions: ReadonlySet<string> | undefined, limit: number): void {
    this.#soonest = this.range("dueAt", { after: -Infinity, upTo: Infinity, limit: 1 });
    this.#next = this.ready(functions, limit);
    Promise.all([this.#soonest, this.#next]).catch(ignore);
  }

  async find(key: KeyName, values: readonly (string | number)[]): Promise<JobRow[]> {
    if (this.#lanes.all.length === 0) return [];
    // Where senders repeat ids, only this guess is given up.
    const newIds = `${this.#address} has new ids`;
    if (key === "id" && this.#isGuess && this.#site.isEnqueuing && !this.#site.recent.isDoubted(newIds)) {
      this.#jobs.assumeNoIds(values).catch(noteMistake(this.#site, newIds));
      return [];
    }
    if (key !== "seq") return this.#jobs.withKeys(key, values);
    // Nearly always, jobs are sought by `seq` to be settled.
    const known = [...new Set(values)].map((seq) => this.#state.known.get("running", seq as number)?.row);
    if (known.every((row) => row !== undefined)) return known;
    const running = await this.#jobs.withSeqs(this.#lanes.in("running"), values);
    return running.length === values.length ? running : this.#jobs.withSeqs(this.#lanes.all, values);
  }

  async range(order: Order, { after, upTo, limit }: Range): Promise<JobRow[]> {
    if (this.#soonest && order === "dueAt" && after === -Infinity && upTo === Infinity && limit === 1)
      return this.#soonest;
    const lanes = this.#lanes.in(order);
    if (lanes.length === 0) return [];
    // Deaths are whole numbers.
    if (order === "latestDeath") return this.#jobs.front("latest", lanes, -upTo - 1, Math.ceil(-after) - 1, limit);
    const column = order === "dueAt" || order === "death" ? "due" : "seq";
    const timed = order === "dueAt" ? this.#allOf(lanes) : undefined;
    const rows = timed
      ? dueIn(await timed, { after, upTo, limit })
      : await this.#jobs.front(column, lanes, after, upTo, limit);
    if (after === -Infinity) this.#lanes.advance(rows, column);
    return rows;
  }

  async ready(functions: ReadonlySet<string> | undefined, limit: number): Promise<JobRow[]> {
    if (this.#next) return this.#next;
    const lanes = this.#lanes.next(functions, limit);
    const ahead = this.#isGuess ? Math.min(limit * CLAIMS_READ_AHEAD, MOST_READ_AHEAD) : 0;
    const rows =
      this.#state.known.first(lanes, limit)?.map(({ row }) => row) ??
      (await this.#jobs.learn(lanes, Math.max(limit, ahead)));
    this.#lanes.advance(rows, "seq");
    return rows;
  }

  readyFunctions(): string[] {
    return [...new Set(this.#lanes.in("ready").map(functionOf))];
  }

  texts(rows: readonly JobRow[], maxBytes: number): Promise<Texts[]> {
    return this.#jobs.texts(rows, maxBytes);
  }

  async tails(groups: readonly string[]): Promise<(number | undefined)[]> {
    const names = groups.map((group) => this.#jobs.key(group));
    const sql = "SELECT name, seq FROM tails WHERE name = ANY($1)";
    const found = new Map(await this.#site.transaction.query<[string | undefined, number]>(sql, [names]));
    return names.map((name) => found.get(name));
  }

  admissions({ after, upTo, limit }: Range): Promise<Admission[]> {
    const sql = "SELECT at, jobs FROM admissions WHERE inbox = $1 AND at > $2 AND at <= $3 ORDER BY at LIMIT $4";
    return this.#site.transaction.query<Admission>(sql, [this.#id, after, upTo, limit]);
  }

  async index(ranges: readonly IndexRange[]): Promise<IndexEntry[][]> {
    const asked = ranges.map(({ from, before, limit }) => [this.#jobs.key(from), this.#jobs.key(before), limit]);
    const rows = await this.#site.transaction.query<[number, ...IndexEntry]>(INDEX_RANGES, columnsOf(asked));
    const { length } = this.#jobs.key("") as string;
    const found = ranges.map((): IndexEntry[] => []);
    for (const [range, name, value] of rows) found[range - 1]?.push([name.slice(length), value]);
    return found;
  }

  write(changes: Changes): void {
    const { inbox, signal } = changes;
    const { transaction } = this.#site;
    this.#jobs.write(changes);
    this.#save(this.#id, this.#state.version++, inbox, this.#lanes.all);
    this.#state.inbox = inbox;

    const tails = Array.from(changes.tails, ([group, seq]) => [this.#jobs.key(group), seq]);
    transaction.sendRows(PUT_TAILS, tails);
    const entries = changes.index.map(([name, value]) => [this.#jobs.key(name), value]);
    transaction.sendRows(PUT_INDEX, entries);
    transaction.sendRows(
      `WITH given AS (SELECT $3::text AS inbox, * FROM unnest($1::float8[], $2::float8[]) AS given (at, jobs)),
         ended AS (DELETE FROM admissions WHERE inbox = $3 AND at = ANY(ARRAY(SELECT at FROM given WHERE jobs IS NULL)))
       INSERT INTO admissions SELECT * FROM given WHERE jobs IS NOT NULL
       ON CONFLICT (inbox, at) DO UPDATE SET jobs = excluded.jobs`,
      changes.admissions,
      this.#id,
    );
    if (signal) this.#site.signal(signal, inbox);
  }

  /** The inbox goes on under a new id, if at all. */
  clear(emptied: InboxRow | undefined): void {
    const { store, transaction } = this.#site;
    transaction.send("DELETE FROM inboxes WHERE store = $1 AND address = $2", [store.name, this.#address]);
    transaction.send("INSERT INTO removed_inboxes VALUES ($1)", [this.#id]);
    this.#state.version = 0;
    if (emptied) this.#save(newInboxId(), 0, emptied, []);
    this.#site.signal("revoked", this.inbox as InboxRow);
  }

  /** Every job of these lanes, if they are known, or so few that it pays to learn them. */
  #allOf(lanes: readonly Lane[]): Eventually<JobRow[]> | undefined {
    const count = lanes.reduce((sum, lane) => sum + lane.count, 0);
    const known = this.#state.known.first(lanes, count)?.map(({ row }) => row);
    return known ?? (this.#isGuess && count <= MOST_READ_AHEAD ? this.#jobs.learn(lanes, count) : undefined);
  }

  #save(id: string, version: number, inbox: InboxRow, lanes: Lane[]): void {
    const { store, transaction } = this.#site;
    if (version === 0) transaction.send("INSERT INTO inboxes VALUES ($1, $2, $3)", [store.name, this.#address, id]);
    transaction.send(
      version === 0
        ? "INSERT INTO summaries VALUES ($1, $2::float8 + 1, $3)"
        : "UPDATE summaries SET version = version + 1, data = $3 WHERE inbox = $1 AND version = $2",
      [id, version, JSON.stringify({ inbox, lanes })],
    );
  }
}
