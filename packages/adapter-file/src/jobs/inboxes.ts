import type { Inbox } from "@iii-ts/core";
import { CHUNK_JOBS, InboxMap, type InboxRow, type JobRow } from "@iii-ts/core/adapter";
import { ChurnMap, MIB } from "@iii-ts/core/protocol";
import type { Database, Statement } from "../database/database.ts";
import { BYTES } from "./columns.ts";

const ERASED_BYTES_PER_TURN = 8 * MIB;

type Counts = Pick<InboxRow, "deaths" | "admitted" | "waiting" | "delayed" | "running" | "dead" | "done">;
type Stored = Counts &
  Record<"id" | "collecting" | "paused" | "serial" | "attended", number> & {
    address: string | null;
    idle_since: number | null;
    keys: string | null;
  };

export interface OpenInbox {
  /** 0, which no job has, until the inbox is first saved. */
  id: number;
  row: InboxRow | undefined;
  isEdited: boolean;
  /** The running jobs, by `seq`. Leases end with the engine, so they are only here. */
  readonly running: ChurnMap<number, JobRow>;
}

function decode({ id, address, collecting, paused, serial, attended, idle_since, keys, ...counts }: Stored): InboxRow {
  return {
    address: JSON.parse(address as string),
    collecting: collecting === 1,
    serial: serial === 1,
    paused: paused === 1,
    // The file tells only whether the engine before had a consumer here.
    consumers: attended ? [{ id: "", engine: "", expiresAt: 0 }] : [],
    // After a clean stop, the only running jobs are those that were left to be taken up.
    mayOutlive: attended !== 1,
    idleSince: idle_since ?? undefined,
    lastSeq: 0,
    keys: keys ? JSON.parse(keys) : undefined,
    ...counts,
  };
}

/** 0 with no consumer, 2 if a worker may go on with a job after the engine has gone, and else 1. */
function attendanceOf({ consumers, mayOutlive }: InboxRow): number {
  return consumers.length === 0 ? 0 : 1 + Number(mayOutlive ?? false);
}

/** The `inboxes` table, held in memory. A transaction stores each row that it changed once, or restores it on failure. */
export class Inboxes {
  readonly #database: Database;
  readonly #open = new InboxMap<OpenInbox>();
  /** The ids of inboxes that are gone for their users, and still have rows. */
  readonly #retired = new Set<number>();
  readonly #store: Statement;
  readonly #retire: Statement;
  readonly #someJobs: Statement<[seq: number, bytes: number]>;
  readonly #deleteJob: Statement;
  readonly #deleteRest: Statement[];
  #lastId = 0;

  constructor(database: Database) {
    this.#database = database;
    this.#store = database.prepare(`
      REPLACE INTO inboxes (id, address, collecting, paused, serial, attended, idle_since,
        deaths, admitted, waiting, delayed, running, dead, done, keys)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`);
    this.#retire = database.prepare("UPDATE inboxes SET address = NULL WHERE id = ?");
    this.#someJobs = database
      .prepare<[number, number]>(`SELECT seq, ${BYTES} FROM jobs WHERE inbox = ? LIMIT ${CHUNK_JOBS}`)
      .raw();
    this.#deleteJob = database.prepare("DELETE FROM jobs WHERE seq = ?");
    this.#deleteRest = [
      "groups WHERE inbox",
      "admissions WHERE inbox",
      "index_entries WHERE inbox",
      "inboxes WHERE id",
    ].map((rows) => database.prepare(`DELETE FROM ${rows} = ? LIMIT ${CHUNK_JOBS}`));
    for (const stored of database.prepare<Stored>("SELECT * FROM inboxes ORDER BY id").all()) {
      this.#lastId = stored.id;
      const row = decode(stored);
      if (stored.address === null) this.#retired.add(stored.id);
      else this.#open.set(row.address, { id: stored.id, row, isEdited: false, running: new ChurnMap() });
    }
  }

  list(topic?: string): Inbox[] {
    return this.#open.list(topic);
  }

  open(address: Inbox): OpenInbox {
    return this.#open.get(address) ?? { id: 0, row: undefined, isEdited: false, running: new ChurnMap() };
  }

  /** Gives the inbox's id. */
  save(inbox: OpenInbox, row: InboxRow): number {
    const committed = inbox.row;
    inbox.row = row;
    if (inbox.isEdited) return inbox.id;
    inbox.isEdited = true;
    if (!committed) {
      inbox.id = ++this.#lastId;
      this.#open.set(row.address, inbox);
    }
    this.#database.beforeCommit(() => this.#write(inbox));
    this.#database.onRollback(() => {
      Object.assign(inbox, { row: committed, isEdited: false });
      if (!committed) this.#open.delete(row.address);
    });
    return inbox.id;
  }

  /** Frees the name at once. The rows stay until `eraseRetired` has deleted them. */
  retire(inbox: OpenInbox): void {
    const { address } = inbox.row as InboxRow;
    this.#open.delete(address);
    this.#database.beforeCommit(() => {
      this.#retire.run(inbox.id);
      this.#retired.add(inbox.id);
    });
    this.#database.onRollback(() => {
      this.#open.set(address, inbox);
      this.#retired.delete(inbox.id);
    });
  }

  /** Deletes a chunk in each turn. If it fails, the next removal or the next open goes on with it. */
  async eraseRetired(): Promise<void> {
    for (const id of this.#retired) {
      let isLeft: boolean | undefined = true;
      while (isLeft) isLeft = await this.#database.write(() => this.#eraseChunk(id)).catch(() => undefined);
      if (isLeft === false) this.#retired.delete(id);
    }
  }

  /** Tells whether there was anything to delete. */
  #eraseChunk(id: number): boolean {
    const jobs = this.#someJobs.all(id);
    let bytes = 0;
    for (const [seq, size] of jobs) {
      if (bytes < ERASED_BYTES_PER_TURN) this.#deleteJob.run(seq);
      bytes += size;
    }
    return jobs.length > 0 || this.#deleteRest.some((statement) => statement.run(id).changes > 0);
  }

  #write(inbox: OpenInbox): void {
    const row = inbox.row as InboxRow;
    const flags = [+row.collecting, +row.paused, +row.serial, attendanceOf(row)];
    const counts = [row.deaths, row.admitted, row.waiting, row.delayed, row.running, row.dead, row.done];
    this.#store.run(
      inbox.id,
      JSON.stringify(row.address),
      ...flags,
      row.idleSince,
      ...counts,
      JSON.stringify(row.keys),
    );
    inbox.isEdited = false;
  }
}
