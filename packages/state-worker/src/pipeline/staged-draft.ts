import { randomBytes } from "node:crypto";
import { addsData, type Entry, type JsonText, type Key, type NewJob, type Version } from "@iii-ts/core";
import { keyId } from "@iii-ts/core/worker";
import type { Draft } from "@iii-ts/store";
import type { Pending } from "./batch.ts";
import type { ChangeObserver } from "./submission.ts";

/** One key during a batch. */
export interface Cell {
  key: Key;
  stored: Entry | undefined;
  /** Starts as `stored`, even if that has expired, and follows the batch's mutations. */
  current: Entry | undefined;
}

const VERSION_PREFIX = randomBytes(9).toString("base64url");
let versionsMade = 0;

export function newVersion(): Version {
  return VERSION_PREFIX + (versionsMade++).toString(36);
}

/** Holds one mutation's effects apart from the batch until it has run without throwing. */
export class StagedDraft implements Draft {
  readonly now: number;
  readonly writes = new Map<Cell, Entry | undefined>();
  readonly jobs: NewJob[] = [];
  overwrites: (Key & { entry?: Entry })[] | undefined;
  bytes = 0;
  readonly #cells: ReadonlyMap<string, Cell>;
  readonly #observer: ChangeObserver | undefined;
  readonly #pending: Pending;

  constructor(now: number, cells: ReadonlyMap<string, Cell>, observer: ChangeObserver | undefined, pending: Pending) {
    this.now = now;
    this.#cells = cells;
    this.#observer = observer;
    this.#pending = pending;
  }

  /** Whether a full store would refuse this mutation even on its own. */
  get addsData(): boolean {
    return addsData({ writes: [...this.writes].map(([{ key }, entry]) => ({ ...key, entry })), jobs: this.jobs });
  }

  get(key: Key): Entry | undefined {
    const entry = this.#latest(this.#cell(key));
    return entry && !this.#hasExpired(entry) ? entry : undefined;
  }

  put(key: Key, value: JsonText, expiresAt?: number): Entry {
    // A backend would fail the whole batch for these, with the mutations of other callers.
    if (typeof value !== "string" || !Number.isFinite(expiresAt ?? 0)) {
      throw new TypeError("draft.put takes JSON text, and an expiry in milliseconds since the Unix epoch.");
    }
    const entry = { value, version: newVersion(), expiresAt };
    this.#write(key, entry);
    this.bytes += value.length;
    return entry;
  }

  delete(key: Key): void {
    this.#write(key, undefined);
  }

  overwrite({ scope, key }: Key, value: JsonText | undefined): void {
    this.overwrites ??= [];
    this.overwrites.push({ scope, key, entry: value === undefined ? undefined : { value, version: newVersion() } });
  }

  enqueue(job: NewJob): void {
    this.jobs.push(job);
    this.bytes += job.body.length;
  }

  #write(key: Key, after: Entry | undefined): void {
    const cell = this.#cell(key);
    let before = this.#latest(cell);
    if (before && this.#hasExpired(before)) {
      this.#record(cell, before, undefined, true);
      before = undefined;
    }
    if (before || after) this.#record(cell, before, after, false);
  }

  #record(cell: Cell, before: Entry | undefined, after: Entry | undefined, isExpiry: boolean): void {
    this.writes.set(cell, after);
    const { scope, key } = cell.key;
    const jobs = this.#observer?.jobsFor(
      { scope, key, before, after, isExpiry },
      isExpiry ? undefined : this.#pending.mutation.origin?.headers,
    );
    if (jobs) for (const job of jobs) this.enqueue(job);
  }

  #cell(key: Key): Cell {
    const { mutation, links } = this.#pending;
    const [first] = mutation.keys;
    // Most mutations touch one key, whose id is at hand.
    const isFirst = key.key === first?.key && key.scope === first.scope;
    const cell = this.#cells.get(isFirst ? (links[0] as string) : keyId(key));
    if (!cell) throw new Error("A mutation touched a key that it did not declare.");
    return cell;
  }

  #latest(cell: Cell): Entry | undefined {
    return this.writes.has(cell) ? this.writes.get(cell) : cell.current;
  }

  #hasExpired({ expiresAt }: Entry): boolean {
    return expiresAt !== undefined && expiresAt <= this.now;
  }
}
