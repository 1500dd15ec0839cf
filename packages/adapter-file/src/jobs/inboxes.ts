import { type Inbox, inboxKey, type JobStatus } from "@iii-ts/core";
import type { Database, Statement } from "../database/database.ts";

type Flag = 0 | 1;

export interface InboxRow extends Record<JobStatus, number> {
  id: number;
  address: string | null;
  collecting: Flag;
  paused: Flag;
  serial: Flag;
  attended: Flag;
  idle_since: number | null;
  deaths: number;
  admitted: number;
}

/** A job while it runs. */
export interface Run {
  seq: number;
  group: string | null;
  lease: string;
}

export interface OpenInbox {
  readonly address: Inbox;
  /** Change it only through `Inboxes.edit`. */
  row: Readonly<InboxRow>;
  isEdited: boolean;
  /** The running jobs, by `seq`. Leases end with the engine, so they are not stored. */
  readonly leases: Map<number, Run>;
}

const BLANK: Omit<InboxRow, "id" | "address"> = {
  collecting: 0,
  paused: 0,
  serial: 0,
  attended: 0,
  idle_since: null,
  deaths: 0,
  admitted: 0,
  waiting: 0,
  delayed: 0,
  running: 0,
  dead: 0,
  done: 0,
};

/** The `inboxes` table, held in memory. A transaction stores each row that it edited once, or restores it on failure. */
export class Inboxes {
  /** The ids of inboxes whose removal an earlier engine left unfinished. */
  readonly halfRemoved: number[] = [];
  readonly #database: Database;
  readonly #byKey = new Map<string, OpenInbox>();
  readonly #byTopic = new Map<string, Set<OpenInbox>>();
  readonly #consumers = new Map<string, Set<string>>();
  readonly #save: Statement;
  #lastId = 0;

  constructor(database: Database) {
    this.#database = database;
    const columns = ["id", "address", ...Object.keys(BLANK)];
    this.#save = database.prepare(`REPLACE INTO inboxes (${columns}) VALUES (${columns.map((name) => `@${name}`)})`);
    for (const row of database.prepare<InboxRow>("SELECT * FROM inboxes ORDER BY id").all()) {
      this.#lastId = row.id;
      if (row.address === null) this.halfRemoved.push(row.id);
      else this.#index({ address: JSON.parse(row.address), row, isEdited: false, leases: new Map() });
    }
  }

  all(): OpenInbox[] {
    return [...this.#byKey.values()];
  }

  find(address: Inbox): OpenInbox | undefined {
    return this.#byKey.get(inboxKey(address));
  }

  subscriptionsOf(topic: string): Iterable<OpenInbox> {
    return this.#byTopic.get(topic) ?? [];
  }

  ensure(address: Inbox): OpenInbox {
    return this.find(address) ?? this.#create(address);
  }

  edit(inbox: OpenInbox): InboxRow {
    if (!inbox.isEdited) {
      const committed = inbox.row;
      inbox.row = { ...committed };
      inbox.isEdited = true;
      this.#database.beforeCommit(() => {
        this.#save.run(inbox.row);
        inbox.isEdited = false;
      });
      this.#database.onRollback(() => {
        inbox.row = committed;
        inbox.isEdited = false;
      });
    }
    return inbox.row;
  }

  /** Frees the name at once. The row stays until the jobs are deleted. */
  retire(inbox: OpenInbox): void {
    this.edit(inbox).address = null;
    this.#unindex(inbox);
    this.#database.onRollback(() => this.#index(inbox));
  }

  consumerCount(address: Inbox): number {
    return this.#consumers.get(inboxKey(address))?.size ?? 0;
  }

  addConsumer(address: Inbox, consumerId: string): void {
    const key = inboxKey(address);
    this.#consumers.set(key, (this.#consumers.get(key) ?? new Set<string>()).add(consumerId));
  }

  dropConsumer(address: Inbox, consumerId: string): void {
    dropFrom(this.#consumers, inboxKey(address), consumerId);
  }

  #create(given: Inbox): OpenInbox {
    const address =
      "queue" in given ? { queue: given.queue } : { topic: given.topic, subscription: given.subscription };
    const row: InboxRow = { id: ++this.#lastId, address: JSON.stringify(address), ...BLANK };
    const inbox: OpenInbox = { address, row, isEdited: false, leases: new Map() };
    this.#index(inbox);
    this.#database.onRollback(() => this.#unindex(inbox));
    this.edit(inbox).collecting = "queue" in address ? 1 : 0;
    return inbox;
  }

  #index(inbox: OpenInbox): void {
    const { address } = inbox;
    this.#byKey.set(inboxKey(address), inbox);
    if ("topic" in address) {
      this.#byTopic.set(address.topic, (this.#byTopic.get(address.topic) ?? new Set<OpenInbox>()).add(inbox));
    }
  }

  #unindex(inbox: OpenInbox): void {
    this.#byKey.delete(inboxKey(inbox.address));
    if ("topic" in inbox.address) dropFrom(this.#byTopic, inbox.address.topic, inbox);
  }
}

function dropFrom<Member>(sets: Map<string, Set<Member>>, key: string, member: Member): void {
  const set = sets.get(key);
  if (set?.delete(member) && set.size === 0) sets.delete(key);
}
