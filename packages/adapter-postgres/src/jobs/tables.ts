import { randomBytes } from "node:crypto";
import type { Inbox } from "@iii-ts/core";
import type {
  Admission,
  Changes,
  InboxRow,
  InboxTable,
  JobRow,
  KeyName,
  Order,
  Range,
  Tables,
  Texts,
} from "@iii-ts/core/adapter";
import { ignore } from "@iii-ts/core/protocol";
import { lockOn, NOW } from "../database/schema.ts";
import type { Store } from "../database/store.ts";
import type { Transaction } from "../database/transaction.ts";
import type { Bodies } from "./bodies.ts";
import { JobRows } from "./job-rows.ts";
import { functionOf, type Lane, Lanes } from "./lanes.ts";

export interface Site {
  store: Store;
  transaction: Transaction;
  bodies: Bodies;
  isWriting: boolean;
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

export function addressOf(inbox: Inbox): string {
  const { queue, topic, subscription } = inbox as Record<string, string>;
  return JSON.stringify("queue" in inbox ? { queue } : { topic, subscription });
}

export function postgresTables(site: Site): Tables {
  const { store, transaction, isWriting } = site;
  async function open(inbox: Inbox): Promise<InboxTable> {
    const names = [store.name, addressOf(inbox)] as const;
    // The lock has a statement of its own, so that the next one sees all that its last holder wrote.
    const [locked, [opened]] = await Promise.all([
      isWriting && transaction.query<[string]>(LOCK, [...names, store.id]),
      transaction.query<Opened>(OPEN, [...names]),
    ]);
    const isMadeMeanwhile = locked && opened?.[1] && opened[1] !== locked[0]?.[0];
    return isMadeMeanwhile ? open(inbox) : new PostgresTable(site, names[1], opened as Opened);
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

class PostgresTable implements InboxTable {
  readonly now: number;
  readonly inbox: InboxRow | undefined;
  readonly #site: Site;
  readonly #address: string;
  readonly #id: string;
  /** 0 while the inbox does not exist. */
  readonly #version: number;
  readonly #lanes: Lanes;
  readonly #jobs: JobRows;
  /** The reads that `expectClaim` has begun. */
  #soonest: Promise<JobRow[]> | undefined;
  #next: Promise<JobRow[]> | undefined;

  constructor(site: Site, address: string, [now, id, version, summary]: Opened) {
    const stored: { inbox?: InboxRow; lanes?: Lane[] } = JSON.parse(summary ?? "{}");
    this.now = now;
    this.inbox = stored.inbox;
    this.#site = site;
    this.#address = address;
    this.#id = id ?? newInboxId();
    this.#version = version ?? 0;
    this.#lanes = new Lanes(stored.lanes);
    this.#jobs = new JobRows(site.transaction, site.bodies, this.#id);
  }

  expectClaim(functions: ReadonlySet<string> | undefined, limit: number): void {
    this.#soonest = this.range("dueAt", { after: -Infinity, upTo: Infinity, limit: 1 });
    this.#next = this.ready(functions, limit);
    Promise.all([this.#soonest, this.#next]).catch(ignore);
  }

  async find(key: KeyName, values: readonly (string | number)[]): Promise<JobRow[]> {
    if (this.#lanes.all.length === 0) return [];
    if (key !== "seq") return this.#jobs.withKeys(key, values);
    // Nearly always, jobs are sought by `seq` to be settled.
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
    const rows = await this.#jobs.front(column, lanes, after, upTo, limit);
    if (after === -Infinity) this.#lanes.advance(rows, column);
    return rows;
  }

  async ready(functions: ReadonlySet<string> | undefined, limit: number): Promise<JobRow[]> {
    if (this.#next) return this.#next;
    const lanes = this.#lanes.next(functions, limit);
    const rows = lanes.length === 0 ? [] : await this.#jobs.front("turns", lanes, -Infinity, Infinity, limit);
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

  write(changes: Changes): void {
    const { inbox, deleted, updated, added, signal } = changes;
    const { transaction } = this.#site;
    for (const row of [...deleted, ...updated.map(({ before }) => before)]) this.#lanes.delete(row);
    for (const row of [...updated.map(({ after }) => after), ...added.map((job) => job.row)]) this.#lanes.add(row);
    this.#jobs.write(changes);
    this.#save(this.#id, this.#version, inbox, this.#lanes.all);

    const tails = Array.from(changes.tails, ([group, seq]) => [this.#jobs.key(group), seq]);
    transaction.sendRows(
      `WITH given AS (SELECT * FROM unnest($1::text[], $2::float8[]) AS given (name, seq)),
         ended AS (DELETE FROM tails WHERE name = ANY(ARRAY(SELECT name FROM given WHERE seq IS NULL)))
       INSERT INTO tails SELECT * FROM given WHERE seq IS NOT NULL ON CONFLICT (name) DO UPDATE SET seq = excluded.seq`,
      tails,
    );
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
    if (emptied) this.#save(newInboxId(), 0, emptied, []);
    this.#site.signal("revoked", this.inbox as InboxRow);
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
