import { randomBytes } from "node:crypto";
import { refile } from "./history.ts";
import type { Inbox } from "./jobs.ts";
import { Keys } from "./keys.ts";
import { Lists } from "./lists.ts";
import type { Changes, InboxTable, RowStore, Tables, Update } from "./row-store.ts";
import { type InboxRow, type JobRow, type KeyName, type Notes, type Order, statusOf, type Texts } from "./rows.ts";
import { type Steps, wait } from "./steps.ts";

/** How much of a sweep or a bulk operation one transaction does, so that other work goes on in between. */
export const CHUNK_JOBS = 500;
const CHUNK_BYTES_PER_JOB = 16 * 1024;

/** One engine's use of one store. */
export class Client {
  readonly id: string = randomBytes(9).toString("base64url");
  /** Its open consumers by id, each with whether it is `serial`. */
  readonly consumers: Map<string, boolean> = new Map();
  readonly leaseMs: number | undefined;
  readonly chunkJobs: number;
  readonly chunkBytes: number;
  #claims = 0;

  constructor({ leaseMs, chunkJobs = CHUNK_JOBS }: RowStore) {
    this.leaseMs = leaseMs;
    this.chunkJobs = chunkJobs;
    this.chunkBytes = chunkJobs * CHUNK_BYTES_PER_JOB;
  }

  /** No engine ever makes the same one again. */
  newClaimId(): string {
    return `${this.id}${++this.#claims}`;
  }
}

/** Reads rows through the round, and records on it what should change. It has no other effect, so it may run twice. */
export type Rule<T> = (round: Round) => Steps<T>;

export function blankInbox(given: Inbox): InboxRow {
  const isQueue = "queue" in given;
  return {
    address: isQueue ? { queue: given.queue } : { topic: given.topic, subscription: given.subscription },
    collecting: isQueue,
    serial: false,
    paused: false,
    consumers: [],
    idleSince: undefined,
    lastSeq: 0,
    deaths: 0,
    admitted: 0,
    waiting: 0,
    delayed: 0,
    running: 0,
    dead: 0,
    done: 0,
  };
}

export function* openRound(tables: Tables, address: Inbox, client: Client): Steps<Round> {
  return new Round(yield* wait(tables.open(address)), address, client);
}

/** One rule's work on one inbox. It gathers the changes, and `save` writes them together with the new counts. */
export class Round {
  readonly table: InboxTable;
  readonly client: Client;
  readonly now: number;
  /** Rules change it in place. An inbox that does not exist is blank here, and any change creates it. */
  readonly inbox: InboxRow;
  readonly tails: Map<string, number | undefined> = new Map();
  readonly admissions: Changes["admissions"] = [];
  signal: Changes["signal"];
  readonly #stored: InboxRow;
  /** These two are by the `seq` that the store has. */
  readonly #deleted = new Map<number, JobRow>();
  readonly #updated = new Map<number, Update>();
  readonly #added: Changes["added"] = [];
  #isCleared = false;
  #lists: Lists | undefined;
  #keys: Keys | undefined;
  #hasFilings = false;

