import type { Entry, Inbox } from "@iii-ts/core";
import * as rows from "@iii-ts/core/adapter";
import { at, type KeyStore, type KeyWrite, put, readAll, scanKeys, sortable } from "./keys.ts";

const TEXTS = ["body", "headers", "error", "progress", "result"] as const;
/** Sorts after every key that starts with the text before it. */
const PAST = "~";

/** Each of these keys holds a copy of the row, so that any lookup is one read or one scan. */
function keysOf(row: rows.JobRow): string[] {
  const seq = sortable(row.seq);
  const keys = Object.entries(rows.KEYS).flatMap(([name, of]) => (of(row) === undefined ? [] : `${name}/${of(row)}`));
  for (const order of [row.stage, "dueAt", "death", "latestDeath"] as const) {
    const position = rows.positionIn(order, row);
    if (position !== undefined) keys.push(`${order}/${sortable(position)}${seq}`);
  }
  if (row.stage === "ready") keys.push(`next/${rows.digest(row.functionId)}/${sortable(-row.priority)}${seq}`);
  return keys;
}

/** The rows of one inbox, kept as keys of a state store. It only gathers its writes, for a transaction to commit. */
export class KeyTable implements rows.InboxTable {
  readonly now: number;
  readonly inbox: rows.InboxRow | undefined;
  readonly writes: Map<string, KeyWrite> = new Map();
  signal: { kind: "ready" | "revoked"; address: Inbox } | undefined;
  readonly #store: KeyStore;
  readonly #name: string;
  readonly #prefix: string;

  constructor(store: KeyStore, name: string, now: number, inbox: Entry | undefined) {
    this.now = now;
    this.inbox = inbox && JSON.parse(inbox.value);
    this.#store = store;
    this.#name = name;
    this.#prefix = `rows/${name}/`;
  }

  async find(key: rows.KeyName, values: readonly (string | number)[]): Promise<rows.JobRow[]> {
    const found = await this.#read([...new Set(values)].map((value) => `${key}/${value}`));
    return found.flatMap((text) => (text === undefined ? [] : JSON.parse(text)));
  }

  range(order: rows.Order, range: rows.Range): Promise<rows.JobRow[]> {
    return this.#between(order, range);
  }

  admissions(range: rows.Range): Promise<rows.Admission[]> {
    return this.#between("admitted", range);
  }

  /** Reads one page from the start of each function's jobs, and stops early if a page shows that no more follow. */
  async ready(functions: ReadonlySet<string> | undefined, limit: number): Promise<rows.JobRow[]> {
    const found: rows.JobRow[] = [];
    for (let after: string | undefined = ""; after !== undefined; ) {
      const page: rows.JobRow[] = await this.#scan("next/", after, PAST, limit);
      const first = page.length < limit ? undefined : page[0]?.functionId;
      found.push(...page.filter(({ functionId }) => first === undefined || functionId === first));
      after = first === undefined ? undefined : rows.digest(first) + PAST;
    }
    return found.filter(({ functionId }) => functionId === rows.NO_FUNCTION || functions?.has(functionId) !== false);
  }

  async texts(jobs: readonly rows.JobRow[], maxBytes: number): Promise<rows.Texts[]> {
    let bytes = 0;
    const wanted = jobs.filter((row) => {
      const fits = bytes === 0 || bytes < maxBytes;
      bytes += row.bytes;
      return fits;
    });
    const found = (await this.#read(wanted.flatMap(({ id }) => TEXTS.map((name) => `${name}/${id}`)))).values();
    return wanted.map(
      () => Object.fromEntries(TEXTS.map((name) => [name, found.next().value])) as unknown as rows.Texts,
    );
  }

  async tails(groups: readonly string[]): Promise<(number | undefined)[]> {
    return (await this.#read(groups.map((group) => `tail/${group}`))).map((text) => text && JSON.parse(text));
  }

  write({ inbox, deleted, updated, added, tails, admissions, signal }: rows.Changes): void {
    const set = (key: string, text?: string): void => this.#put(this.#prefix + key, text);
    // One job may take over a key from another, so all give theirs up first.
    for (const row of [...deleted, ...updated.map(({ before }) => before)]) for (const key of keysOf(row)) set(key);
    for (const { id } of deleted) for (const name of TEXTS) set(`${name}/${id}`);
    for (const { row, texts } of [...updated.map(({ after, notes }) => ({ row: after, texts: notes })), ...added]) {
      for (const key of keysOf(row)) set(key, JSON.stringify(row));
      for (const [name, text] of Object.entries(texts ?? {})) set(`${name}/${row.id}`, text);
    }
    for (const [group, seq] of tails) set(`tail/${group}`, seq?.toString());
    for (const [time, jobs] of admissions)
      set(`admitted/${sortable(time)}`, jobs === undefined ? jobs : `[${time},${jobs}]`);
    this.#finish(inbox, signal);
  }

  async clear(inbox: rows.InboxRow | undefined): Promise<void> {
    for (const prefix of [this.#prefix, `signal/${this.#name}/`]) {
      for await (const { key } of scanKeys(this.#store, prefix)) this.#put(key);
    }
    this.#finish(inbox, "revoked");
  }

  #finish(inbox: rows.InboxRow | undefined, kind: rows.Changes["signal"]): void {
    this.#put(`inbox/${this.#name}`, inbox && JSON.stringify(inbox));
    if (!inbox || !kind) return;
    this.signal = { kind, address: inbox.address };
    this.#put(`signal/${this.#name}/${kind}`, JSON.stringify(this.signal));
  }

  #put(key: string, text?: string): void {
    this.writes.set(key, put(key, text));
  }

  async #read(keys: string[]): Promise<(string | undefined)[]> {
    if (!this.inbox) return keys.map(() => undefined);
    return (
      await readAll(
        this.#store,
        keys.map((key) => at(this.#prefix + key)),
      )
    ).map((entry) => entry?.value);
  }

  #between<T>(order: string, { after, upTo, limit }: rows.Range): Promise<T[]> {
    return this.#scan(`${order}/`, sortable(after) + PAST, sortable(upTo) + PAST, limit);
  }

  async #scan<T>(index: string, after: string, before: string, limit: number): Promise<T[]> {
    const prefix = this.#prefix + index;
    const found: T[] = [];
    for await (const { key, value } of scanKeys(this.#store, prefix, prefix + after, this.inbox ? limit : 0)) {
      if (key > prefix + before) break;
      found.push(JSON.parse(value));
    }
    return found;
  }
}