  constructor(table: InboxTable, address: Inbox, client: Client) {
    this.table = table;
    this.client = client;
    this.now = table.now;
    this.#stored = table.inbox ?? blankInbox(address);
    this.inbox = { ...this.#stored };
  }

  get lastSeq(): number {
    return Math.max(this.inbox.lastSeq, this.table.lastSeq ?? 0);
  }

  get lists(): Lists {
    this.#lists ??= new Lists(this.table);
    return this.#lists;
  }

  get keys(): Keys {
    this.#keys ??= new Keys(this);
    return this.#keys;
  }

  /** Like `range`, it gives rows as the store has them. `current` adds this round's changes. */
  find(key: KeyName, values: readonly (string | number)[]): Steps<JobRow[]> {
    return wait(values.length === 0 ? [] : this.table.find(key, values));
  }

  range(order: Order, limit: number, after = -Infinity, upTo = Infinity): Steps<JobRow[]> {
    return wait(this.table.range(order, { after, upTo, limit }));
  }

  texts(rows: readonly JobRow[], maxBytes = Infinity): Steps<Texts[]> {
    // A store may find a job by its stage, so it gets each row as it has it.
    const stored = this.#updated.size === 0 ? rows : rows.map((row) => this.#updated.get(row.seq)?.before ?? row);
    return wait(rows.length === 0 ? [] : this.table.texts(stored, maxBytes));
  }

  current(row: JobRow): JobRow {
    return this.#updated.get(row.seq)?.after ?? row;
  }

  isDeleted({ seq }: JobRow): boolean {
    return this.#deleted.has(seq);
  }

  hasChanged({ seq }: JobRow): boolean {
    return this.#updated.has(seq) || this.#deleted.has(seq);
  }

  /** The jobs that this round has changed and not deleted. */
  edited(): JobRow[] {
    return [...this.#updated.values()].map(({ after }) => after);
  }

  /** Each job that this round has added, changed or deleted: as the store has it, and as it is now. */
  changedRows(): [before: JobRow | undefined, after: JobRow | undefined][] {
    return [
      ...Array.from(this.#deleted.values(), (row): [JobRow, undefined] => [row, undefined]),
      ...Array.from(this.#updated.values(), ({ before, after }): [JobRow, JobRow] => [before, after]),
      ...this.#added.map(({ row }): [undefined, JobRow] => [undefined, row]),
    ];
  }

  notesOn({ seq }: JobRow): Notes | undefined {
    return this.#updated.get(seq)?.notes;
  }

  /** Gives the copy of a stored row on which to make changes. */
  edit(row: JobRow, notes?: Notes): JobRow {
    let update = this.#updated.get(row.seq);
    if (!update) {
      update = { before: row, after: { ...row }, notes };
      this.#updated.set(row.seq, update);
    } else if (notes) update.notes = { ...update.notes, ...notes };
    return update.after;
  }

  /** The `seq` for a job that goes to the back. */
  nextSeq(): number {
    this.inbox.lastSeq = this.lastSeq + 1;
    return this.inbox.lastSeq;
  }

  add(row: JobRow, texts: Texts): void {
    this.#added.push({ row, texts });
  }

  delete(row: JobRow): void {
    this.#deleted.set(row.seq, this.#updated.get(row.seq)?.before ?? row);
    this.#updated.delete(row.seq);
  }

  /** Takes the place of `save`. */
  clear(inbox: InboxRow | undefined): Steps<void> {
    this.#isCleared = true;
    return wait(this.table.clear(inbox));
  }

  /** Writes nothing if nothing changed. */
  *save(): Steps<void> {
    if (this.#isCleared) return;
    const { inbox, tails, admissions } = this;
    const deleted = [...this.#deleted.values()];
    const updated = [...this.#updated.values()];
    const added = this.#added;
    for (const row of deleted) this.#count(row, undefined);
    for (const { before, after } of updated) this.#count(before, after);
    for (const { row } of added) this.#count(undefined, row);
    if (this.#hasFilings) refile(this);
    if (this.#keys) yield* this.#keys.save();
    const index = this.#lists?.changes ?? [];
    const rowCount = deleted.length + updated.length + added.length + admissions.length + index.length;
    if (rowCount === 0 && !this.signal && !this.#isInboxChanged()) return;
    yield* wait(this.table.write({ inbox, deleted, updated, added, tails, admissions, index, signal: this.signal }));
  }

  #count(before: JobRow | undefined, after: JobRow | undefined): void {
    if (before) this.inbox[statusOf(before.stage)]--;
    if (after) this.inbox[statusOf(after.stage)]++;
    if ((before?.limitKey ?? after?.limitKey) !== undefined) this.#keys ??= new Keys(this);
    if (before?.filing !== after?.filing) this.#hasFilings = true;
    const { left } = this.inbox;
    if (
      left &&
      before?.stage === "running" &&
      before.lease === undefined &&
      (after?.stage !== "running" || after.lease)
    ) {
      this.inbox.left = left.jobs > 1 ? { ...left, jobs: left.jobs - 1 } : undefined;
      this.signal ??= "ready";
    }
    if (after?.stage === "ready" || after?.stage === "delayed") this.signal ??= "ready";
  }

  #isInboxChanged(): boolean {
    let field: keyof InboxRow;
    for (field in this.inbox) if (this.inbox[field] !== this.#stored[field]) return true;
    return false;
  }
}
